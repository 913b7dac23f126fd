# Refused: on Flink 2, state.backend cannot stand beside a key that starts with it.
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: refunds
spec:
  image: registry.example.com/shop/refunds:1.4.2
  flinkVersion: v2_1
  serviceAccount: flink
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "2"
    state.backend: rocksdb
    state.backend.rocksdb.thread.num: "4"
    execution.checkpointing.interval: 1min
    execution.checkpointing.incremental: "true"
    execution.checkpointing.dir: s3://flink-state/refunds/checkpoints
    execution.checkpointing.savepoint-dir: s3://flink-state/refunds/savepoints
    high-availability.type: kubernetes
    pipeline.auto-generate-uids: "false"
  jobManager:
    resource:
      memory: 2g
      cpu: 1
  taskManager:
    resource:
      memory: 4g
      cpu: 2
  job:
    jarURI: local:///opt/flink/usrlib/refunds.jar
    parallelism: 8
    upgradeMode: last-state
