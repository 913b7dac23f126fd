- name: a session job's jar in an object store
  base: session-job
  operator: {version: "1.15"}
  change: &s3 {job: {jarURI: "s3://jobs/orders.jar"}}
  deny: job.jarURI
  says: kubernetes.operator.user.artifacts.allowed-schemes
  first: {operator: {version: "1.15", flink-conf.yaml: "kubernetes.operator.user.artifacts.allowed-schemes: https;S3"}}

- name: the same jar while the operator's version is unknown
  base: session-job
  change: *s3
  warn: job.jarURI

- name: the same jar on operator 1.14
  base: session-job
  operator: {version: "1.14"}
  change: *s3

- name: a job cannot allow a scheme for itself
  base: session-job
  operator: {version: "1.15"}
  change: {<<: *s3, flinkConfiguration: {kubernetes.operator.user.artifacts.allowed-schemes: s3}}
  deny: job.jarURI

- name: an application's jar is not the operator's to fetch
  base: application, blue-green
  operator: {version: "1.15"}
  change: *s3

- name: no scheme
  base: session-job
  operator: {version: "1.15"}
  change: {job: {jarURI: /opt/orders.jar}}
  deny: job.jarURI
  fix: {job: {jarURI: "HTTPS://repo.example.com/orders.jar"}}

- name: a space, and a password
  base: application, session-job, blue-green
  change: {job: {jarURI: "https://ci:hunter2@repo.example.com/orders v2.jar"}}
  deny: job.jarURI
  fix: {job: {jarURI: "https://repo.example.com/orders%20v2.jar"}}

- name: a private address
  base: session-job
  operator: {version: "1.15"}
  change: {job: {jarURI: "https://ci:hunter2@10.0.0.5:8443/orders.jar"}}
  deny: job.jarURI
  first: {operator: {version: "1.15", flink-conf.yaml: "kubernetes.operator.user.artifacts.disallow-restricted-hosts: false"}}

- name: localhost
  base: session-job
  operator: {version: "1.15"}
  change: {job: {jarURI: "https://localhost/orders.jar"}}
  deny: job.jarURI

- name: no host
  base: session-job
  operator: {version: "1.15"}
  change: {job: {jarURI: "https:///orders.jar"}}
  deny: job.jarURI
  fix: {job: {jarURI: "https://repo.example.com/orders.jar"}}

- name: a Service, whose address is not looked up
  base: session-job
  operator: {version: "1.15"}
  change: {job: {jarURI: "https://nexus.tools.svc/orders.jar"}}
  warn: job.jarURI

- name: a placeholder
  base: session-job
  only: file
  operator: {version: "1.15"}
  change: {job: {jarURI: "${JAR}"}}

- name: a native application without a jar
  base: application, blue-green
  change: {job: {jarURI: null, entryClass: com.example.Orders}}
  deny: job.jarURI
  fix: {job: {jarURI: "local:///opt/flink/job/orders.jar"}}

- name: a standalone application needs none
  change: {mode: standalone, job: {jarURI: null, entryClass: com.example.Orders}}

- name: a Python job needs none
  change: {job: {jarURI: null, args: [-py, /opt/flink/job/orders.py]}}

- name: pipeline.jars names it
  change: {job: {jarURI: null}, flinkConfiguration: {pipeline.jars: "local:///opt/flink/job/orders.jar"}}

- name: an empty jarURI
  change: {job: {jarURI: ""}}
  deny: job.jarURI

- name: a directory
  change: {job: {jarURI: "local:///opt/flink/job/"}}
  deny: job.jarURI

- name: two slashes
  change: {job: {jarURI: "local://opt/flink/job/orders.jar"}}
  warn: job.jarURI

- name: plain http
  change: {job: {jarURI: "http://repo.example.com/orders.jar"}}
  deny: job.jarURI
  fix: {flinkConfiguration: {user.artifacts.raw-http-enabled: "true"}}

- name: another artifact over plain http
  change: {flinkConfiguration: {user.artifacts.artifact-list: "https://repo.example.com/a.jar;http://repo.example.com/b.jar"}}
  deny: flinkConfiguration[user.artifacts.artifact-list]

- name: a remote jar before Flink 1.19
  change:
    flinkVersion: v1_18
    job: &remote {jarURI: "s3://jars/orders.jar"}
    flinkConfiguration: {state.checkpoints.dir: "s3://flink-state/shop/checkpoints", state.savepoints.dir: "s3://flink-state/shop/savepoints", execution.checkpointing.dir: null, execution.checkpointing.savepoint-dir: null}
  deny: job.jarURI

- name: a remote jar from Flink 1.19
  change: {job: *remote}

- name: a standalone application's jar in an object store
  change: {mode: standalone, job: *remote}
  deny: job.jarURI

- name: a session job's jar on a disk
  base: session-job
  operator: {version: 1.15.0}
  change: {job: {jarURI: "file:///opt/flink/usrlib/orders.jar"}}
  deny: job.jarURI
  says: its own disk
  fix: {job: {jarURI: null}}

- name: a session job's jar in the image, which no operator can read
  base: session-job
  operator: {version: 1.12.0}
  change: {job: {jarURI: "local:///opt/flink/usrlib/orders.jar"}}
  deny: job.jarURI

- name: a Service that the operator may refuse, for a job that would then restart empty
  base: session-job
  operator: {version: 1.15.0}
  old: {status: first-deployment}
  change: {job: {jarURI: "https://repo.tools.svc/orders.jar"}}
  deny: job.jarURI
  says: first suspend the job

- name: another jar from the store that the job runs from
  base: session-job
  old: {status: first-deployment, job: {jarURI: "s3://jars/orders-1.jar"}}
  change: {job: {jarURI: "s3://jars/orders-2.jar"}}
  warn: job.jarURI
