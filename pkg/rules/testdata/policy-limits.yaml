- name: more TaskManagers than the policy allows
  base: application, session-job, blue-green
  policy: &pods {limits: {maxTaskManagers: 50}}
  change: {job: {parallelism: 101}}
  deny: job.parallelism
  says: "51"
  fix: {job: {parallelism: 100}}

- name: too many replicas
  base: application, session-cluster
  policy: *pods
  change: {mode: standalone, taskManager: {replicas: 51}}
  deny: taskManager.replicas
  fix: {taskManager: {replicas: 50}}

- name: a job over the limit moves towards it
  policy: *pods
  old: {job: {parallelism: 120}}
  change: {job: {parallelism: 110}}
  warn: job.parallelism

- name: a job over the limit moves away from it
  policy: *pods
  old: {job: {parallelism: 120}}
  change: {job: {parallelism: 128}}
  deny: job.parallelism

- name: a rollback to a spec over the limit that only the status shows
  policy: *pods
  old: {status: crash-looping, stable: {job: {parallelism: 120}}}
  change: {job: {parallelism: 120}}
  deny: job.parallelism

- name: there are no limits by default
  change: {job: {parallelism: 128}, flinkConfiguration: {execution.checkpointing.interval: 1d}}

- name: checkpoints too often
  base: application, session-job, blue-green
  policy: &interval {limits: {checkpointInterval: {min: 10s, max: 2m}}}
  change: {flinkConfiguration: {execution.checkpointing.interval: 5s}}
  deny: flinkConfiguration[execution.checkpointing.interval]
  fix: {flinkConfiguration: {execution.checkpointing.interval: 10s}}

- name: checkpoints too seldom
  policy: *interval
  change: {flinkConfiguration: {execution.checkpointing.interval: 1h}}
  deny: flinkConfiguration[execution.checkpointing.interval]
  fix: {flinkConfiguration: {execution.checkpointing.interval: 2min}}

- name: the interval that the operator gives a last-state job
  policy: *interval
  change: {flinkConfiguration: {execution.checkpointing.interval: null}}
  deny: flinkConfiguration[execution.checkpointing.interval]
  says: the operator

- name: a batch job takes no checkpoints
  policy: *interval
  change: {flinkConfiguration: {execution.checkpointing.interval: 1h, execution.runtime-mode: batch}}

- name: too many CPUs, standby JobManagers included
  policy: {limits: {maxCPU: 5}}
  change: {jobManager: {replicas: 2}}
  deny: taskManager
  says: "6"
  fix: {taskManager: {resource: {cpu: 1.5}}}

- name: too much memory
  policy: &memory {limits: {maxMemory: 10Gi}}
  change: {job: {parallelism: 5}}
  deny: taskManager
  says: 14g
  fix: {job: {parallelism: 4}}

- name: too much memory under resources
  policy: *memory
  change: {taskManager: {resources: {requests: {memory: 8Gi}}}}
  deny: taskManager

- name: a session job counts the TaskManagers that it needs
  base: session-job
  policy: *memory
  change: {job: {parallelism: 6}}
  deny: job.parallelism
  fix: {job: {parallelism: 4}}

- name: state in another namespace's directory
  base: application, session-job, blue-green
  policy: &storage {limits: {storagePrefixes: ["s3://flink-state/{namespace}/"]}}
  change: {flinkConfiguration: {execution.checkpointing.dir: "s3://flink-state/staging/checkpoints"}}
  deny: flinkConfiguration[execution.checkpointing.dir]
  fix: {flinkConfiguration: {execution.checkpointing.dir: "s3://flink-state/shop"}}

- name: a path that climbs out of the prefix
  policy: *storage
  change: {flinkConfiguration: {high-availability.storageDir: "s3://flink-state/shop/../staging"}}
  deny: flinkConfiguration[high-availability.storageDir]

