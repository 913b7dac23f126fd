# The Flink operator's own webhook admits this, so a refusal can only be flink-guard's. Each fault is
# of the class that every profile denies, and there are several in case the policy lifts one.
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  generateName: flink-guard-doctor-
spec:
  image: flink:1.20.1
  flinkVersion: v1_20
  serviceAccount: flink
  flinkConfiguration:
    pipeline.max-parallelism: "1" # below the parallelism
    execution.checkpointing.interval: often # not a duration
  jobManager:
    resource: {cpu: 1, memory: 2g}
  taskManager:
    resource: {cpu: 1, memory: 16m} # too little to start
  job:
    jarURI: local:///opt/flink/probe.jar
    parallelism: 2
    upgradeMode: stateless
