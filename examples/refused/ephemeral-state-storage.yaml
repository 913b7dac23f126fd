# Refused: checkpoints on a pod's own disk go with the pod.
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: returns
spec:
  image: registry.example.com/shop/returns:1.4.2
  flinkVersion: v1_20
  serviceAccount: flink
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "2"
    state.backend.type: rocksdb
    execution.checkpointing.interval: 1min
    execution.checkpointing.incremental: "true"
    execution.checkpointing.dir: file:///tmp/checkpoints
    execution.checkpointing.savepoint-dir: s3://flink-state/returns/savepoints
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
    jarURI: local:///opt/flink/usrlib/returns.jar
    parallelism: 8
    upgradeMode: last-state
