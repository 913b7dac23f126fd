# A session cluster, and a job that takes its HA and state directories from it.
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: analytics
spec:
  image: registry.example.com/shop/flink-s3:2.1.0
  flinkVersion: v2_1
  serviceAccount: flink
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "4"
    execution.checkpointing.dir: s3://flink-state/analytics/checkpoints
    execution.checkpointing.savepoint-dir: s3://flink-state/analytics/savepoints
    high-availability.type: kubernetes
  jobManager:
    resource:
      memory: 2g
      cpu: 1
  taskManager:
    resource:
      memory: 4g
      cpu: 2
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkSessionJob
metadata:
  name: page-views
spec:
  deploymentName: analytics
  flinkConfiguration:
    state.backend.type: rocksdb
    execution.checkpointing.interval: 30s
    execution.checkpointing.incremental: "true"
    pipeline.auto-generate-uids: "false"
  job:
    jarURI: https://artifacts.example.com/shop/page-views-2.0.1.jar
    parallelism: 4
    upgradeMode: savepoint
