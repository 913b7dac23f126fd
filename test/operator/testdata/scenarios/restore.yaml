# Changes after which the state cannot be found or read.
batch-mode-under-last-state:
  about: An unbounded job fails in batch mode, and a revert does not bring it back. A redeploy does.
  base: application
  steps:
    - {config: {execution.runtime-mode: BATCH}, want: dead}
    - {config: {execution.runtime-mode: null}, want: dead}
    - {job: {initialSavepointPath: "${latest}", savepointRedeployNonce: 1}, want: kept}
batch-mode-under-savepoint:
  about: Under savepoint the revert recovers. Here a session job, in lower case.
  base: sessionjob
  with: {job: {upgradeMode: savepoint}}
  steps:
    - {config: {execution.runtime-mode: batch}, want: dead}
    - {config: {execution.runtime-mode: null}, fixes: batch-switch, want: kept}
other-claim-under-last-state:
  about: The paths are the same, and another volume is under them.
  base: application
  with: &on-claim
    config:
      state.checkpoints.dir: file:///state/checkpoints
      state.savepoints.dir: file:///state/savepoints
      high-availability.storageDir: file:///state/ha
    spec:
      podTemplate:
        spec:
          containers: [{name: flink-main-container, volumeMounts: [{name: state, mountPath: /state}]}]
          volumes: [{name: state, persistentVolumeClaim: {claimName: state}}]
  steps:
    - {spec: {podTemplate: {spec: {volumes: [{name: state, persistentVolumeClaim: {claimName: other}}]}}}, want: dead}
other-sub-path-under-savepoint:
  about: Another folder of the same claim hides a savepoint too.
  base: application
  with: {<<: *on-claim, job: {upgradeMode: savepoint}}
  steps:
    - spec: {podTemplate: {spec: {containers: [{name: flink-main-container, volumeMounts: [{name: state, mountPath: /state, subPath: v2}]}]}}}
      want: dead
other-claim-beside-the-old-one:
  about: With the old volume still mounted, the job can move to a new one.
  base: application
  with: *on-claim
  steps:
    - config: {state.checkpoints.dir: "file:///other/checkpoints", high-availability.storageDir: "file:///other/ha"}
      spec:
        podTemplate:
          spec:
            containers: [{name: flink-main-container, volumeMounts: [{name: state, mountPath: /state}, {name: other, mountPath: /other}]}]
            volumes: [{name: state, persistentVolumeClaim: {claimName: state}}, {name: other, persistentVolumeClaim: {claimName: other}}]
      fixes: state-out-of-reach
      want: kept
same-claim-under-another-name:
  about: The volume's name does not matter.
  base: application
  with: *on-claim
  steps:
    - spec:
        podTemplate:
          spec:
            containers: [{name: flink-main-container, volumeMounts: [{name: data, mountPath: /state}]}]
            volumes: [{name: data, persistentVolumeClaim: {claimName: state}}]
      want: kept
application-directories:
  about: An application's state is found by its full path, so its directories can change.
  base: application
  steps:
    - config: {state.checkpoints.dir: "s3://${namespace}/checkpoints2", high-availability.storageDir: "s3://${namespace}/ha2"}
      want: kept
job-id-under-last-state:
  about: HA metadata is kept by job id.
  base: application
  steps:
    - {config: &job-id {$internal.pipeline.job-id: 0123456789abcdef0123456789abcdef}, want: dead}
job-id-under-savepoint:
  about: A savepoint is not, and removing the id later keeps the one in the status.
  base: application
  steps:
    - {config: *job-id, job: {upgradeMode: savepoint}, want: kept}
    - {config: {$internal.pipeline.job-id: null}, job: {upgradeMode: last-state}, want: kept}
zookeeper-quorum-under-last-state:
  about: Another ZooKeeper has no HA metadata.
  steps:
    - {zookeeper: zk-a}
    - {zookeeper: zk-b}
    - &on-zookeeper
      create: application
      config: {high-availability.type: zookeeper, high-availability.zookeeper.quorum: "zk-a.${namespace}:2181"}
      want: started
    - {config: {high-availability.zookeeper.quorum: "zk-b.${namespace}:2181"}, want: dead}
