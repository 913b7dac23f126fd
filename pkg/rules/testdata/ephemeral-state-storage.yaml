- name: checkpoints on no volume
  base: application, session-job, blue-green
  change: {flinkConfiguration: &local {execution.checkpointing.dir: "file:///data/checkpoints"}}
  deny: flinkConfiguration[execution.checkpointing.dir]
  fix: {flinkConfiguration: {execution.checkpointing.dir: "s3://flink-state/shop/checkpoints"}}

- name: checkpoints on an emptyDir
  change:
    flinkConfiguration: *local
    podTemplate: &empty-dir
      spec:
        containers: &mounted [{name: flink-main-container, volumeMounts: [{name: data, mountPath: /data}]}]
        volumes: [{name: data, emptyDir: {}}]
  deny: flinkConfiguration[execution.checkpointing.dir]
  fix:
    podTemplate: &claim
      spec: {containers: *mounted, volumes: [{name: data, persistentVolumeClaim: {claimName: state}}]}

- name: a network volume
  change: {flinkConfiguration: *local, podTemplate: {spec: {containers: *mounted, volumes: [{name: data, nfs: {server: nas, path: /flink}}]}}}

- name: a claim that goes with its pod
  change: {flinkConfiguration: *local, podTemplate: {spec: {containers: *mounted, volumes: [{name: data, ephemeral: {}}]}}}
  deny: flinkConfiguration[execution.checkpointing.dir]

- name: a hostPath
  change: {flinkConfiguration: *local, podTemplate: {spec: {containers: *mounted, volumes: [{name: data, hostPath: {path: /mnt}}]}}}
  warn: flinkConfiguration[execution.checkpointing.dir]
  fix:
    flinkConfiguration: {execution.checkpointing.dir: "file:///state/checkpoints"}
    podTemplate:
      spec:
        containers: [{name: flink-main-container, volumeMounts: [{name: data, mountPath: /data}, {name: state, mountPath: /state}]}]
        volumes: [{name: data, hostPath: {path: /mnt}}, {name: state, persistentVolumeClaim: {claimName: state}}]

- name: a pod template file may mount anything
  change: {flinkConfiguration: {<<: *local, kubernetes.pod-template-file.default: /opt/flink/pod.yaml}}
  warn: flinkConfiguration[execution.checkpointing.dir]

- name: a stateless job
  change: {flinkConfiguration: *local, job: {upgradeMode: stateless}}
  warn: flinkConfiguration[execution.checkpointing.dir]

- name: a savepoint dir
  change: {flinkConfiguration: {execution.checkpointing.savepoint-dir: "file:/tmp/savepoints"}}
  deny: flinkConfiguration[execution.checkpointing.savepoint-dir]

- name: an HA dir without a scheme
  change: {flinkConfiguration: {high-availability.storageDir: /data/ha}}
  deny: flinkConfiguration[high-availability.storageDir]

- name: an HA dir that is not in use
  change: {job: {upgradeMode: savepoint}, flinkConfiguration: {high-availability.type: null, high-availability.storageDir: "file:///data/ha"}}

- name: all three directories make one finding
  change: {flinkConfiguration: {<<: *local, execution.checkpointing.savepoint-dir: "file:///data/savepoints", high-availability.storageDir: "file:///data/ha"}}
  deny: flinkConfiguration[execution.checkpointing.dir]
  fix: {podTemplate: *claim}

- name: a mount whose path only starts the same
  change: {flinkConfiguration: {execution.checkpointing.dir: "file:///database/checkpoints"}, podTemplate: *claim}
  deny: flinkConfiguration[execution.checkpointing.dir]

- name: a claim that only a sidecar mounts
  change:
    flinkConfiguration: *local
    podTemplate:
      spec:
        containers: [{name: backup, image: "backup:1", volumeMounts: [{name: data, mountPath: /data}]}]
        volumes: [{name: data, persistentVolumeClaim: {claimName: state}}]
  deny: flinkConfiguration[execution.checkpointing.dir]

