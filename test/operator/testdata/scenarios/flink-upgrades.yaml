restore-tried-on-a-copy:
  about: A copy on Flink 2 shows that the restore works, and leaves the job as it is.
  base: application
  steps:
    - {spec: &flink-2 {flinkVersion: v2_1}, dryRun: true, warned: flink-upgrade}
    - {savepoint: trial}
    - create: application
      target: copy
      spec: *flink-2
      config:
        state.checkpoints.dir: s3://${namespace}/copy/checkpoints
        state.savepoints.dir: s3://${namespace}/copy/savepoints
        high-availability.storageDir: s3://${namespace}/copy/ha
      job: {initialSavepointPath: "${trial}"}
      fixes: flink-upgrade
      intended: the copy starts from the savepoint, while the job counts on
    - {target: orders, spec: *flink-2, warned: flink-upgrade, want: kept}
sql-job-with-a-plan:
  about: A job that has always run from a compiled plan moves to Flink 2 with its state.
  base: application
  with: {job: {entryClass: SqlCounter, upgradeMode: savepoint, args: [plan]}}
  steps:
    - {spec: *flink-2, warned: sql-upgrade, want: kept}
sql-job-gains-a-plan:
  about: A compiled plan gives the operators UIDs, which the state of a job without one does not have.
  base: application
  with: &sql {spec: {flinkVersion: v1_19}, job: {entryClass: SqlCounter, upgradeMode: savepoint}}
  steps:
    - {job: {args: [plan]}, unseen: the job's code, want: dead}
sql-job-gains-a-plan-without-uids:
  about: Without those UIDs the state fits the plan, and the plan carries it to the next release.
  base: application
  with: *sql
  steps:
    - {spec: {flinkVersion: v1_20}, dryRun: true, warned: sql-upgrade}
    - {job: {args: [plan]}, config: {table.exec.uid.generation: DISABLED}, fixes: sql-upgrade, want: kept}
    - {spec: {flinkVersion: v1_20}, want: kept}
    - {spec: *flink-2, want: kept}
sql-job-gains-uids:
  about: So does the setting that gives every SQL operator a UID.
  base: application
  with: *sql
  steps:
    - {config: {table.exec.uid.generation: ALWAYS}, warned: sql-upgrade, unseen: the job's code, want: dead}
