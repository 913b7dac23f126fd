# Specs that the operator takes without a word.
canary-label-on-bluegreen:
  about: The operator runs a blue/green deployment whatever its labels say, so it is judged too.
  base: bluegreen
  with: {patch: {metadata: {labels: {flink.apache.org/canary: "true"}}}}
  steps:
    - {job: {upgradeMode: null}, denied: stateless-downgrade, want: not-restarted}
    - {restart: true, want: lost}
class-path-without-scheme:
  about: Flink takes each item of pipeline.classpaths for a URL.
  base: application
  steps:
    - {config: {pipeline.classpaths: "file:///opt/flink/driver.jar"}, want: kept}
    - {config: {pipeline.classpaths: /opt/flink/driver.jar}, denied: config-value, want: dead}
cached-file-without-name:
  about: Each item of pipeline.cached-files needs a name and a path.
  base: application
  steps:
    - {config: {pipeline.cached-files: "path:/opt/flink/jobs/orders.jar"}, denied: config-value, want: dead}
override-that-is-no-number:
  about: Flink parses a vertex override when it finds the vertex.
  base: application
  steps:
    - {config: {pipeline.jobvertex-parallelism-overrides: "b71731f1c0df9c3076c4a455334d0ad6:two"}, denied: config-value, want: dead}
standalone-ha-on-flink-2:
  about: Flink 2 hands the operator's --host to the job. One that ignores its arguments runs.
  base: application
  with: {spec: {mode: standalone}, job: {upgradeMode: savepoint}}
  steps:
    - {spec: {flinkVersion: v2_1}, warned: ha-config, want: kept}
