- name: from native to standalone
  base: application, session-cluster
  old: {}
  change: {mode: standalone}
  deny: mode
  fix: {mode: native}

- name: from standalone to native, by dropping the field
  old: {mode: standalone}
  change: {mode: null}
  deny: mode

- name: a blue/green transition makes a new cluster
  base: blue-green
  old: {}
  change: {mode: standalone}

- name: the job is removed
  old: {}
  change: {job: null}
  deny: job

- name: a job is added
  base: session-cluster
  old: {}
  change: {job: {jarURI: "local:///opt/flink/usrlib/orders.jar", parallelism: 4}}
  deny: job
  fix: {job: null, restartNonce: 1}

- name: a job moves to another session cluster
  base: session-job
  with: [{base: session-cluster}, {base: session-cluster, metadata: {name: session-2}}]
  old: {}
  change: {deploymentName: session-2}
  deny: deploymentName
  fix: {deploymentName: session, restartNonce: 1}

- name: anything may change before the first deployment
  only: cluster
  old: {status: none}
  change: {mode: standalone, job: null}

- name: a job may move before its first deployment
  base: session-job
  only: cluster
  old: {status: none, deploymentName: sesion}
  change: {deploymentName: session}

- name: a file without a status is taken to be deployed
  only: file
  old: {status: none}
  change: {mode: standalone}
  deny: mode

- name: taking back a change that the operator refused
  old: {since: {mode: standalone}}
  change: {mode: null}

- name: a new Flink version for a job that was suspended under last-state
  base: flink-1.19
  old: {status: suspended}
  change: {flinkVersion: v1_20, job: {state: running}}
  deny: flinkVersion
  fix: {flinkVersion: v1_19}

- name: a change of upgrade mode does not help
  base: flink-1.19
  old: {status: suspended}
  change: {flinkVersion: v1_20, job: {upgradeMode: savepoint}}
  deny: flinkVersion

- name: a new Flink version for a job that was suspended with a savepoint
  base: flink-1.19
  old: {status: suspended, job: {upgradeMode: savepoint}}
  change: {flinkVersion: v1_20, job: {state: running, upgradeMode: last-state}}

- name: a new Flink version for a running job
  base: flink-1.19
  old: {}
  change: {flinkVersion: v1_20}

- name: a blue/green transition from a side that is not running
  base: blue-green
  old: {status: crash-looping}
  change: {restartNonce: 1}
  warn: spec
  fix: {job: {state: suspended}}

- name: a blue/green transition from a side without a savepoint dir
  base: blue-green
  old: {job: {upgradeMode: stateless}, flinkConfiguration: {execution.checkpointing.savepoint-dir: null}}
  change: {job: {upgradeMode: savepoint}, flinkConfiguration: {execution.checkpointing.savepoint-dir: "s3://flink-state/shop/savepoints"}}
  deny: flinkConfiguration[execution.checkpointing.savepoint-dir]
  fix: {job: {state: suspended}}

- name: operator 1.11 keeps Flink 2's job graph
  operator: {version: 1.11.0}
  old: {flinkVersion: v2_0}
  change: {job: {parallelism: 8}}
  warn: job.upgradeMode
  fix: {job: {upgradeMode: savepoint}}

- name: operator 1.12 removes it
  operator: {version: 1.12.0}
  old: {flinkVersion: v2_0}
  change: {job: {parallelism: 8}}
