- name: a Kubernetes quantity where Flink reads a size
  base: application, session-cluster, blue-green
  change: {flinkConfiguration: {taskmanager.memory.managed.size: 1Gi}}
  deny: flinkConfiguration[taskmanager.memory.managed.size]
  says: 1g
  fix: {flinkConfiguration: {taskmanager.memory.managed.size: 1g}}

- name: a size with a fraction
  change: {flinkConfiguration: {taskmanager.memory.managed.size: 1.5g}}
  deny: flinkConfiguration[taskmanager.memory.managed.size]
  says: 1536m
  fix: {flinkConfiguration: {taskmanager.memory.managed.size: 1536m}}

- name: a size that resource.memory overwrites
  change: {flinkConfiguration: {taskmanager.memory.process.size: 4Gi}}
  warn: flinkConfiguration[taskmanager.memory.process.size]

- name: a fraction that is never read, as the size is set
  change: {flinkConfiguration: {taskmanager.memory.managed.size: 1g, taskmanager.memory.managed.fraction: 40%}}
  warn: flinkConfiguration[taskmanager.memory.managed.fraction]

- name: a duration in two units
  base: application, session-job, blue-green
  change: {flinkConfiguration: {execution.checkpointing.interval: 1h30m}}
  deny: flinkConfiguration[execution.checkpointing.interval]
  fix: {flinkConfiguration: {execution.checkpointing.interval: 90min}}

- name: an ISO duration on Flink 1
  change: {flinkConfiguration: {execution.checkpointing.interval: PT1M}}
  deny: flinkConfiguration[execution.checkpointing.interval]

- name: an ISO duration on Flink 2
  base: flink-2
  change: {flinkConfiguration: {execution.checkpointing.interval: PT1M}}

- name: a duration for a key that is still a number in Flink 1.19
  base: flink-1.19
  change: {flinkConfiguration: {heartbeat.timeout: 2min}}
  deny: flinkConfiguration[heartbeat.timeout]
  fix: {flinkConfiguration: {heartbeat.timeout: "120000"}}

- name: the same duration in Flink 1.20
  change: {flinkConfiguration: {heartbeat.timeout: 2min}}

- name: a choice spelled with a dash
  change: {flinkConfiguration: {execution.checkpointing.mode: exactly-once}}
  deny: flinkConfiguration[execution.checkpointing.mode]
  fix: {flinkConfiguration: {execution.checkpointing.mode: exactly_once}}

- name: a whole number with a point
  change: {flinkConfiguration: {pipeline.max-parallelism: "128.0"}}
  deny: flinkConfiguration[pipeline.max-parallelism]
  fix: {flinkConfiguration: {pipeline.max-parallelism: "128"}}

- name: unquoted numbers and booleans
  change: {flinkConfiguration: {pipeline.max-parallelism: 128, execution.checkpointing.incremental: true}}

- name: padding, which loading the file may trim
  change: {flinkConfiguration: {taskmanager.numberOfTaskSlots: " 2 "}}
  warn: flinkConfiguration[taskmanager.numberOfTaskSlots]

- name: a boolean that the operator's own check throws on
  change: {flinkConfiguration: {kubernetes.operator.deployment.rollback.enabled: "yes"}}
  deny: flinkConfiguration[kubernetes.operator.deployment.rollback.enabled]
  fix: {flinkConfiguration: {kubernetes.operator.deployment.rollback.enabled: "true"}}

- name: an autoscaler number that cannot be read
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.scale-up.max-factor: double}}
  deny: flinkConfiguration[job.autoscaler.scale-up.max-factor]

- name: the same number with the autoscaler off
  change: {flinkConfiguration: {job.autoscaler.scale-up.max-factor: double}}
  warn: flinkConfiguration[job.autoscaler.scale-up.max-factor]

- name: a key of the restart strategy in use
  change: {flinkConfiguration: {restart-strategy.type: fixed-delay, restart-strategy.fixed-delay.delay: 10mins}}
  deny: flinkConfiguration[restart-strategy.fixed-delay.delay]

- name: a key of another restart strategy
  change: {flinkConfiguration: {restart-strategy.fixed-delay.delay: 10mins}}
  warn: flinkConfiguration[restart-strategy.fixed-delay.delay]

- name: no slots
  base: application, session-cluster, blue-green
  change: {flinkConfiguration: {taskmanager.numberOfTaskSlots: "0"}}
  deny: flinkConfiguration[taskmanager.numberOfTaskSlots]
  fix: {flinkConfiguration: {taskmanager.numberOfTaskSlots: "1"}}

- name: an interval without a unit is in milliseconds
  change: {flinkConfiguration: {execution.checkpointing.interval: "5"}}
  deny: flinkConfiguration[execution.checkpointing.interval]
  fix: {flinkConfiguration: {execution.checkpointing.interval: 10ms}}

