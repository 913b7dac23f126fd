# A stand-in for the operator's CRD: the same names, subresources and enums. Other fields pass unchecked.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: flinkstatesnapshots.flink.apache.org
spec:
  group: flink.apache.org
  scope: Namespaced
  names: {kind: FlinkStateSnapshot, plural: flinkstatesnapshots, singular: flinkstatesnapshot, shortNames: [flinksnp]}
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
                jobReference:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    kind:
                      type: string
                      enum: [FlinkDeployment, FlinkSessionJob]
                savepoint:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    formatType:
                      type: string
                      enum: [CANONICAL, NATIVE, UNKNOWN]
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                state:
                  type: string
                  enum: [ABANDONED, COMPLETED, FAILED, IN_PROGRESS, TRIGGER_PENDING]
