- name: from Flink 1 to Flink 2
  base: application, blue-green
  old: {}
  change: &newer {flinkVersion: v2_0}
  warn: flinkVersion
  fix: {flinkVersion: v1_20}

- name: a session cluster with a suspended job
  base: host-cluster
  with: [{base: inheriting-job, status: suspended, job: {upgradeMode: savepoint}}]
  old: {}
  change: *newer
  warn: flinkVersion

- name: a policy that denies it
  policy: {rules: {flink-upgrade: deny}}
  old: {}
  change: *newer
  deny: flinkVersion

- name: a stateless job
  old: {job: {upgradeMode: stateless}}
  change: *newer

- name: within Flink 2
  old: *newer
  change: {flinkVersion: v2_1}
