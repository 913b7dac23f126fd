# A stand-in for the operator's CRD: the same names, subresources and enums. Other fields pass unchecked.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: flinksessionjobs.flink.apache.org
spec:
  group: flink.apache.org
  scope: Namespaced
  names: {kind: FlinkSessionJob, plural: flinksessionjobs, singular: flinksessionjob, shortNames: [sessionjob]}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                deploymentName: {type: string}
                job:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    parallelism: {type: integer}
                    state: {type: string, enum: [running, suspended]}
                    upgradeMode: {type: string, enum: [last-state, savepoint, stateless]}
                flinkConfiguration:
                  x-kubernetes-preserve-unknown-fields: true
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