zookeeper-to-kubernetes-under-savepoint:
  about: A savepoint carries the state to another kind of HA.
  steps:
    - {zookeeper: zk-a}
    - *on-zookeeper
    - {config: &kubernetes {high-availability.type: kubernetes, high-availability.zookeeper.quorum: null}, dryRun: true, denied: ha-change}
    - {config: *kubernetes, job: {upgradeMode: savepoint}, fixes: ha-change, want: kept}
remove-ha-under-last-state:
  about: The cluster is deleted and the restore finds no HA metadata. A revert recovers.
  base: application
  steps:
    - {config: {high-availability.type: null}, want: dead}
    - {config: {high-availability.type: kubernetes}, want: kept}
remove-ha-under-savepoint:
  about: The upgrade keeps the state. The loss of a JobManager then rewinds it.
  base: application
  with: {job: {upgradeMode: savepoint}}
  steps:
    - {config: {high-availability.type: null}, warned: ha-disabled, want: kept}
    - {event: kill, intended: running without HA, want: rewound}
last-state-without-ha:
  about: Upgrades work without HA. The loss of a JobManager rewinds the job, under either mode.
  base: application
  with: {config: {high-availability.type: null}}
  steps:
    - {restart: true, want: kept}
    - {event: kill, want: rewound}
restore-path-in-configuration:
  about: This key outranks the path that the operator sets.
  base: application
  with: {job: {upgradeMode: savepoint}}
  steps:
    - {savepoint: old}
    - {config: {execution.state-recovery.path: "${old}"}, want: rewound}
jar-hidden-in-standalone-mode:
  about: With a jarURI the operator mounts an empty folder over usrlib.
  base: application
  with: {spec: {mode: standalone}, job: {upgradeMode: savepoint}}
  steps:
    - {job: {jarURI: "local:///opt/flink/usrlib/orders.jar"}, want: dead}
standalone-without-jar-uri:
  about: Without a jarURI, the jar is found there.
  base: application
  with: {spec: {mode: standalone}, job: {jarURI: null}}
  steps: []
renamed-uid:
  about: State with no operator fails the restore, or is dropped by a redeploy that allows it.
  base: application
  with: {job: {upgradeMode: savepoint}}
  steps:
    - {job: {args: [count.uid=renamed]}, unseen: the job's code, want: dead}
    - job: {allowNonRestoredState: true, initialSavepointPath: "${latest}", savepointRedeployNonce: 1}
      intended: dropping the state
      want: lost
    - {job: {allowNonRestoredState: null}, fixes: non-restored-state, want: not-restarted}
failed-main-under-last-state:
  about: After main fails, the operator no longer knows the last checkpoint. Only a redeploy helps.
  base: application
  steps:
    - {job: {args: [fail-in-main]}, unseen: the job's code, want: dead}
    - {job: {args: null}, want: dead}
    - {job: {initialSavepointPath: "${latest}", savepointRedeployNonce: 1}, want: kept}
failing-job-is-fixed:
  about: A job that keeps failing is upgraded from its HA metadata, whatever its mode.
  base: application
  with: {job: {upgradeMode: savepoint}}
  steps:
    - {event: fail, want: dead}
    - {spec: {image: "registry.example.com/orders:2"}, want: kept}
failed-job-is-fixed:
  about: A job that has failed for good is upgraded from its retained checkpoint.
  base: application
  with: {config: {restart-strategy.type: none}}
  steps:
    - {event: fail, want: dead}
    - {spec: {image: "registry.example.com/orders:2"}, want: kept}
restore-from-backup:
  about: A restored resource gets a new job id, so it starts empty even with its HA ConfigMaps.
  base: application
  steps:
    - {job: {state: suspended}, want: stopped}
    - {event: backup}
    - {delete: Background, want: copy-left}
    - {create: backup, job: {state: running}, warned: restored-job, intended: the warning says so, want: lost}
