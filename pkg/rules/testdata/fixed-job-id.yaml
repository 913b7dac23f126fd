- name: a stateless job with a fixed id
  change: {job: {upgradeMode: stateless}, flinkConfiguration: &fixed {$internal.pipeline.job-id: 0123456789abcdef0123456789abcdef}}
  warn: &id flinkConfiguration[$internal.pipeline.job-id]
  fix: {flinkConfiguration: {$internal.pipeline.job-id: null}}

- name: a redeploy rewinds the numbering
  old: {flinkConfiguration: *fixed}
  change: {job: {savepointRedeployNonce: 1, initialSavepointPath: "s3://flink-state/shop/savepoints/savepoint-1"}}
  warn: *id

- name: both sides of a blue/green deployment
  base: blue-green
  change: {flinkConfiguration: *fixed}
  warn: *id

- name: a stateful job goes on counting
  change: {flinkConfiguration: *fixed}

- name: both sides of a blue/green deployment without folders of their own
  base: blue-green
  change: {flinkConfiguration: {execution.checkpointing.create-subdir: "false"}}
  warn: flinkConfiguration[execution.checkpointing.create-subdir]
  fix: {flinkConfiguration: {execution.checkpointing.create-subdir: null}}
