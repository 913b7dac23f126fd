- name: a last-state job without a checkpoint dir
  base: application, session-job, blue-green
  change: {flinkConfiguration: {execution.checkpointing.dir: null}}
  deny: flinkConfiguration[execution.checkpointing.dir]
  fix: {flinkConfiguration: {execution.checkpointing.dir: "s3://flink-state/shop/checkpoints"}}

- name: a savepoint job with a blank one
  change: {job: {upgradeMode: savepoint}, flinkConfiguration: {execution.checkpointing.dir: " "}}
  deny: flinkConfiguration[execution.checkpointing.dir]

- name: a blank new spelling hides the old one
  change: {flinkConfiguration: {execution.checkpointing.dir: "", state.checkpoints.dir: "s3://flink-state/shop/checkpoints"}}
  deny: flinkConfiguration[execution.checkpointing.dir]

- name: Flink 1.19 is told its own spelling
  base: flink-1.19
  change: {flinkConfiguration: {state.checkpoints.dir: null}}
  deny: flinkConfiguration[state.checkpoints.dir]

- name: the oldest spelling
  change: {flinkConfiguration: {execution.checkpointing.dir: null, state.backend.fs.checkpointdir: "s3://flink-state/shop/checkpoints"}}

- name: a stateless job needs none
  change: {job: {upgradeMode: stateless}, flinkConfiguration: {execution.checkpointing.dir: null}}

- name: from the operator's defaults
  operator: {flink-conf.yaml: "state.checkpoints.dir: s3://flink-state/checkpoints"}
  change: {flinkConfiguration: {execution.checkpointing.dir: null}}

- name: from the session cluster
  base: inheriting-job

- name: from a session cluster that is not there yet
  base: inheriting-job
  with: []

- name: operator 1.10 does not know the new spelling
  operator: {version: "1.10"}
  deny: flinkConfiguration[execution.checkpointing.dir]
  fix: {flinkConfiguration: {execution.checkpointing.dir: null, state.checkpoints.dir: "s3://flink-state/shop/checkpoints"}}

- name: nor does Flink 1.19, which is the same fault
  base: flink-1.19
  operator: {version: "1.10"}
  change: {flinkConfiguration: {state.checkpoints.dir: null, execution.checkpointing.dir: "s3://flink-state/shop/checkpoints"}}
  deny: flinkConfiguration[execution.checkpointing.dir]

- name: operator 1.10 is told the spelling that it knows
  operator: {version: "1.10"}
  change: {flinkConfiguration: {execution.checkpointing.dir: null}}
  deny: flinkConfiguration[state.checkpoints.dir]

- name: a placeholder
  only: file
  change: {flinkConfiguration: {execution.checkpointing.dir: "${CHECKPOINTS}"}}

- name: a session cluster drops the checkpoint dir that its job inherits
  base: host-cluster
  old: {}
  change: {flinkConfiguration: {execution.checkpointing.dir: null}}
  deny: flinkConfiguration[execution.checkpointing.dir]
  fix: {flinkConfiguration: {execution.checkpointing.dir: s3://flink-state/shop/elsewhere}}

- name: a cluster without one that comes after its stateful job
  base: session-cluster
  only: cluster
  with: [{base: inheriting-job, status: none}]
  deny: flinkConfiguration[execution.checkpointing.dir]
