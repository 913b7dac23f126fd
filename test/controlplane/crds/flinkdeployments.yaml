# A stand-in for the operator's CRD: the same names, subresources and enums. Other fields pass unchecked.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: flinkdeployments.flink.apache.org
spec:
  group: flink.apache.org
  scope: Namespaced
  names: {kind: FlinkDeployment, plural: flinkdeployments, singular: flinkdeployment, shortNames: [flinkdep]}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
        scale:
          specReplicasPath: .spec.taskManager.replicas
          statusReplicasPath: .status.taskManager.replicas
          labelSelectorPath: .status.taskManager.labelSelector
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                job:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    parallelism: {type: integer}
                    state: {type: string, enum: [running, suspended]}
                    upgradeMode: {type: string, enum: [last-state, savepoint, stateless]}
                flinkConfiguration:
                  x-kubernetes-preserve-unknown-fields: true
                flinkVersion:
                  type: string
                  enum: [v1_13, v1_14, v1_15, v1_16, v1_17, v1_18, v1_19, v1_20, v2_0, v2_1, v2_2]
                mode: {type: string, enum: [native, standalone]}
                serviceAccount: {type: string}
                taskManager:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    replicas: {type: integer}
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                jobStatus:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    state:
                      type: string
                      enum: [CANCELED, CANCELLING, CREATED, FAILED, FAILING, FINISHED, INITIALIZING, RECONCILING, RESTARTING, RUNNING, SUSPENDED]
                lifecycleState:
                  type: string
                  enum: [CREATED, DELETED, DELETING, DEPLOYED, FAILED, ROLLED_BACK, ROLLING_BACK, STABLE, SUSPENDED, UPGRADING]
                reconciliationStatus:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    state:
                      type: string
                      enum: [DEPLOYED, ROLLED_BACK, ROLLING_BACK, UPGRADING]
                jobManagerDeploymentStatus:
                  type: string
                  enum: [DEPLOYED_NOT_READY, DEPLOYING, ERROR, MISSING, READY]