- name: a timeout of zero
  change: {flinkConfiguration: {execution.checkpointing.timeout: "0"}}
  deny: flinkConfiguration[execution.checkpointing.timeout]
  fix: {flinkConfiguration: {execution.checkpointing.timeout: null}}

- name: a pull policy in lower case
  base: application, session-cluster, blue-green
  change: {imagePullPolicy: always}
  deny: imagePullPolicy
  fix: {imagePullPolicy: Always}

- name: a Flink newer than the tables may read more
  only: file
  change: {flinkVersion: v2_9, flinkConfiguration: {execution.checkpointing.interval: 1h30m}}
  warn: flinkConfiguration[execution.checkpointing.interval]

- name: a plugin's key
  change: {flinkConfiguration: {s3.upload.min.part.size: 5Mi}}

- name: placeholders
  only: file
  change: {imagePullPolicy: <policy>, flinkConfiguration: {execution.checkpointing.interval: "${INTERVAL}"}}

- name: in a cluster a placeholder is what Flink gets
  only: cluster
  change: {flinkConfiguration: {execution.checkpointing.interval: "${INTERVAL}"}}
  deny: flinkConfiguration[execution.checkpointing.interval]

- name: a credential within a value that cannot be read
  change: {flinkConfiguration: {pipeline.global-job-parameters: db.password=hunter2}}
  warn: flinkConfiguration[pipeline.global-job-parameters]

- name: a class path without a scheme
  change: {flinkConfiguration: {pipeline.classpaths: /opt/flink/lib/driver.jar}}
  deny: flinkConfiguration[pipeline.classpaths]
  says: file:///opt/flink/lib/driver.jar
  fix: {flinkConfiguration: {pipeline.classpaths: "file:///opt/a.jar;file:///opt/flink/lib/driver.jar"}}

- name: a class path in a bucket
  change: {flinkConfiguration: {pipeline.classpaths: "file:///opt/a.jar;s3://jars/driver.jar"}}
  deny: flinkConfiguration[pipeline.classpaths]

- name: a session job's class path, which Flink may pass over
  base: session-job
  change: {flinkConfiguration: {pipeline.classpaths: /opt/flink/lib/driver.jar}}
  warn: flinkConfiguration[pipeline.classpaths]

- name: a class path that the operator overwrites
  change: {mode: standalone, flinkConfiguration: {pipeline.classpaths: /opt/flink/lib/driver.jar}}

- name: a cached file without a name
  change: {flinkConfiguration: {pipeline.cached-files: /opt/rates.csv}}
  deny: flinkConfiguration[pipeline.cached-files]
  fix: {flinkConfiguration: {pipeline.cached-files: "name:rates,path:'file:///opt/rates.csv'"}}

- name: an override that is no number
  change: {flinkConfiguration: {pipeline.jobvertex-parallelism-overrides: "bc764cd8ddf7a0cff126f51c16239658:two"}}
  deny: flinkConfiguration[pipeline.jobvertex-parallelism-overrides]

- name: the same for what cannot be a vertex, which Flink never parses
  change: {flinkConfiguration: {pipeline.jobvertex-parallelism-overrides: "source:two"}}
  warn: flinkConfiguration[pipeline.jobvertex-parallelism-overrides]

- name: JVM options that replace the flags for Java 17
  base: flink-1.19
  change: {flinkVersion: v1_18, flinkConfiguration: {env.java.opts.all: -Duser.timezone=UTC}}
  warn: flinkConfiguration[env.java.opts.all]
  says: env.java.opts.taskmanager
  fix: {flinkConfiguration: {env.java.opts.all: null, env.java.opts.taskmanager: -Duser.timezone=UTC}}

- name: the same on Java 11
  base: flink-1.19
  change: {flinkVersion: v1_18, image: "registry.example.com/orders:1.4-java11", flinkConfiguration: {env.java.opts.all: -Duser.timezone=UTC}}

- name: JVM options that add to the flags, from Flink 1.19
  change: {flinkConfiguration: {env.java.opts.all: -Duser.timezone=UTC}}

- name: default JVM options that replace them
  change: {flinkConfiguration: {env.java.default-opts.all: -Duser.timezone=UTC}}
  warn: flinkConfiguration[env.java.default-opts.all]
  fix: {flinkConfiguration: {env.java.default-opts.all: "-Duser.timezone=UTC --add-opens=java.base/java.util=ALL-UNNAMED"}}

- name: a comment in a number that the operator reads from the spec
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.scale-down.max-factor: "0.5 # gently"}}
  deny: flinkConfiguration[job.autoscaler.scale-down.max-factor]

- name: a number that some operators refuse, for a job that would then restart empty
  old: {status: first-deployment}
  change: {flinkConfiguration: {job.autoscaler.enabled: "true", job.autoscaler.utilization.max: 90%}}
  deny: flinkConfiguration[job.autoscaler.utilization.max]
