- name: a near miss of a known key
  base: application, session-job, blue-green
  change: {flinkConfiguration: {execution.checkpointing.timout: 5min}}
  warn: flinkConfiguration[execution.checkpointing.timout]
  says: execution.checkpointing.timeout
  fix: {flinkConfiguration: {execution.checkpointing.timout: null, execution.checkpointing.timeout: 5min}}

- name: the wrong case, which even the strict profile only warns of
  policy: {profile: strict}
  change: {flinkConfiguration: {taskmanager.numberOfTaskSlots: null, taskmanager.numberoftaskslots: "2"}}
  warn: flinkConfiguration[taskmanager.numberoftaskslots]

- name: a near miss of an operator's key
  change: {flinkConfiguration: {job.autoscaler.enable: "true"}}
  warn: flinkConfiguration[job.autoscaler.enable]

- name: a key that came with a later version
  base: flink-1.19
  change: {flinkConfiguration: {execution.checkpointing.num-retained: "3"}}
  warn: flinkConfiguration[execution.checkpointing.num-retained]
  fix: {flinkConfiguration: {execution.checkpointing.num-retained: null, state.checkpoints.num-retained: "3"}}

- name: a later spelling beside the one that is read
  base: flink-1.19
  change: {flinkConfiguration: {execution.checkpointing.incremental: "true"}}
  note: flinkConfiguration[execution.checkpointing.incremental]

- name: a key that Flink 2 dropped
  base: flink-2
  change: {flinkConfiguration: {taskmanager.network.numberOfBuffers: "4096"}}
  warn: flinkConfiguration[taskmanager.network.numberOfBuffers]
  fix: {flinkConfiguration: {taskmanager.network.numberOfBuffers: null}}

- name: two spellings with different values
  change: {flinkConfiguration: {state.checkpoints.dir: "s3://flink-state/shop/old"}}
  warn: flinkConfiguration[state.checkpoints.dir]
  fix: {flinkConfiguration: {state.checkpoints.dir: null}}

- name: two spellings with one value
  change: {flinkConfiguration: {state.backend: rocksdb}}

- name: an old spelling loses to the operator's default
  operator: {flink-conf.yaml: "execution.checkpointing.num-retained: 1"}
  change: {flinkConfiguration: {state.checkpoints.num-retained: "3"}}
  warn: flinkConfiguration[state.checkpoints.num-retained]
  fix: {flinkConfiguration: {state.checkpoints.num-retained: null, execution.checkpointing.num-retained: "3"}}

- name: keys of plugins, vendors and the job itself
  base: application, ibm
  change: {flinkConfiguration: {s3.path.style.access: "true", metrics.reporter.prom.port: "9249", orders.topic: in}}

- name: an ignored checkpoint dir is another rule's
  base: flink-1.19
  change: {flinkConfiguration: {state.checkpoints.dir: null, execution.checkpointing.dir: "s3://flink-state/shop/checkpoints"}}
  also: ignored-state-key

- name: so is an ignored restore path, whose old spelling would not work either
  base: flink-1.19
  change: {flinkConfiguration: {execution.state-recovery.path: "s3://flink-state/shop/savepoints/savepoint-1"}}

- name: the spelling that wins holds a credential
  change: {flinkConfiguration: {env.java.opts: -Xss1m, env.java.opts.all: -Djavax.net.ssl.trustStorePassword=hunter2}}
  warn: flinkConfiguration[env.java.opts]

- name: checkpoint for checkpointing
  change: {flinkConfiguration: {execution.checkpoint.interval: 1min}}
  warn: flinkConfiguration[execution.checkpoint.interval]
  says: execution.checkpointing.interval

- name: a made-up key in one of Flink's families
  change: {flinkConfiguration: {restart-strategy.exponential-delay.multiplier: "2.0", env.taskmanager.tmp.dirs: /data/tmp}}
  warn: flinkConfiguration[restart-strategy.exponential-delay.multiplier], flinkConfiguration[env.taskmanager.tmp.dirs]
  says: backoff-multiplier

- name: an entry of a map, and keys of plugins and jobs
  change: {flinkConfiguration: {kubernetes.taskmanager.labels.team: shop, s3.path.style.access: "true", table.exec.hive.fallback-mapred-reader: "true", orders.topic: a}}

- name: a reporter that is named by its class
  change: {flinkConfiguration: {metrics.reporter.stsd.class: org.apache.flink.metrics.statsd.StatsDReporter}}
  warn: flinkConfiguration[metrics.reporter.stsd.class]
  fix: {flinkConfiguration: {metrics.reporter.stsd.class: null, metrics.reporter.stsd.factory.class: org.apache.flink.metrics.statsd.StatsDReporterFactory}}

- name: a key that stood for two
  base: flink-2
  change: {flinkConfiguration: {security.ssl.enabled: "true"}}
  warn: flinkConfiguration[security.ssl.enabled]
  says: security.ssl.internal.enabled and security.ssl.rest.enabled

- name: keys of operator 1.16, and keys that are newer still
  policy: {profile: strict}
  change:
    flinkConfiguration:
      job.autoscaler.scaling.parallelism-alignment.mode: mine
      job.autoscaler.scaling.parallelism-alignment.mode.mine.class: org.example.Alignment
      job.autoscaler.scaling.custom-executors: guard
      job.autoscaler.scaling.custom-executor.guard.class: org.example.Guard
      job.autoscaler.metrics.custom-evaluators: lag
      job.autoscaler.metrics.custom-evaluator.lag.class: org.example.Lag
      job.autoscaler.not-yet-invented: "true"
      kubernetes.operator.not-yet-invented: "true"
