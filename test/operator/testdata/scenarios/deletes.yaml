# Redeploys, deletes and claims: what cannot be taken back.
redeploy-reverted:
  about: Reverting the commit of a redeploy is another redeploy, from the older path.
  base: sessionjob
  steps:
    - {savepoint: first}
    - {job: &first {initialSavepointPath: "${first}", savepointRedeployNonce: 1}, intended: the redeploy, want: rewound}
    - {savepoint: second}
    - {job: {initialSavepointPath: "${second}", savepointRedeployNonce: 2}, intended: the redeploy, want: rewound}
    - {job: *first, want: rewound}
redeploy-from-the-same-path:
  about: A new nonce over the old path rewinds to where the job began. Removing the nonce does nothing.
  base: application
  steps:
    - {savepoint: first}
    - {job: *first, intended: the redeploy, want: rewound}
    - {job: {savepointRedeployNonce: 2}, dryRun: true}
    - {spec: {restartNonce: 1}, fixes: savepoint-redeploy, want: kept}
    - {job: {savepointRedeployNonce: 2}, want: rewound}
    - {job: {savepointRedeployNonce: null}, want: not-restarted}
delete-without-checkpoints:
  about: A job that takes no checkpoints leaves nothing.
  base: application
  with: &no-checkpoints {job: {upgradeMode: savepoint}, config: {execution.checkpointing.interval: null}}
  steps:
    - {delete: Background, want: lost}
delete-without-retention:
  about: Nor does one whose checkpoints are not retained.
  base: application
  with: {config: {execution.checkpointing.externalized-checkpoint-retention: DELETE_ON_CANCELLATION}}
  steps:
    - {delete: Background, want: lost}
delete-with-savepoint:
  about: A savepoint on deletion restarts nothing, and a new job starts from it.
  base: application
  with: *no-checkpoints
  steps:
    - {config: &on-deletion {kubernetes.operator.job.savepoint-on-deletion: "true"}, fixes: stateful-delete, want: not-restarted}
    - {delete: Background, want: copy-left}
    - {create: application, job: {initialSavepointPath: "${latest}"}, want: kept}
delete-in-foreground:
  about: In a foreground delete the JobManager goes before the savepoint can be taken.
  base: application
  with: {job: {upgradeMode: savepoint}, config: {<<: *on-deletion, execution.checkpointing.interval: null}}
  steps:
    - {delete: Foreground, want: lost}
delete-in-foreground-without-ha:
  about: A JobManager without HA discards the checkpoints that are not retained, as it ends.
  base: application
  with: &unretained
    job: {upgradeMode: savepoint}
    config: {<<: *on-deletion, high-availability.type: null, execution.checkpointing.externalized-checkpoint-retention: DELETE_ON_CANCELLATION}
  steps:
    - {delete: Foreground, denied: stateful-delete, want: lost}
delete-bluegreen-in-foreground-without-ha:
  about: So does that of a blue/green side.
  base: bluegreen
  with: *unretained
  steps:
    - {delete: Foreground, denied: stateful-delete, want: lost}
delete-in-foreground-with-retention:
  about: A checkpoint that is retained stays, with HA or without.
  base: application
  with: {job: {upgradeMode: savepoint}, config: {<<: *on-deletion, high-availability.type: null}}
  steps:
    - {delete: Foreground, warned: stateful-delete, want: copy-left}
delete-in-foreground-with-ha:
  about: With HA, the JobManager ends before the operator can cancel the job, so even a checkpoint that is not retained stays.
  base: application
  with: {job: {upgradeMode: savepoint}, config: {execution.checkpointing.externalized-checkpoint-retention: DELETE_ON_CANCELLATION}}
  steps:
    - {delete: Foreground, warned: stateful-delete, want: copy-left}
delete-failed-job:
  about: A failed job gives no savepoint, but its last checkpoint stays if only a cancel would delete it.
  base: application
  with:
    config: {<<: *on-deletion, restart-strategy.type: none, execution.checkpointing.externalized-checkpoint-retention: DELETE_ON_CANCELLATION}
  steps:
    - {event: fail, want: dead}
    - {delete: Background, want: copy-left}
delete-suspended-job:
  about: A job that was suspended with a savepoint leaves it.
  base: application
  with: *no-checkpoints
  steps:
    - {job: {state: suspended}, want: stopped}
    - {delete: Foreground, want: copy-left}
delete-session-job-with-savepoint:
  about: A session job takes its savepoint in a foreground delete too, as its cluster stays.
  base: sessionjob
  cluster: &no-interval {config: {execution.checkpointing.interval: null}}
  with: {job: {upgradeMode: savepoint}, config: *on-deletion}
  steps:
    - {delete: Foreground, want: copy-left}
delete-session-cluster:
  about: The operator holds a cluster back until its jobs are deleted.
  base: sessionjob
  cluster: *no-interval
  with: {job: {upgradeMode: savepoint}, config: *on-deletion}
  steps:
    - {target: shared, delete: Background, want: not-restarted}
    - {delete: Background, want: copy-left}
delete-session-cluster-in-foreground:
  about: A foreground delete takes the JobManager from under the jobs.
  base: sessionjob
  cluster: *no-interval
  with: {job: {upgradeMode: savepoint}, config: *on-deletion}
  steps:
    - {target: shared, delete: Foreground, want: dead}
delete-bluegreen:
  about: The sides go with their parent.
  base: bluegreen
  with: *no-checkpoints
  steps:
    - {delete: Background, want: lost}
claim-live-checkpoint:
  about: A job that claims another's checkpoint deletes it, and the owner can no longer restore.
  base: application
  # Small state would be copied into the HA metadata, and a new checkpoint would replace the claimed one.
  with: &in-files {config: {state.storage.fs.memory-threshold: "0", execution.checkpointing.interval: 24h}}
  steps:
    - create: application
      target: backfill
      config: &backfill
        execution.state-recovery.claim-mode: CLAIM
        state.checkpoints.dir: s3://${namespace}/backfill/checkpoints
        state.savepoints.dir: s3://${namespace}/backfill/savepoints
      job: {initialSavepointPath: "${latest}"}
      want: kept
    - {event: kill, target: orders, want: dead}
copy-live-checkpoint:
  about: Without the claim the owner is unharmed.
  base: application
  with: *in-files
  steps:
    - create: application
      target: backfill
      config: {<<: *backfill, execution.state-recovery.claim-mode: NO_CLAIM}
      job: {initialSavepointPath: "${latest}"}
      fixes: claims-live-checkpoint
      want: kept
    - {event: kill, target: orders, want: kept}
