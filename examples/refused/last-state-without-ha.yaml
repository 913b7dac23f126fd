# Refused: a last-state upgrade finds its checkpoint through HA, which is off.
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: payments
spec:
  image: registry.example.com/shop/payments:1.4.2
  flinkVersion: v1_20
  serviceAccount: flink
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "2"
    state.backend.type: rocksdb
    execution.checkpointing.interval: 1min
    execution.checkpointing.incremental: "true"
    execution.checkpointing.dir: s3://flink-state/payments/checkpoints
    execution.checkpointing.savepoint-dir: s3://flink-state/payments/savepoints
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
    jarURI: local:///opt/flink/usrlib/payments.jar
    parallelism: 8
    upgradeMode: last-state
