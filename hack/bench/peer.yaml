# The ten checks of peer.rego, as a policy that runs inside the API server.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: peer
spec:
  matchConstraints:
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: in-process}
    resourceRules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        resources: [flinkdeployments]
        operations: [CREATE, UPDATE]
  variables:
    - {name: config, expression: object.spec.flinkConfiguration}
  validations:
    - expression: "!(object.spec.flinkVersion in ['v1_13', 'v1_14', 'v1_15', 'v1_16'])"
    - expression: object.spec.serviceAccount != ''
    - expression: object.spec.image.contains(':') && !object.spec.image.endsWith(':latest')
    - expression: >-
        variables.config[?'high-availability.type'].orValue('') == 'kubernetes' &&
        variables.config['high-availability.storageDir'].matches('^(s3|gs|abfss)://')
    - expression: >-
        ['execution.checkpointing.dir', 'execution.checkpointing.savepoint-dir']
        .all(key, variables.config[key].matches('^(s3|gs|abfss)://'))
    - expression: "'execution.checkpointing.interval' in variables.config"
    - expression: object.spec.job.upgradeMode != 'stateless'
    - expression: int(variables.config[?'pipeline.max-parallelism'].orValue('0')) % object.spec.job.parallelism == 0
    - expression: >-
        [object.spec.jobManager, object.spec.taskManager]
        .all(role, int(role.resource.memory.replace('m', '')) >= 1024)
    - expression: >-
        oldObject == null ||
        oldObject.spec.flinkConfiguration['pipeline.max-parallelism'] == variables.config['pipeline.max-parallelism']
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: peer
spec:
  policyName: peer
  validationActions: [Deny]
