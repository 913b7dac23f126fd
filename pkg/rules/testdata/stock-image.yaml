- name: a jar of one's own in the stock image
  base: application, blue-green
  change: {image: "flink:1.20.1"}
  deny: job.jarURI
  fix: {image: "registry.example.com/orders:1.4.2"}

- name: one of its examples
  change: {image: "flink:1.20.1", job: &example {jarURI: "local:///opt/flink/examples/streaming/StateMachineExample.jar"}}

- name: a volume holds the jar
  change:
    image: apache/flink:1.20.1-scala_2.12-java17
    podTemplate: {spec: {volumes: [{name: jars, persistentVolumeClaim: {claimName: jars}}], containers: [{name: flink-main-container, volumeMounts: [{name: jars, mountPath: /opt/flink/job}]}]}}

- name: a tag that the project does not publish
  change: {image: "flink:1.20.1-orders"}

- name: an image that is never pulled
  change: {image: "flink:1.20.1", imagePullPolicy: Never}

- name: a hook may fetch the jar
  change: {image: "flink:1.20.1", podTemplate: {spec: {containers: [{name: flink-main-container, lifecycle: {postStart: {exec: {command: [fetch]}}}}]}}}
  warn: job.jarURI

- name: a plugin of another patch release
  change: {image: "flink:1.20.2", job: *example, podTemplate: &plugin {spec: {containers: [{name: flink-main-container, env: [{name: ENABLE_BUILT_IN_PLUGINS, value: flink-s3-fs-presto-1.20.1.jar}]}]}}}
  deny: podTemplate.spec.containers[0].env[0]
  says: flink-s3-fs-presto-1.20.2.jar
  fix: {image: "flink:1.20.1"}

- name: a tag that follows the newest patch
  change: {image: "flink:1.20", job: *example, podTemplate: *plugin}
  warn: podTemplate.spec.containers[0].env[0]

- name: a plugin of another minor release, from the configuration
  base: session-cluster
  change: {image: "flink:1.20", flinkConfiguration: {containerized.taskmanager.env.ENABLE_BUILT_IN_PLUGINS: flink-s3-fs-presto-1.19.1.jar}}
  deny: flinkConfiguration[containerized.taskmanager.env.ENABLE_BUILT_IN_PLUGINS]

- name: plugins separated by a comma
  base: session-cluster
  change: {image: "flink:1.20.1", flinkConfiguration: {containerized.master.env.ENABLE_BUILT_IN_PLUGINS: "flink-s3-fs-presto-1.20.1.jar,flink-s3-fs-hadoop-1.20.1.jar"}}
  deny: flinkConfiguration[containerized.master.env.ENABLE_BUILT_IN_PLUGINS]

- name: a plugin whose release a template left empty
  base: session-cluster
  change: {image: "flink:1.20.1", flinkConfiguration: {containerized.master.env.ENABLE_BUILT_IN_PLUGINS: flink-s3-fs-presto-.jar}}
  deny: flinkConfiguration[containerized.master.env.ENABLE_BUILT_IN_PLUGINS]

- name: another image's plugins are its own affair
  change: {podTemplate: *plugin}

- name: a plugin under a read-only root
  change:
    image: "flink:1.20.1"
    job: *example
    podTemplate: &readOnly {spec: {containers: [{name: flink-main-container, env: &s3 [{name: ENABLE_BUILT_IN_PLUGINS, value: flink-s3-fs-presto-1.20.1.jar}], securityContext: {readOnlyRootFilesystem: true}}]}}
  deny: podTemplate.spec.containers[0].env[0]
  fix:
    podTemplate:
      spec:
        volumes: [{name: s3, emptyDir: {}}]
        containers: [{name: flink-main-container, env: *s3, securityContext: {readOnlyRootFilesystem: true}, volumeMounts: [{name: s3, mountPath: /opt/flink/plugins/flink-s3-fs-presto-1.20.1}]}]

- name: another image may have it installed too
  change: {podTemplate: *readOnly}
  warn: podTemplate.spec.containers[0].env[0]

- name: a plugin under another user
  change: {image: "flink:1.20.1", job: *example, podTemplate: {spec: {securityContext: {runAsUser: 1000}, containers: [{name: flink-main-container, env: *s3}]}}}
  deny: podTemplate.spec.containers[0].env[0]
  fix: {podTemplate: {spec: {securityContext: {runAsUser: 9999}}}}

- name: one that none of the job's paths needs
  change:
    image: "flink:1.20.1"
    job: *example
    podTemplate: {spec: {securityContext: {runAsUser: 1000}, containers: [{name: flink-main-container, env: [{name: ENABLE_BUILT_IN_PLUGINS, value: flink-gs-fs-hadoop-1.20.1.jar}]}]}}
  warn: podTemplate.spec.containers[0].env[0]
