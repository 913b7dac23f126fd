# A dry run shows the fix that preflight prints. The next step follows it, and a later one pushes the fault through.
harmless-change:
  about: All state maps to an operator.
  base: application
  with: &on-disk
    config:
      state.checkpoints.dir: file://${bucket}/checkpoints
      state.savepoints.dir: file://${bucket}/savepoints
      high-availability.storageDir: file://${bucket}/ha
    spec:
      podTemplate:
        spec:
          volumes: [{name: state, hostPath: {path: "${bucket}"}}]
          containers: [{name: flink-main-container, volumeMounts: [{name: state, mountPath: "${bucket}"}]}]
  steps:
    - {job: {parallelism: 2}, says: all state maps to an operator, want: kept}
uid-renamed:
  about: The old UID brings the state back to its operator, and so does the old id as a UID hash.
  base: application
  with: {<<: *on-disk, job: {upgradeMode: savepoint, args: [count.uid=log]}}
  steps:
    - {job: {args: [count.uid=tally]}, dryRun: true, denied: unmapped-state, says: setUidHash("80457b66b428dad5692a99319fdb7723")}
    - {job: {args: [count.uid=count, count.hash=80457b66b428dad5692a99319fdb7723]}, fixes: unmapped-state, want: kept}
    - {job: {args: [count.uid=sum]}, dryRun: true, denied: unmapped-state, says: the UID "count"}
    - {job: {args: [count.uid=count]}, fixes: unmapped-state, want: kept}
    - {job: {args: [count.uid=sum]}, denied: unmapped-state, want: dead}
state-dropped-under-last-state:
  about: Only a savepoint upgrade may drop state. A restore from HA metadata ignores the permission.
  base: application
  with: *on-disk
  steps:
    - job: {args: [count.uid=tally]}
      dryRun: true
      denied: unmapped-state
      says: "set job.allowNonRestoredState: true and upgradeMode: savepoint"
    - job: {args: [count.uid=tally], allowNonRestoredState: true, upgradeMode: savepoint}
      fixes: unmapped-state
      says: It will be dropped
      intended: dropping the state
      want: lost
    - {job: {upgradeMode: last-state}, want: not-restarted}
    - {job: {args: [count.uid=sum]}, denied: unmapped-state, says: in spite of allowNonRestoredState, want: dead}
stateless-operator-renamed-under-last-state:
  about: A restore from HA metadata needs every operator. One from a savepoint needs only those with state.
  base: application
  with: *on-disk
  steps:
    - {job: {args: [slow.uid=pace]}, dryRun: true, denied: unmapped-state, says: "se upgradeMode: savepoint"}
    - {job: {args: [slow.uid=pace], upgradeMode: savepoint}, fixes: unmapped-state, want: kept}
    - {job: {upgradeMode: last-state}, want: not-restarted}
    - {job: {args: null}, denied: unmapped-state, want: dead}
state-type-changed:
  about: The new type goes in a state of another name, or the operator starts empty under a new UID.
  base: application
  with: *on-disk
  steps:
    - {job: {args: [other-state-type]}, dryRun: true, denied: state-type, says: a state of another name}
    - {job: {args: [second-state]}, fixes: state-type, want: kept}
    - job: {args: [count.uid=tally], allowNonRestoredState: true, upgradeMode: savepoint}
      fixes: state-type
      intended: dropping the state
      want: lost
state-renamed:
  about: A descriptor with another name starts empty.
  base: application
  with: *on-disk
  steps:
    - {job: {args: [state-name=tally]}, dryRun: true, warned: unclaimed-state, says: old name}
    - {job: {args: [state-name=count]}, fixes: unclaimed-state, want: kept}
    - {job: {args: [state-name=tally]}, warned: unclaimed-state, intended: a new start, want: lost}

# The UIDs "log" and "filter" hash so that the other operator decides the chain's max parallelism.
chain-grows-in-a-narrow-job:
  about: All operators were saved with one max parallelism, so the configuration can set it.
  base: application
  with:
    <<: &unpinned {<<: *on-disk, annotations: {flink-guard.io/skip-defaults: pipeline.max-parallelism}}
    job: {upgradeMode: savepoint, args: [count.uid=log, max-parallelism=24]}
  steps:
    - {job: &grown {args: [count.uid=log, count.then=filter]}, dryRun: true, denied: key-group-loss, says: et pipeline.max-parallelism to 24}
    - {job: *grown, config: {pipeline.max-parallelism: "24"}, fixes: key-group-loss, want: kept}
narrow-chain-grows:
  about: Only one chain was saved with that max parallelism, so its first operator must set it.
  base: application
  with: {<<: *unpinned, job: {upgradeMode: savepoint, args: [count.uid=log, count.max-parallelism=24]}}
  steps:
    - {job: *grown, dryRun: true, denied: key-group-loss, says: all setMaxParallelism(24) on "count"}
    - {job: {args: [count.uid=log, count.then=filter, count.max-parallelism=24]}, fixes: key-group-loss, want: kept}
    - {job: {args: [count.uid=log, count.then=enrich, enrich.then=tag]}, denied: key-group-loss}
narrow-operator-joins-a-chain:
  about: The chain's operators were saved with different values, so they must stay apart.
  base: application
  with: {<<: *unpinned, job: {upgradeMode: savepoint, args: [count.uid=log, count.max-parallelism=24, count.chain=off]}}
  steps:
    - {job: {args: [count.uid=log]}, dryRun: true, denied: key-group-loss, says: all disableChaining() on "count"}
    - {job: {args: [count.uid=log, count.chain=off]}, fixes: key-group-loss, want: kept}
    - {job: {args: [count.uid=log]}, denied: key-group-loss}

operator-after-a-finished-source:
  about: A new operator may follow a finished one, but not in its chain.
  base: application
  with: {<<: *on-disk, job: {upgradeMode: savepoint, args: [bounded]}}
  steps:
    - {event: checkpoint} # A task waits for one checkpoint before it ends, so only the second shows it as finished.
    - {job: {args: [bounded, once.then=tag]}, dryRun: true, denied: finished-operator, says: startNewChain()}
    - {job: {args: [bounded, once.then=tag, tag.chain=new]}, fixes: finished-operator, want: kept}
    - {event: checkpoint}
    - {job: {args: [bounded, once.then=tag, tag.chain=new, tag.then=extra]}, denied: finished-operator, want: dead}

created-anew-beside-its-state:
  about: A resource that is created again starts empty, unless it is given the newest snapshot.
  base: application
  with: *on-disk
  steps:
    - {job: {state: suspended}, want: stopped}
    - {delete: Background, want: copy-left}
    - {<<: *on-disk, create: application, dryRun: true, denied: newer-state, says: "file://${latest}"}
    - {<<: *on-disk, create: application, job: {initialSavepointPath: "file://${latest}"}, fixes: newer-state, want: kept}
