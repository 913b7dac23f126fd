# Each sound twin is admitted and restores. The fault after it is refused, and then pushed through. Each namespace has the Secret "keys".
missing-tag:
  about: The node cannot pull the image.
  base: application
  steps:
    - {spec: {image: "registry.example.com/orders:2"}, want: kept}
    - {spec: {image: "registry.example.com/orders:missing"}, denied: rehearsal, says: the node cannot pull the image, want: dead}
missing-jar:
  about: The image lacks the jar that the spec names.
  base: application
  steps:
    - {job: {jarURI: "local:///opt/flink/jobs/orders-2.jar"}, want: kept}
    - {spec: {image: "registry.example.com/orders:no-jar"}, denied: job-file, says: orders-2.jar, want: dead}
missing-plugin:
  about: The image has no file system for s3.
  base: application
  with: {spec: {mode: standalone}, job: {upgradeMode: savepoint}}
  steps:
    - {spec: {image: "registry.example.com/orders:2"}, want: kept}
    - {spec: {image: "registry.example.com/orders:no-plugin"}, denied: image-plugin, says: "s3://", want: dead}
main-throws:
  about: The main method runs with the job's Secrets, and throws without them.
  base: application
  steps:
    - job: {args: [needs=KEY]}
      spec: {podTemplate: {spec: {containers: [{name: flink-main-container, envFrom: [{secretRef: {name: keys}}]}]}}}
      want: kept
    - {spec: {podTemplate: null}, denied: job-fails, says: "IllegalStateException, at Counter.main", want: dead}
bad-sql:
  about: A query names a column that is not there.
  base: application
  with: {job: {entryClass: SqlCounter, upgradeMode: savepoint}}
  steps:
    - {spec: {image: "registry.example.com/orders:2"}, want: kept}
    - {job: {args: [bad-sql]}, denied: job-fails, says: amount, want: dead}
renamed-uid:
  about: A savepoint upgrade may rename an operator without state, but not one with it.
  base: application
  with: {job: {upgradeMode: savepoint}}
  steps:
    - {job: {args: [slow.uid=pace]}, want: kept}
    - {job: {args: [slow.uid=pace, count.uid=tally]}, denied: unmapped-state, want: dead}
changed-state-type:
  about: The new job declares its state with a type that cannot read the old.
  base: application
  with: {config: {state.backend.type: rocksdb}}
  steps:
    - {job: {args: [interval=700000]}, want: kept}
    - {job: {args: [other-state-type]}, denied: state-type, want: dead}
created-beside-its-newer-state:
  about: A job that is rebuilt from Git would abandon the checkpoint that it left.
  base: application
  with: &retains {config: {execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION, kubernetes.operator.job.savepoint-on-deletion: "true"}}
  steps:
    - {delete: Background, want: copy-left}
    - {<<: *retains, create: application, job: {initialSavepointPath: "${latest}"}, want: kept}
    - {delete: Background, want: copy-left}
    - {<<: *retains, create: application, denied: newer-state, want: lost}
session-job:
  about: A session job is tried in a pod like its cluster's JobManager.
  base: sessionjob
  with: {job: {upgradeMode: savepoint}}
  steps:
    - {job: {args: [slow.uid=pace]}, want: kept}
    - {job: {args: [count.uid=tally]}, denied: unmapped-state, want: dead}
blue-green:
  about: A blue/green deployment is tried before its second side starts.
  base: bluegreen
  steps:
    - {spec: {image: "registry.example.com/orders:2"}, want: kept}
    - {job: {args: [count.uid=tally]}, denied: unmapped-state, want: not-applied}
init-container:
  about: An init container brings the jar, with a Secret as a variable and as a file.
  base: application
  steps:
    - job: {jarURI: "local:///jars/orders.jar"}
      spec:
        jobManager:
          podTemplate:
            spec: &fetches
              volumes: [{name: jars, emptyDir: {}}, {name: keys, secret: {secretName: keys}}]
              containers: [{name: flink-main-container, volumeMounts: [{name: jars, mountPath: /jars}]}]
              initContainers:
                - &fetch
                  name: fetch
                  image: registry.example.com/fetch:1
                  command: [sh, -c, 'grep -qx "$KEY" /keys/KEY && cp /jars/orders.jar /out']
                  env: [{name: KEY, valueFrom: {secretKeyRef: {name: keys, key: KEY}}}]
                  volumeMounts: [{name: jars, mountPath: /out}, {name: keys, mountPath: /keys}]
      want: kept
    - spec: {jobManager: {podTemplate: {spec: {<<: *fetches, initContainers: [{<<: *fetch, env: [{name: KEY, value: wrong}]}]}}}}
      denied: rehearsal
      says: the init container "fetch" fails
      want: dead
