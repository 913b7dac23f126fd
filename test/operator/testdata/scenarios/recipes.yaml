# The recipes of docs/recipes.md, with their patches read from that page. One TaskManager stands in for the example's four.
recipe-reset:
  about: The job starts empty once, and keeps its state from then on, also if it had no interval of its own.
  recipe: Reset the state
  base: examples/application.yaml
  with: {config: {taskmanager.numberOfTaskSlots: "8", execution.checkpointing.interval: null}}
  steps:
    - {command: 1, fixes: stateless-downgrade, intended: a reset, want: lost}
    - {command: 2, want: not-restarted}
    - {restart: true, want: kept}
recipe-reset-with-new-max-parallelism:
  about: A reset can bring a new max parallelism.
  recipe: Reset the state
  base: examples/application.yaml
  with: &small {config: {taskmanager.numberOfTaskSlots: "8"}}
  steps:
    - {command: 1, config: {pipeline.max-parallelism: "720"}, fixes: max-parallelism-change, intended: a reset, want: lost}
    - {command: 2, want: not-restarted}
recipe-change-max-parallelism:
  about: The savepoint of another job with 720 stands in for a rewritten one.
  recipe: Change the max parallelism
  steps:
    - {create: application, target: rewriter, config: {pipeline.max-parallelism: "720"}, want: started}
    - {savepoint: rewritten}
    - {delete: Background, want: copy-left}
    - {<<: *small, create: "examples/application.yaml#0", intended: a new job, want: lost}
    - {command: 1, want: stopped}
    - {command: 2, job: {initialSavepointPath: "${rewritten}"}, intended: the redeploy, want: rewound}
recipe-record-max-parallelism:
  about: The annotation restarts nothing, and the key can then be given the figure that the code sets.
  recipe: Set the max parallelism of an old job
  base: examples/application.yaml
  with: {<<: *small, job: {args: [max-parallelism=512]}}
  steps:
    - {annotations: {flink-guard.io/state-max-parallelism: "512"}, want: not-restarted}
    - {config: {pipeline.max-parallelism: "512"}, want: kept}
recipe-switch-backend:
  about: The state is kept, also at the next upgrade of a job that had no interval of its own.
  recipe: Switch the state backend
  base: examples/application.yaml
  with: {config: {taskmanager.numberOfTaskSlots: "8", execution.checkpointing.interval: null}}
  steps:
    - {command: 1, want: kept}
    - {command: 2, want: not-restarted}
    - {restart: true, want: kept}
recipe-turn-on-ha:
  about: A job with none of the three gets them all and keeps its state.
  recipe: Turn on HA, checkpoints or their retention
  base: examples/application.yaml
  with:
    job: {upgradeMode: savepoint}
    config:
      taskmanager.numberOfTaskSlots: "8"
      high-availability.type: null
      execution.checkpointing.interval: null
      execution.checkpointing.externalized-checkpoint-retention: DELETE_ON_CANCELLATION
  steps:
    - {command: 1, job: {upgradeMode: last-state}, dryRun: true, denied: checkpoint-missing}
    - {command: 1, fixes: checkpoint-missing, want: kept}
    - {command: 2, want: not-restarted}
    - {restart: true, want: kept}
recipe-upgrade-flink:
  about: The example goes from Flink 1.20 to 2.1 with its state.
  recipe: Upgrade Flink
  base: examples/application.yaml
  with: *small
  steps:
    - {command: 1, want: kept}
recipe-change-session-cluster:
  about: With its job suspended, the cluster can change its HA directory.
  recipe: Change a session cluster
  base: examples/session.yaml
  steps:
    - {command: 2, target: analytics, dryRun: true, denied: session-cluster-restart}
    - {command: 1, want: stopped}
    - {command: 2, target: analytics, fixes: session-cluster-restart, want: stopped}
    - {command: 3, want: kept}
recipe-stuck-job:
  about: One update undoes the change and redeploys from the last checkpoint.
  recipe: Bring back a stuck job
  base: examples/application.yaml
  with: *small
  steps:
    - {job: {args: [fail-in-main]}, unseen: the job's code, want: dead}
    - {job: {args: null}, dryRun: true, warned: stuck-job}
    - {command: 1, job: {args: null, initialSavepointPath: "${latest}"}, fixes: stuck-job, want: kept}
recipe-aborted-transition:
  about: Once the side that was left behind is deleted, the next transition keeps the state.
  recipe: Go on after an aborted blue/green transition
  base: bluegreen
  steps:
    - {spec: {image: "registry.example.com/orders:missing"}, unseen: the registry, want: not-applied}
    - {spec: {image: "registry.example.com/orders:2"}, dryRun: true, denied: aborted-transition}
    - {target: orders-green, delete: Background, watch: orders}
    - {spec: {image: "registry.example.com/orders:2"}, fixes: aborted-transition, want: kept}
recipe-aborted-change-of-green:
  about: When the operator starts again from blue, green's last snapshot carries the state over.
  recipe: Go on after an aborted blue/green transition
  base: bluegreen
  with: {job: {upgradeMode: savepoint}}
  steps:
    - {spec: {image: "registry.example.com/orders:2"}, want: kept}
    - {job: {state: suspended}, want: stopped}
    - {job: {state: running}, spec: {image: "registry.example.com/orders:missing"}, unseen: the registry, want: dead}
    - {spec: {image: "registry.example.com/orders:3"}, job: {initialSavepointPath: "${latest}"}, fixes: aborted-transition, want: kept}
recipe-delete:
  about: The savepoint outlasts a foreground delete, and a new job starts from it.
  recipe: Delete a job and keep its state
  base: examples/application.yaml
  with: {config: {taskmanager.numberOfTaskSlots: "8", execution.checkpointing.externalized-checkpoint-retention: DELETE_ON_CANCELLATION}}
  steps:
    - {delete: Foreground, dryRun: true, warned: stateful-delete}
    - {command: 1, want: stopped}
    - {delete: Foreground, fixes: stateful-delete, want: copy-left}
    - {<<: *small, create: "examples/application.yaml#0", job: {initialSavepointPath: "${latest}"}, want: kept}
recipe-restore-from-backup:
  about: With the path of its last checkpoint, a restored job keeps its state.
  recipe: Restore a fleet from backup
  base: examples/application.yaml
  with: *small
  steps:
    - {event: backup}
    - {delete: Background, want: copy-left}
    - {create: backup, command: 1, job: {initialSavepointPath: "${latest}"}, fixes: restored-job, want: kept}
