# What is known of a job's state across several changes, and the printed fixes of the rules that use it.
max-parallelism-put-back:
  about: One run without the key leaves the source with Flink's default, so the old value no longer fits.
  base: application
  with: {config: {pipeline.max-parallelism: "16"}}
  steps:
    - {config: {pipeline.max-parallelism: null}, warned: max-parallelism-change, want: kept}
    - {config: {pipeline.max-parallelism: "16"}, denied: max-parallelism-change, want: dead}
max-parallelism-put-back-while-suspended:
  about: It still fits if the job has not run without it.
  base: application
  with: {config: {pipeline.max-parallelism: "16"}, job: {upgradeMode: savepoint}}
  steps:
    - {config: {pipeline.max-parallelism: null}, job: {state: suspended}, want: stopped}
    - {config: {pipeline.max-parallelism: "16"}, job: {state: running}, fixes: max-parallelism-change, want: kept}
parallelism-above-the-sources:
  about: The source is recorded with 128, but has a parallelism of its own, so the rest can be scaled past that.
  base: application
  with: {config: {pipeline.max-parallelism: "720"}}
  steps:
    - {config: {pipeline.max-parallelism: null}, want: kept}
    - {job: {parallelism: 129}, config: {taskmanager.numberOfTaskSlots: "129"}, warned: parallelism-beyond-state, want: kept}
session-job-keeps-its-backend:
  about: A job runs on with the backend that its cluster used to have, which a last-state upgrade then runs into.
  base: sessionjob
  with: {job: {upgradeMode: savepoint}}
  steps:
    - {target: shared, config: {state.backend.type: rocksdb}, want: kept}
    - {job: {upgradeMode: last-state}, spec: {restartNonce: 1}, denied: state-backend-switch, want: dead}
session-cluster-gains-a-backend:
  about: A job that had no backend is recovered with the cluster's new one.
  base: sessionjob
  cluster: {config: {state.backend.type: null}}
  with: {job: {upgradeMode: savepoint}}
  steps:
    - {target: shared, config: {state.backend.type: rocksdb}, denied: state-backend-switch, want: dead}
session-cluster-restarts-without-checkpoints:
  about: HA brings the job back, but has no checkpoint for it.
  base: sessionjob
  cluster: {config: {execution.checkpointing.interval: null}}
  with: {job: {upgradeMode: savepoint}}
  steps:
    - {target: shared, spec: {image: "registry.example.com/flink:2"}, denied: session-cluster-restart, want: lost}
bluegreen-transition-after-abort:
  about: The next transition resumes the side that was left behind, from the savepoint of the aborted one.
  base: bluegreen
  with: {job: {upgradeMode: savepoint}}
  steps:
    - {spec: {image: "registry.example.com/orders:missing"}, unseen: the registry, want: not-applied}
    - {spec: {image: "registry.example.com/orders:2"}, denied: aborted-transition, want: rewound}
standalone-session-cluster-is-scaled:
  about: The operator restarts a standalone session cluster to scale it.
  base: sessionjob
  cluster: {spec: {mode: standalone, taskManager: {replicas: 1}}, config: {high-availability.type: null, high-availability.storageDir: null}}
  with: {job: {upgradeMode: savepoint}}
  steps:
    - {target: shared, scale: 2, denied: session-cluster-restart, want: dead}
bluegreen-transition-after-cleaning-up:
  about: Once the side that was left behind is deleted, the next transition keeps the state.
  base: bluegreen
  with: {job: {upgradeMode: savepoint}}
  steps:
    - {spec: {image: "registry.example.com/orders:missing"}, unseen: the registry, want: not-applied}
    - {target: orders-green, watch: orders, delete: Background, fixes: aborted-transition}
    - {target: orders, spec: {image: "registry.example.com/orders:2"}, want: kept}
bluegreen-revert-of-aborted-reset:
  about: A stateless transition that was aborted has lost nothing. Its revert keeps the state, once the side that was left behind is deleted.
  base: bluegreen
  steps:
    - {spec: {image: "registry.example.com/orders:missing"}, job: {upgradeMode: stateless}, denied: stateless-downgrade, want: not-applied}
    - {target: orders-green, watch: orders, delete: Background, fixes: aborted-transition}
    - {target: orders, spec: {image: "registry.example.com/orders:1"}, job: {upgradeMode: last-state}, want: kept}
old-claim-removed-after-a-move:
  about: The state moves to another claim if the old one stays mounted for that upgrade. After that it can go.
  base: application
  with:
    config: {state.checkpoints.dir: "file:///state/checkpoints", high-availability.storageDir: "file:///state/ha"}
    spec:
      podTemplate:
        spec:
          containers: [{name: flink-main-container, volumeMounts: [&old-mount {name: state, mountPath: /state}]}]
          volumes: [&old-claim {name: state, persistentVolumeClaim: {claimName: state}}]
  steps:
    - config: {state.checkpoints.dir: "file:///new/checkpoints", high-availability.storageDir: "file:///new/ha"}
      spec:
        podTemplate:
          spec:
            containers: [{name: flink-main-container, volumeMounts: [*old-mount, &new-mount {name: new, mountPath: /new}]}]
            volumes: [*old-claim, &new-claim {name: new, persistentVolumeClaim: {claimName: other}}]
      fixes: state-out-of-reach
      want: kept
    - spec: {podTemplate: {spec: {containers: [{name: flink-main-container, volumeMounts: [*new-mount]}], volumes: [*new-claim]}}}
      want: kept
