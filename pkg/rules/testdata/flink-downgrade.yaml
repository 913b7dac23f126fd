- name: a stateful job moves to an older Flink
  base: application, blue-green
  old: {flinkVersion: v2_1}
  change: &older {flinkVersion: v1_20}
  deny: flinkVersion
  fix: {job: {savepointRedeployNonce: 1, initialSavepointPath: "s3://flink-state/shop/savepoints/taken-on-1-20"}}

- name: one minor version down, with a savepoint
  base: flink-1.19
  old: {job: {upgradeMode: savepoint}}
  change: {flinkVersion: v1_18}
  warn: flinkVersion
  fix: {flinkVersion: v1_19}

- name: past the new format of operator state
  base: flink-1.19
  old: {job: {upgradeMode: savepoint}}
  change: {flinkVersion: v1_17}
  deny: flinkVersion

- name: a suspended job
  base: application, blue-green
  old: {flinkVersion: v2_1, status: suspended, job: {upgradeMode: savepoint}}
  change: *older
  deny: flinkVersion

- name: a job that ran well and now crash-loops
  base: application, blue-green
  old: {flinkVersion: v2_1, status: crash-looping}
  change: *older
  deny: flinkVersion

- name: taking back an upgrade that never became stable
  base: application, blue-green
  old: {flinkVersion: v2_1, status: crash-looping, stable: *older}
  change: *older

- name: a job that never became stable
  base: application, blue-green
  old: {flinkVersion: v2_1, status: never-stable}
  change: *older

- name: a stateless job
  old: {flinkVersion: v2_1, job: {upgradeMode: stateless}}
  change: *older

- name: a newer minor version
  base: flink-1.19
  old: {}
  change: {flinkVersion: v1_20}

- name: from Flink 1 to Flink 2
  base: application, blue-green
  old: {}
  change: {flinkVersion: v2_0}

- name: a session cluster with a suspended job
  base: host-cluster
  with: [{base: inheriting-job, status: suspended, job: {upgradeMode: savepoint}}]
  old: {flinkVersion: v2_1}
  change: *older
  deny: flinkVersion
  first: {with: [{base: inheriting-job, status: suspended, job: {upgradeMode: stateless}}]}

- name: a session cluster became stable on the new version, but lost its job
  base: host-cluster
  with: [{base: inheriting-job, status: not-found}]
  old: {flinkVersion: v2_1}
  change: *older
  warn: flinkVersion

- name: a session cluster takes back an upgrade that never became stable
  base: host-cluster
  old: {flinkVersion: v2_1, stable: *older}
  change: *older
