- name: a parallelism above the max parallelism
  base: application, session-job, blue-green
  change: {job: {parallelism: 200}}
  deny: job.parallelism
  fix: {flinkConfiguration: {pipeline.max-parallelism: "512"}}

- name: a parallelism at the max parallelism
  change: {job: {parallelism: 128}}

- name: a running job cannot raise its max parallelism
  base: application, session-job, blue-green
  old: {}
  change: {job: {parallelism: 129}}
  deny: job.parallelism
  fix: {job: {parallelism: 128}}

- name: replicas times slots
  change: {taskManager: {replicas: 65}}
  deny: taskManager.replicas
  says: 64 replicas
  fix: {taskManager: {replicas: 64}}

- name: replicas displace job.parallelism
  change: {taskManager: {replicas: 2}, job: {parallelism: 200}}

- name: a vertex override
  change: {flinkConfiguration: {pipeline.jobvertex-parallelism-overrides: "cbc357cc:4,90bea66d:129"}}
  deny: flinkConfiguration[pipeline.jobvertex-parallelism-overrides]
  fix: {flinkConfiguration: {pipeline.jobvertex-parallelism-overrides: "cbc357cc:4,90bea66d:128"}}

- name: the session cluster's max parallelism
  base: inheriting-job
  change: {job: {parallelism: 200}}
  deny: job.parallelism
  fix: {flinkConfiguration: {pipeline.max-parallelism: "512"}}

- name: the operator's default max parallelism
  operator: {flink-conf.yaml: "pipeline.max-parallelism: 120"}
  change: {job: {parallelism: 128}, flinkConfiguration: {pipeline.max-parallelism: null}}
  deny: job.parallelism

- name: a batch job may exceed it
  change: {job: {parallelism: 200}, flinkConfiguration: {execution.runtime-mode: BATCH}}

- name: before Flink 1.17 it may not
  base: flink-1.19
  change: {flinkVersion: v1_16, job: {parallelism: 200, upgradeMode: stateless}, flinkConfiguration: {execution.runtime-mode: BATCH}}
  deny: job.parallelism
  fix: {job: {parallelism: 128}}

- name: a reactive job may exceed it
  change: {mode: standalone, taskManager: {replicas: 100}, flinkConfiguration: {scheduler-mode: reactive}}

- name: the adaptive scheduler may not
  change: {job: {parallelism: 200}, flinkConfiguration: {jobmanager.scheduler: adaptive}}
  deny: job.parallelism

- name: above Flink's own limit
  change: {job: {parallelism: 32769}, flinkConfiguration: {pipeline.max-parallelism: null}}
  deny: job.parallelism
  fix: {job: {parallelism: 32768}}

- name: a max parallelism above Flink's limit
  base: application, session-job, session-cluster
  change: {flinkConfiguration: {pipeline.max-parallelism: "32769"}}
  deny: flinkConfiguration[pipeline.max-parallelism]
  fix: {flinkConfiguration: {pipeline.max-parallelism: "32768"}}

- name: Flink's own word for unset
  change: {flinkConfiguration: {pipeline.max-parallelism: "-1"}}
  deny: flinkConfiguration[pipeline.max-parallelism]
  fix: {flinkConfiguration: {pipeline.max-parallelism: null}}

- name: no parallelism
  base: application, session-job, blue-green
  change: {job: {parallelism: null}, flinkConfiguration: {parallelism.default: "4"}}
  deny: job.parallelism
  fix: {job: {parallelism: 4}}

- name: a parallelism of zero
  change: {job: {parallelism: 0}}
  deny: job.parallelism

- name: replicas in place of a parallelism
  change: {job: {parallelism: null}, taskManager: {replicas: 2}}

- name: a placeholder
  only: file
  change: {job: {parallelism: 200}, flinkConfiguration: {pipeline.max-parallelism: "${MAX}"}}

- name: a cluster that comes after a job that is above its max parallelism
  base: host-cluster
  only: cluster
  with: [{base: inheriting-job, status: none, job: {parallelism: 9}}]
  change: {flinkConfiguration: {pipeline.max-parallelism: "4"}}
  deny: spec
  says: for session job "orders", parallelism 9
  fix: {flinkConfiguration: {pipeline.max-parallelism: "128"}}

- name: a cluster lowers the max parallelism of a stateless job
  base: host-cluster
  with: [{base: inheriting-job, job: {parallelism: 9, upgradeMode: stateless}}]
  old: {}
  change: {flinkConfiguration: {pipeline.max-parallelism: "4"}}
  deny: spec
