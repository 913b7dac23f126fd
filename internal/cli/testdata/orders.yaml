apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: orders
  namespace: shop
spec:
  image: registry.example.com/orders:1.4.0
  flinkVersion: v1_20
  flinkConfiguration:
    # Two slots share a TaskManager.
    taskmanager.numberOfTaskSlots: "2"
    state.backend.type: rocksdb
    execution.checkpointing.incremental: "true"
    execution.checkpointing.interval: 30s
    execution.checkpointing.dir: s3://state/orders/checkpoints
    execution.checkpointing.savepoint-dir: s3://state/orders/savepoints
    high-availability.type: kubernetes
  jobManager:
    resource: {cpu: 1, memory: 2g}
  taskManager:
    resource: {cpu: 2, memory: 4g}
  job:
    jarURI: local:///opt/flink/usrlib/orders.jar
    parallelism: 10
    upgradeMode: last-state