- name: an emptyDir mounted within the claim
  change:
    flinkConfiguration: *local
    podTemplate:
      spec:
        containers: [{name: flink-main-container, volumeMounts: [{name: scratch, mountPath: /data/checkpoints/}, {name: data, mountPath: /data}]}]
        volumes: [{name: data, persistentVolumeClaim: {claimName: state}}, {name: scratch, emptyDir: {}}]
  deny: flinkConfiguration[execution.checkpointing.dir]

- name: a claim that only the JobManager mounts
  change: {flinkConfiguration: *local, jobManager: {podTemplate: *claim}}
  deny: flinkConfiguration[execution.checkpointing.dir]
  says: TaskManager
  fix: {taskManager: {podTemplate: *claim}}

- name: only the JobManager needs the HA dir
  change: {flinkConfiguration: {high-availability.storageDir: "file:///data/ha"}, jobManager: {podTemplate: *claim}}

- name: the TaskManager's template overwrites the mount by position
  change:
    flinkConfiguration: *local
    podTemplate: *claim
    taskManager:
      podTemplate:
        spec:
          containers: [{name: flink-main-container, volumeMounts: [{name: rocksdb, mountPath: /rocksdb}]}]
          volumes: [{name: rocksdb, emptyDir: {}}]
  deny: flinkConfiguration[execution.checkpointing.dir]
  says: merge-arrays-by-name
  also: volume-mount
  fix: {flinkConfiguration: {kubernetes.operator.pod-template.merge-arrays-by-name: "true"}}

- name: a session job on a cluster with an emptyDir
  base: session-job
  with: [{base: session-cluster, podTemplate: *empty-dir}]
  change: {flinkConfiguration: *local}
  deny: flinkConfiguration[execution.checkpointing.dir]
  first: {with: [{base: session-cluster, podTemplate: *claim}]}

- name: a session job whose cluster is not there yet
  base: session-job
  with: []
  change: {flinkConfiguration: *local}
  warn: flinkConfiguration[execution.checkpointing.dir]

- name: a session cluster, which may run only stateless jobs
  base: session-cluster
  change: {flinkConfiguration: *local}
  warn: flinkConfiguration[execution.checkpointing.dir]

- name: checkpoints in the JobManager
  base: application, session-job, blue-green
  change: {flinkConfiguration: {execution.checkpointing.storage: jobmanager}}
  deny: flinkConfiguration[execution.checkpointing.storage]
  fix: {flinkConfiguration: {execution.checkpointing.storage: filesystem}}

- name: the backend that keeps them there
  base: flink-1.19
  change: {flinkConfiguration: {state.backend.type: jobmanager}}
  deny: flinkConfiguration[state.backend.type]
  fix: {flinkConfiguration: {state.backend.type: hashmap}}

- name: a spelling of the storage that Flink 1.19 ignores
  base: flink-1.19
  change: {flinkConfiguration: {execution.checkpointing.storage: jobmanager}}

- name: a running job moves a second directory there
  old: {flinkConfiguration: *local}
  change: {flinkConfiguration: {execution.checkpointing.savepoint-dir: "file:///data/savepoints"}}
  deny: flinkConfiguration[execution.checkpointing.dir]

- name: a running job can change its image
  old: {flinkConfiguration: *local}
  change: {image: "registry.example.com/orders:1.4.3"}
  warn: flinkConfiguration[execution.checkpointing.dir]

- name: the HA dir that the defaults derive is not the user's to move
  change: {flinkConfiguration: {execution.checkpointing.dir: "file:///tmp/checkpoints", high-availability.storageDir: null}}
  deny: flinkConfiguration[execution.checkpointing.dir]
  says: Use an object store
  fix: {flinkConfiguration: {execution.checkpointing.dir: "s3://flink-state/shop/checkpoints"}}
