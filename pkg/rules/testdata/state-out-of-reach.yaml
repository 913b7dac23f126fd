- name: the state directories move to another claim
  base: application, blue-green
  old: &on-claim
    flinkConfiguration:
      execution.checkpointing.dir: file:///state/checkpoints
      execution.checkpointing.savepoint-dir: file:///state/savepoints
      high-availability.storageDir: file:///state/ha
    podTemplate:
      spec:
        containers: [{name: flink-main-container, volumeMounts: [&mount {name: state, mountPath: /state}]}]
        volumes: [&claim {name: state, persistentVolumeClaim: {claimName: state}}]
  change: &other-claim {podTemplate: {spec: {volumes: [{name: state, persistentVolumeClaim: {claimName: other}}]}}}
  deny: podTemplate
  fix:
    flinkConfiguration:
      execution.checkpointing.dir: file:///new/checkpoints
      high-availability.storageDir: file:///new/ha
    podTemplate: &both
      spec:
        containers: [{name: flink-main-container, volumeMounts: [*mount, {name: new, mountPath: /new}]}]
        volumes: [*claim, {name: new, persistentVolumeClaim: {claimName: other}}]

- name: a savepoint does not help
  old: *on-claim
  change: {<<: *other-claim, job: {upgradeMode: savepoint}}
  deny: podTemplate
  fix: {flinkConfiguration: {execution.checkpointing.savepoint-dir: "s3://flink-state/shop/savepoints"}}

- name: another subPath
  old: *on-claim
  change: {podTemplate: {spec: {containers: [{name: flink-main-container, volumeMounts: [{<<: *mount, subPath: orders}]}]}}}
  deny: podTemplate

- name: the savepoint dir is on a volume that the old pods lack
  old: *on-claim
  change: {podTemplate: *both, flinkConfiguration: {execution.checkpointing.savepoint-dir: "file:///new/savepoints"}, job: {upgradeMode: savepoint}}
  deny: podTemplate
  says: own disk

- name: a session cluster
  base: host-cluster
  old: *on-claim
  change: *other-claim
  deny: podTemplate

- name: the volume is renamed
  old: *on-claim
  change:
    podTemplate:
      spec:
        containers: [{name: flink-main-container, volumeMounts: [{name: data, mountPath: /state/}]}]
        volumes: [{name: data, persistentVolumeClaim: {claimName: state}}]

- name: a stateless job
  old: {<<: *on-claim, job: {upgradeMode: stateless}}
  change: *other-claim

- name: another S3 endpoint
  old: {flinkConfiguration: {s3.endpoint: "https://old.example.com"}}
  change: {flinkConfiguration: {s3.endpoint: "https://new.example.com"}}
  warn: flinkConfiguration[s3.endpoint]

- name: the JobManager gets the claim that it lacked
  old:
    job: {upgradeMode: savepoint}
    flinkConfiguration: {execution.checkpointing.savepoint-dir: "file:///state/savepoints"}
    taskManager:
      podTemplate: &state
        spec:
          containers: [{name: flink-main-container, volumeMounts: [{name: state, mountPath: /state}]}]
          volumes: [{name: state, persistentVolumeClaim: {claimName: state}}]
  change: {jobManager: {podTemplate: *state}}
  warn: podTemplate
  fix: {job: {upgradeMode: stateless}}

- name: a move from local files to a bucket has no old endpoint
  old:
    job: {upgradeMode: savepoint}
    podTemplate: *state
    flinkConfiguration:
      execution.checkpointing.dir: file:///state/checkpoints
      execution.checkpointing.savepoint-dir: file:///state/savepoints
      high-availability.storageDir: file:///state/ha
  change: {flinkConfiguration: {execution.checkpointing.savepoint-dir: "s3://flink-state/shop/savepoints", s3.endpoint: "http://minio.storage:9000"}}
  warn: flinkConfiguration[s3.endpoint]
  says: written by the old pods
