- name: a new redeploy nonce without a path
  base: application, session-job, blue-green
  old: {}
  change: {job: {savepointRedeployNonce: 1}}
  deny: job.initialSavepointPath
  fix: {job: {initialSavepointPath: &path "s3://flink-state/shop/savepoints/savepoint-1"}}

- name: a blank path
  old: {job: {savepointRedeployNonce: 1, initialSavepointPath: *path}}
  change: {job: {savepointRedeployNonce: 2, initialSavepointPath: " "}}
  deny: job.initialSavepointPath
  fix: {job: {savepointRedeployNonce: 1}}

- name: the path is removed before the operator has acted on the nonce
  old: {since: {job: {savepointRedeployNonce: 1, initialSavepointPath: *path}}}
  change: {job: {initialSavepointPath: null}}
  deny: job.initialSavepointPath

- name: the path is removed after the redeployment
  old: {job: {savepointRedeployNonce: 1, initialSavepointPath: *path}}
  change: {job: {initialSavepointPath: null}}

- name: the nonce is removed
  old: {job: {savepointRedeployNonce: 1}}
  change: {job: {savepointRedeployNonce: null}}

- name: a nonce on a new job
  change: {job: {savepointRedeployNonce: 1}}

- name: a new path on a job that restarts, without a nonce
  base: application, session-job, blue-green
  old: {}
  change: {restartNonce: 1, job: {initialSavepointPath: "s3://flink-state/shop/savepoints/savepoint-2"}}
  warn: job.initialSavepointPath
  fix: {job: {savepointRedeployNonce: 1}}

- name: the stand-in of a message is applied as it is
  base: application, session-job, blue-green
  old: {}
  change: {job: {savepointRedeployNonce: 1, initialSavepointPath: "<path>"}}
  deny: job.initialSavepointPath
  says: only stands for a path
  fix: {job: {initialSavepointPath: "s3://flink-state/shop/checkpoints/5d1c3a7e90b24f6c8a1d2e3f4a5b6c7d/chk-42"}}

- name: a new job starts from chk-N
  change: {job: {initialSavepointPath: "s3://flink-state/shop/checkpoints/5d1c3a7e90b24f6c8a1d2e3f4a5b6c7d/chk-N/"}}
  deny: job.initialSavepointPath

- name: the status's word for HA metadata is taken for a path
  change: {job: {initialSavepointPath: KUBERNETES_OPERATOR_LAST_STATE}}
  deny: job.initialSavepointPath

- name: the folder above the checkpoints
  change: {job: {initialSavepointPath: "s3a://flink-state/shop/checkpoints/5d1c3a7e90b24f6c8a1d2e3f4a5b6c7d"}}
  deny: job.initialSavepointPath
  says: does not choose

- name: the savepoint dir itself
  change: {job: {initialSavepointPath: "s3://flink-state/shop/savepoints/"}}
  warn: job.initialSavepointPath

- name: a template that nothing has rendered
  only: cluster
  change: {job: {initialSavepointPath: "{{ .Values.savepoint }}"}}
  deny: job.initialSavepointPath

- name: a template that is still to be rendered
  only: file
  change: {job: {initialSavepointPath: "${SAVEPOINT}"}}

- name: a stand-in that is not read again
  old: {job: {initialSavepointPath: "<path>"}}
  change: {restartNonce: 1}

- name: a copy with a name of its own
  change: {job: {initialSavepointPath: "s3://flink-state/shop/chk-New"}}