- name: a placeholder
  only: file
  policy: *storage
  change: {flinkConfiguration: {execution.checkpointing.dir: "s3://${BUCKET}/checkpoints"}}

- name: an autoscaler that may go beyond the limit
  base: application, session-job, blue-green
  policy: *pods
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.vertex.max-parallelism: "120"}}
  deny: flinkConfiguration[job.autoscaler.vertex.max-parallelism]
  says: 60 TaskManager pods
  fix: {flinkConfiguration: {job.autoscaler.vertex.max-parallelism: "100"}}

- name: an autoscaler that may go beyond the CPU limit
  policy: {limits: {maxCPU: 21}}
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.vertex.max-parallelism: "40"}}
  deny: flinkConfiguration[job.autoscaler.vertex.max-parallelism]
  says: at most 20
  fix: {flinkConfiguration: {job.autoscaler.quota.cpu: "20"}}

- name: an autoscaler without a ceiling
  policy: *pods
  change: {flinkConfiguration: {job.autoscaler.enabled: "true"}}
  warn: flinkConfiguration[job.autoscaler.vertex.max-parallelism]
  says: no ceiling

- name: an autoscaler that only advises
  policy: *pods
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.scaling.enabled: "false", job.autoscaler.vertex.max-parallelism: "120"}}

- name: restoring from another namespace's directory
  base: application, session-job, blue-green
  policy: *storage
  change: {job: {initialSavepointPath: "s3://flink-state/payments/savepoints/savepoint-1"}}
  deny: job.initialSavepointPath
  fix: {job: {initialSavepointPath: "s3://flink-state/shop/savepoints/savepoint-1"}}

- name: an exemption raises one limit and leaves the others
  policy: {limits: {maxTaskManagers: 50, maxCPU: 110}, exemptions: [{namespace: shop, limits: {maxTaskManagers: 60}}]}
  change: {job: {parallelism: 120}}
  deny: taskManager
  says: CPUs

- name: beyond the figure of an exemption
  policy: {limits: {maxTaskManagers: 50}, exemptions: [{namespace: shop, limits: {maxTaskManagers: 60}}]}
  change: {job: {parallelism: 122}}
  deny: job.parallelism
  fix: {job: {parallelism: 120}}

- name: a blue/green deployment with the label of a canary
  base: blue-green
  policy: *pods
  change: {metadata: {labels: {flink.apache.org/canary: "true"}}, job: {parallelism: 101}}
  deny: job.parallelism

- name: a canary, in any case
  base: application, session-job
  policy: *pods
  change: {metadata: {labels: {flink.apache.org/canary: "True"}}, job: {parallelism: 101}}

- name: a canary with a status loses its label
  policy: *pods
  old: {metadata: {labels: {flink.apache.org/canary: "true"}}, job: {parallelism: 101}}
  change: {metadata: {labels: {flink.apache.org/canary: null}}}
  deny: job.parallelism

- name: a cluster that comes after a job that is too large for it
  base: session-cluster
  only: cluster
  policy: *pods
  with: [{base: session-job, status: none, job: {parallelism: 101, upgradeMode: stateless}}]
  deny: spec
  says: for session job "orders", this takes 51
  fix: {flinkConfiguration: {taskmanager.numberOfTaskSlots: "3"}}

- name: a cluster with fewer slots takes its job over the limit
  base: session-cluster
  policy: *pods
  with: [{base: session-job, job: {parallelism: 100, upgradeMode: stateless}}]
  old: {}
  change: {flinkConfiguration: {taskmanager.numberOfTaskSlots: "1"}}
  deny: spec
  says: 100 TaskManager pods

- name: a cluster with larger pods takes its job over the limit
  base: session-cluster
  policy: *memory
  with: [{base: session-job}]
  old: {}
  change: {taskManager: {resource: {memory: 6g}}}
  deny: spec
  says: 12g

- name: a cluster changes under a job that is over the limit already
  base: session-cluster
  policy: *pods
  with: [{base: session-job, job: {parallelism: 128}}]
  old: {}
  change: {flinkConfiguration: {heartbeat.timeout: 2min}}

