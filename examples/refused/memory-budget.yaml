# Refused: Flink's fixed parts do not fit into a TaskManager of 512m.
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: invoices
spec:
  image: registry.example.com/shop/invoices:1.4.2
  flinkVersion: v1_20
  serviceAccount: flink
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "2"
    state.backend.type: rocksdb
    execution.checkpointing.interval: 1min
    execution.checkpointing.incremental: "true"
    execution.checkpointing.dir: s3://flink-state/invoices/checkpoints
    execution.checkpointing.savepoint-dir: s3://flink-state/invoices/savepoints
    high-availability.type: kubernetes
    pipeline.auto-generate-uids: "false"
  jobManager:
    resource:
      memory: 2g
      cpu: 1
  taskManager:
    resource:
      memory: 512m
      cpu: 2
  job:
    jarURI: local:///opt/flink/usrlib/invoices.jar
    parallelism: 8
    upgradeMode: last-state
