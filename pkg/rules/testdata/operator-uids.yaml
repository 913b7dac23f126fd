- name: a stateful job that lets Flink generate UIDs
  base: application, session-job, blue-green
  change: {flinkConfiguration: &generated {pipeline.auto-generate-uids: null}}
  note: &key flinkConfiguration[pipeline.auto-generate-uids]
  says: table.exec.uid.generation
  fix: {flinkConfiguration: {pipeline.auto-generate-uids: "false"}}

- name: the strict profile denies, and nothing fills it
  policy: {profile: strict}
  change: {flinkConfiguration: *generated}
  deny: *key

- name: the minimal profile ignores it
  policy: {profile: minimal}
  change: {flinkConfiguration: *generated}

- name: a stateless job
  change: {job: {upgradeMode: stateless}, flinkConfiguration: *generated}

- name: a job that has state is not told to change its operators' ids
  old: {flinkConfiguration: *generated}
  change: {image: "registry.example.com/orders:2"}
  note: *key
  says: A new UID leaves the state behind
