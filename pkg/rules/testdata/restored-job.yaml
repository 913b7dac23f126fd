# No path is sure to be the latest, so the warning goes only with the marks of the backup.
- name: a stateful job is created from a backup
  base: application, session-job, blue-green
  change: {metadata: &velero {labels: {velero.io/backup-name: nightly}}}
  deny: job.initialSavepointPath
  says: Velero
  fix: {job: {initialSavepointPath: &path "s3://flink-state/shop/savepoints/savepoint-1"}, metadata: {labels: null}}

- name: an export has the operator's finalizer
  change: {metadata: {finalizers: [flinkdeployments.flink.apache.org/finalizer]}}
  deny: job.initialSavepointPath
  says: finalizer

- name: a job id is on record
  change: {metadata: {annotations: {flink-guard.io/state-record: '{"jobId":"5d1c3a7e90b24f6c8a1d2e3f4a5b6c7d"}'}}}
  deny: job.initialSavepointPath

- name: the loss is acknowledged
  change: {metadata: {<<: *velero, annotations: {flink-guard.io/acknowledge: "restored-job: rebuilt from Kafka"}}}
  warn: job.initialSavepointPath
  says: acknowledged

- name: another controller's finalizer
  change: {metadata: {finalizers: [example.com/finalizer]}}

- name: the saved output of a dry run
  base: application, session-job, blue-green
  change: {metadata: &backup {annotations: {flink-guard.io/defaulted: pipeline.max-parallelism}}}
  warn: job.initialSavepointPath
  says: empty
  fix: {job: {initialSavepointPath: *path}, metadata: {annotations: null}}

- name: the backup names a savepoint, which may be old
  change: {metadata: *velero, job: {initialSavepointPath: *path}}
  warn: job.initialSavepointPath
  says: savepoint-1

- name: a stateless job
  change: {metadata: *velero, job: {upgradeMode: stateless}}

- name: a new job that the defaults annotate
  change: {flinkConfiguration: {pipeline.max-parallelism: null}}

- name: an update
  old: {metadata: *backup}
  change: {restartNonce: 1}
