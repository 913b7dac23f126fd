- name: a negative factor
  base: application, session-job, blue-green
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.scale-down.max-factor: "-0.5"}}
  deny: flinkConfiguration[job.autoscaler.scale-down.max-factor]
  fix: {flinkConfiguration: {job.autoscaler.scale-down.max-factor: "0"}}

- name: the same factor with the autoscaler off
  change: {flinkConfiguration: {job.autoscaler.scale-down.max-factor: "-0.5"}}

- name: the autoscaler turned on by the session cluster
  base: session-job
  with: [{base: session-cluster, flinkConfiguration: {job.autoscaler.enabled: "true"}}]
  change: {flinkConfiguration: {job.autoscaler.scale-up.max-factor: "-1", job.autoscaler.target.utilization.boundary: "-0.1"}}
  deny: flinkConfiguration[job.autoscaler.scale-up.max-factor], flinkConfiguration[job.autoscaler.target.utilization.boundary]

- name: a target in percent, in its old spelling
  operator: {version: "1.15"}
  change: &percent {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.target.utilization: "70"}}
  deny: flinkConfiguration[job.autoscaler.target.utilization]
  fix: {flinkConfiguration: {job.autoscaler.target.utilization: "1"}}

- name: the same target while the operator's version is unknown
  change: *percent
  warn: flinkConfiguration[job.autoscaler.target.utilization]

- name: the same target on operator 1.10
  base: flink-1.19
  operator: {version: "1.10"}
  change: *percent

- name: a negative target is refused by every version
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.utilization.target: "-0.1"}}
  deny: flinkConfiguration[job.autoscaler.utilization.target]

- name: bounds on the wrong side of the target
  operator: {version: "1.15"}
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.utilization.min: "0.8", job.autoscaler.utilization.max: "0.6"}}
  deny: flinkConfiguration[job.autoscaler.utilization.min], flinkConfiguration[job.autoscaler.utilization.max]
  fix: {flinkConfiguration: {job.autoscaler.utilization.min: "0.7", job.autoscaler.utilization.max: "0.7"}}

- name: bounds outside 0 to 1
  operator: {version: "1.15"}
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.utilization.min: "-0.1", job.autoscaler.utilization.max: "1.1"}}
  deny: flinkConfiguration[job.autoscaler.utilization.min], flinkConfiguration[job.autoscaler.utilization.max]
  fix: {flinkConfiguration: {job.autoscaler.utilization.min: "0", job.autoscaler.utilization.max: "1"}}

- name: a coefficient that is too small
  operator: {version: "1.15"}
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.observed-scalability.coefficient-min: "0.001"}}
  deny: flinkConfiguration[job.autoscaler.observed-scalability.coefficient-min]
  fix: {flinkConfiguration: {job.autoscaler.observed-scalability.coefficient-min: "0.01"}}

- name: a daily range that ends before it starts
  base: application, session-job
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.excluded.periods: "09:00-11:00;22:00-06:00"}}
  deny: flinkConfiguration[job.autoscaler.excluded.periods]
  fix: {flinkConfiguration: {job.autoscaler.excluded.periods: "09:00-11:00;22:00:00-23:59:59;00:00-06:00"}}

- name: a Unix cron expression
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.excluded.periods: "* 9-11 * * *"}}
  deny: flinkConfiguration[job.autoscaler.excluded.periods]
  fix: {flinkConfiguration: {job.autoscaler.excluded.periods: "* * 9-11 * * ?"}}

- name: a range on weekdays
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.excluded.periods: "09:30:00-10:30:00 && * * * ? * MON-FRI"}}

- name: a metrics window shorter than the reconcile interval
  base: application, session-job
  operator: {version: "1.16"}
  change: &window {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.metrics.window: 30s}}
  deny: flinkConfiguration[job.autoscaler.metrics.window]
  fix: {flinkConfiguration: {job.autoscaler.metrics.window: 1min}}

- name: the same window with a shorter reconcile interval
  operator: {version: "1.16", flink-conf.yaml: "kubernetes.operator.reconcile.interval: 15 s"}
  change: *window

- name: the same window while the operator's version is unknown
  change: *window
  warn: flinkConfiguration[job.autoscaler.metrics.window]

- name: the same window on operator 1.15
  operator: {version: "1.15"}
  change: *window

- name: a threshold that operator 1.16 checks
  operator: {version: 1.16.0}
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.memory.heap-usage.threshold: "90"}}
  deny: flinkConfiguration[job.autoscaler.memory.heap-usage.threshold]
  fix: {flinkConfiguration: {job.autoscaler.memory.heap-usage.threshold: "0.9"}}

- name: the same threshold under operator 1.15
  operator: {version: 1.15.0}
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.memory.heap-usage.threshold: "90"}}

- name: the overhead of memory tuning that is off
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.memory.tuning.overhead: "2"}}

- name: the overhead of memory tuning that is on
  operator: {version: 1.16.0}
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.memory.tuning.enabled: "true", job.autoscaler.memory.tuning.overhead: "2"}}
  deny: flinkConfiguration[job.autoscaler.memory.tuning.overhead]

- name: a check that the operator may make, on a job that would then restart empty
  base: application, session-job
  old: {status: first-deployment}
  change: &doubtful {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.utilization.max: "0.5"}}
  deny: flinkConfiguration[job.autoscaler.utilization.max]
  says: restarts this job empty
  fix: {flinkConfiguration: {job.autoscaler.utilization.max: "0.8"}}

- name: the same on a job that has been upgraded with its state
  old: {}
  change: *doubtful
  warn: flinkConfiguration[job.autoscaler.utilization.max]

- name: the same on a suspended job
  old: {status: suspended, job: {upgradeMode: savepoint}}
  change: *doubtful
  warn: flinkConfiguration[job.autoscaler.utilization.max]

- name: a job that runs with such a value is suspended
  old: {status: first-deployment, <<: *doubtful}
  change: {job: {state: suspended}}
  warn: flinkConfiguration[job.autoscaler.utilization.max]
