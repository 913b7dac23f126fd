apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: shared
spec:
  image: registry.example.com/flink:1.20.1
  flinkVersion: v1_20
  mode: standalone
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "4"
    taskmanager.memory.process.size: 1g
    state.backend: hashmap
    state.backend.type: rocksdb
    execution.checkpointing:
      interval: 1min
      dir: s3://state/shared/checkpoints
      savepoint-dir: s3://state/shared/savepoints
    high-availability.type: kubernetes
  jobManager:
    resource: {cpu: 1, memory: 2g}
  taskManager:
    replicas: 2
    resource: {cpu: 4, memory: 8g}
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkSessionJob
metadata:
  name: clicks
spec:
  deploymentName: shared
  flinkConfiguration:
    execution.checkpointing.interval: 10s
    execution.checkpointing.tolerable-failed-checkpoints: "2"
  job:
    jarURI: https://artifacts.example.com/clicks.jar
    parallelism: 4
    upgradeMode: savepoint