- name: a cluster changes under a job whose limit is raised
  base: session-cluster
  policy: {limits: {maxTaskManagers: 50}, exemptions: [{namespace: shop, name: orders, limits: {maxTaskManagers: 100}}]}
  with: [{base: session-job, job: {parallelism: 100}}]
  old: {}
  change: {flinkConfiguration: {taskmanager.numberOfTaskSlots: "1"}}

- name: a cluster changes under a job that is exempt
  base: session-cluster
  policy: {limits: {maxTaskManagers: 50}, exemptions: [{namespace: shop, name: orders, rules: [policy-limits]}]}
  with: [{base: session-job, job: {parallelism: 100}}]
  old: {}
  change: {flinkConfiguration: {taskmanager.numberOfTaskSlots: "1"}}

- name: a cluster is not to blame for a path of its job
  base: session-cluster
  policy: *storage
  with: [{base: session-job, flinkConfiguration: {execution.checkpointing.dir: "s3://elsewhere/checkpoints"}}]

- name: a sidecar
  policy: &cpu {limits: {maxCPU: 10}}
  change: {taskManager: {podTemplate: {spec: {containers: [{name: proxy, image: "proxy:1", resources: {requests: {cpu: 2600m}}}]}}}}
  deny: taskManager
  says: 10.2 CPUs
  fix: {taskManager: {podTemplate: {spec: {containers: [{name: proxy, image: "proxy:1", resources: {requests: {cpu: 2500m}}}]}}}}

- name: a sidecar among the init containers, with only a limit
  policy: *memory
  change: {podTemplate: {spec: {initContainers: [{name: proxy, image: "proxy:1", restartPolicy: Always, resources: {limits: {memory: 1Gi}}}]}}}
  deny: taskManager
  says: 13g

- name: an init container that is larger than the pod
  policy: *cpu
  change: {podTemplate: {spec: {initContainers: [{name: fetch, image: "fetch:1", resources: {requests: {cpu: 4}}}]}}}
  deny: taskManager
  says: 12 CPUs

- name: an init container that ends before Flink starts
  policy: *memory
  change: {podTemplate: {spec: {initContainers: [{name: fetch, image: "fetch:1", resources: {requests: {memory: 2Gi}}}]}}}

- name: the sidecars of a session job's cluster
  base: session-job
  policy: *cpu
  with: [{base: session-cluster, taskManager: {podTemplate: {spec: {containers: [{name: proxy, image: "proxy:1", resources: {requests: {cpu: 4}}}]}}}}]
  deny: job.parallelism
  says: 12 CPUs

- name: cores that win over the spec's
  policy: *cpu
  change: {flinkConfiguration: {taskmanager.cpu.cores: "8"}}
  deny: taskManager
  says: 17 CPUs

- name: JobManagers that only the configuration asks for
  policy: *cpu
  change: {jobManager: null, flinkConfiguration: {jobmanager.memory.process.size: 2g, kubernetes.jobmanager.replicas: "7"}}
  deny: taskManager
  says: 11 CPUs

- name: a minimum of slots
  base: application, session-cluster
  policy: *pods
  change: {flinkConfiguration: {slotmanager.number-of-slots.min: "101"}}
  deny: flinkConfiguration[slotmanager.number-of-slots.min]
  says: 51 TaskManager pods
  fix: {flinkConfiguration: {slotmanager.number-of-slots.min: "100"}}

- name: a minimum of CPU
  policy: *pods
  change: {flinkConfiguration: {slotmanager.min-total-resource.cpu: "101"}}
  deny: flinkConfiguration[slotmanager.min-total-resource.cpu]
  says: 51 TaskManager pods

- name: a minimum of memory
  policy: *pods
  change: {flinkConfiguration: {slotmanager.min-total-resource.memory: 200g}}
  deny: flinkConfiguration[slotmanager.min-total-resource.memory]
  says: 65 TaskManager pods

