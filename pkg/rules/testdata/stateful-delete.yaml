- name: a running last-state job
  base: application, session-job, blue-green
  old: {}
  delete: true
  warn: job.upgradeMode
  fix: {flinkConfiguration: {kubernetes.operator.job.savepoint-on-deletion: "true"}}

- name: the strict profile only warns too
  policy: {profile: strict}
  old: {}
  delete: true
  warn: job.upgradeMode

- name: the policy makes it deny
  base: application, session-job, blue-green
  policy: &deny {rules: {stateful-delete: deny}}
  old: {}
  delete: true
  deny: job.upgradeMode
  fix: {flinkConfiguration: {kubernetes.operator.job.savepoint-on-deletion: "true"}}

- name: the acknowledgement is already on the object
  policy: *deny
  old: {metadata: {annotations: {flink-guard.io/acknowledge: "stateful-delete: retired"}}}
  delete: true
  warn: job.upgradeMode

- name: its namespace is being deleted
  only: cluster
  policy: *deny
  namespaceTerminating: true
  old: {}
  delete: true

- name: a blue/green child goes after its parent
  only: cluster
  policy: *deny
  old: {metadata: {name: orders-blue, ownerReferences: [{apiVersion: flink.apache.org/v1beta1, kind: FlinkBlueGreenDeployment, name: orders, uid: gone}]}}
  delete: true

- name: a job suspended under last-state loses its HA metadata
  old: {status: suspended, flinkConfiguration: {kubernetes.operator.job.savepoint-on-deletion: "true"}}
  delete: true
  warn: job.upgradeMode

- name: a job suspended with a savepoint
  base: application, session-job, blue-green
  old: {status: suspended, job: {upgradeMode: savepoint}}
  delete: true

- name: a crash-looping job
  base: application, session-job, blue-green
  old: {status: crash-looping}
  delete: true
  warn: job.upgradeMode

- name: a job that never became stable
  base: application, session-job, blue-green
  old: {status: never-stable}
  delete: true

- name: a stateless job
  old: {job: {upgradeMode: stateless}}
  delete: true

- name: the operator's defaults take a savepoint
  operator: {flink-conf.yaml: "kubernetes.operator.job.savepoint-on-deletion: true"}
  old: {}
  delete: true

- name: the job's checkpoints go with it
  base: application, session-job, blue-green
  old: &unretained {flinkConfiguration: {execution.checkpointing.externalized-checkpoint-retention: DELETE_ON_CANCELLATION}}
  delete: true
  deny: job.upgradeMode
  says: only copy
  fix: &saving {flinkConfiguration: {kubernetes.operator.job.savepoint-on-deletion: "true"}}

- name: a retention that was changed since does not count
  old: {<<: *unretained, since: {flinkConfiguration: {execution.checkpointing.externalized-checkpoint-retention: null}}}
  delete: true
  deny: job.upgradeMode

- name: a crash-looping job can take no savepoint on deletion
  old: {<<: *unretained, status: crash-looping, since: *saving}
  delete: true
  deny: job.upgradeMode

- name: nor can a failed one, which leaves its checkpoint
  old: {<<: *saving, status: failed}
  delete: true
  warn: job.upgradeMode
  says: chk-42

- name: a job without an interval may have one in its code
  old: {job: {upgradeMode: savepoint}, flinkConfiguration: {execution.checkpointing.interval: null}}
  delete: true
  warn: job.upgradeMode
  says: may destroy

- name: a session cluster waits for its jobs to be deleted
  base: host-cluster
  old: *unretained
  delete: true

- name: unless it is told not to
  base: host-cluster
  old: {flinkConfiguration: {execution.checkpointing.externalized-checkpoint-retention: DELETE_ON_CANCELLATION, kubernetes.operator.session.deletion.block-on-session-jobs: "false"}}
  delete: true
  deny: spec

- name: an owner of another name makes no child
  only: cluster
  policy: *deny
  old: {metadata: {ownerReferences: [{apiVersion: flink.apache.org/v1beta1, kind: FlinkBlueGreenDeployment, name: other, uid: forged}]}}
  delete: true
  deny: job.upgradeMode

- name: nor does an owner that runs no child
  only: cluster
  policy: *deny
  with: [{base: blue-green, status: none}]
  old: {metadata: {name: orders-blue, ownerReferences: [{apiVersion: flink.apache.org/v1beta1, kind: FlinkBlueGreenDeployment, name: orders, uid: forged}]}}
  delete: true
  deny: job.upgradeMode
