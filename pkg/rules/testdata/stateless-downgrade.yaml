- name: upgradeMode is dropped
  base: application, session-job, blue-green
  old: {}
  change: &dropped {job: {upgradeMode: null}}
  deny: job.upgradeMode
  fix: {job: {upgradeMode: last-state}}

- name: stateless, together with a new image
  old: {job: {upgradeMode: savepoint}}
  change: {job: {upgradeMode: stateless}, image: "registry.example.com/orders:1.4.3"}
  deny: job.upgradeMode
  fix: {job: {upgradeMode: savepoint}}

- name: a first deployment is recorded as stateless, which makes this no rollback
  base: application, session-job, blue-green
  old: {status: first-deployment}
  change: *dropped
  deny: job.upgradeMode

- name: nor is it one after a change that never became stable
  old: {status: crash-looping, job: {parallelism: 8}, stable: {job: {parallelism: 4, upgradeMode: stateless}}}
  change: {job: {parallelism: 4, upgradeMode: stateless}}
  deny: job.upgradeMode

- name: a suspended job is resumed as stateless
  base: application, session-job, blue-green
  old: {status: suspended}
  change: {job: {state: running, upgradeMode: stateless}}
  deny: job.upgradeMode
  fix: {job: {upgradeMode: last-state}}

- name: a crash-looping job
  base: application, session-job, blue-green
  old: {status: crash-looping}
  change: *dropped
  deny: job.upgradeMode

- name: an edit behind a canary label
  old: {}
  change: {<<: *dropped, metadata: {labels: {flink.apache.org/canary: "true"}}}
  deny: job.upgradeMode

- name: a file without a status is taken to have run
  base: application, session-job, blue-green
  only: file
  old: {status: none}
  change: *dropped
  deny: job.upgradeMode

- name: a job that never became stable has no state
  base: application, session-job, blue-green
  old: {status: never-stable}
  change: *dropped

- name: a job that was suspended without its state
  old: {status: suspended, job: {upgradeMode: stateless}, since: {job: {upgradeMode: savepoint}}}
  change: *dropped

- name: from one stateful mode to the other
  base: application, session-job, blue-green
  old: {}
  change: {job: {upgradeMode: savepoint}}

- name: from stateless to stateful
  base: application, session-job, blue-green
  old: *dropped
  change: {job: {upgradeMode: last-state}}

- name: an acknowledgement in the same update
  old: {}
  change: {<<: *dropped, metadata: &acknowledged {annotations: {flink-guard.io/acknowledge: "stateless-downgrade: rebuilding from Kafka"}}}
  warn: job.upgradeMode

- name: an acknowledgement left from an earlier update
  old: {metadata: *acknowledged}
  change: *dropped
  deny: job.upgradeMode
  says: new reason

- name: the minimal profile only warns
  policy: {profile: minimal}
  old: {}
  change: *dropped
  warn: job.upgradeMode

- name: any restart would lose the state anyway
  old: {job: {upgradeMode: savepoint}, flinkConfiguration: {execution.checkpointing.savepoint-dir: "file:///tmp/savepoints"}}
  change: {job: {upgradeMode: stateless}}
  warn: job.upgradeMode
  says: any restart loses