- name: a minimum in standalone mode, where Flink starts no pods
  policy: *pods
  change: {mode: standalone, flinkConfiguration: {slotmanager.number-of-slots.min: "101"}}

- name: redundant TaskManagers
  policy: *pods
  change: {flinkConfiguration: {slotmanager.redundant-taskmanager-num: "49"}}
  deny: flinkConfiguration[slotmanager.redundant-taskmanager-num]
  fix: {flinkConfiguration: {slotmanager.redundant-taskmanager-num: "48"}}

- name: replicas in the operator's own key
  base: application, session-cluster
  policy: *pods
  change: {mode: standalone, flinkConfiguration: {kubernetes.internal.taskmanager.replicas: "51"}}
  deny: flinkConfiguration[kubernetes.internal.taskmanager.replicas]
  fix: {flinkConfiguration: {kubernetes.internal.taskmanager.replicas: null}}

- name: the other directories that Flink writes to
  base: flink-2
  policy: *storage
  change:
    flinkConfiguration:
      job-result-store.storage-path: s3://flink-state/payments/results
      state.changelog.dstl.dfs.base-path: s3://flink-state/payments/changelog
      state.backend.forst.primary-dir: s3://flink-state/payments/forst
      jobmanager.archive.fs.dir: s3://flink-state/payments/archive
  deny: >-
    flinkConfiguration[job-result-store.storage-path], flinkConfiguration[state.changelog.dstl.dfs.base-path],
    flinkConfiguration[state.backend.forst.primary-dir], flinkConfiguration[jobmanager.archive.fs.dir]

- name: an archive that the platform has chosen, and a word in place of a path
  base: flink-2
  policy: *storage
  operator: {flink-conf.yaml: "jobmanager.archive.fs.dir: s3://history/archive"}
  change: {flinkConfiguration: {state.backend.forst.primary-dir: local-dir}}

- name: a savepoint dir that only the operator reads
  base: flink-1.19
  policy: *storage
  change: {flinkConfiguration: {execution.checkpointing.savepoint-dir: "s3://flink-state/payments/savepoints"}}
  deny: flinkConfiguration[execution.checkpointing.savepoint-dir]

- name: a path that climbs out with a backslash
  policy: *storage
  change: {flinkConfiguration: {high-availability.storageDir: 's3://flink-state/shop/..\payments'}}
  deny: flinkConfiguration[high-availability.storageDir]

- name: a snapshot's own path
  base: snapshot
  policy: *storage
  change: {savepoint: {path: "s3://flink-state/payments/savepoints"}}
  deny: savepoint.path
  fix: {savepoint: {path: "s3://flink-state/shop/manual"}}

- name: a snapshot that would delete another team's savepoint, under the label of a canary
  base: snapshot
  policy: *storage
  change:
    metadata: {labels: {flink.apache.org/canary: "true"}}
    savepoint: {alreadyExists: true, disposeOnDelete: true, path: "s3://flink-state/payments/savepoints/savepoint-1"}
  deny: savepoint.path

- name: a snapshot in the savepoint dir of a job that is older than the limit
  base: snapshot
  policy: *storage
  with: [{base: application, flinkConfiguration: {execution.checkpointing.savepoint-dir: "s3://legacy/savepoints"}}]
  change: {savepoint: {alreadyExists: true, path: "s3://legacy/savepoints/savepoint-1"}}

- name: a snapshot in the savepoint dir of a canary
  base: snapshot
  policy: *storage
  with:
    - base: application
      status: none
      metadata: {labels: {flink.apache.org/canary: "true"}}
      flinkConfiguration: {execution.checkpointing.savepoint-dir: "s3://legacy/savepoints"}
  change: {savepoint: {alreadyExists: true, path: "s3://legacy/savepoints/savepoint-1"}}
  deny: savepoint.path
