- name: the same name and HA dir as a job in another namespace
  with: [&twin {base: application, metadata: &staging {namespace: staging}, flinkConfiguration: &dir {high-availability.storageDir: "s3://flink-state/ha"}}]
  change: &same {flinkConfiguration: *dir}
  deny: flinkConfiguration[high-availability.storageDir]
  fix: {flinkConfiguration: {high-availability.storageDir: "s3://flink-state/ha/shop"}}

- name: the same directory, spelled another way
  with: [*twin]
  change: {flinkConfiguration: {high-availability.storageDir: "s3a://flink-state/ha/"}}
  deny: flinkConfiguration[high-availability.storageDir]

- name: two session clusters
  base: session-cluster
  with: [{<<: *same, base: session-cluster, metadata: *staging}]
  change: *same
  deny: flinkConfiguration[high-availability.storageDir]

- name: two blue/green deployments
  base: blue-green
  with: [{<<: *same, base: blue-green, metadata: *staging}]
  change: *same
  deny: flinkConfiguration[high-availability.storageDir]

- name: a blue/green deployment and its own child
  base: blue-green
  old: {}
  change: {image: "registry.example.com/orders:1.4.3"}

- name: a directory from the operator's defaults
  operator: {flink-conf.yaml: "high-availability.storageDir: s3://flink-state/ha"}
  with: [{base: application, metadata: *staging, flinkConfiguration: {high-availability.storageDir: null}}]
  change: {flinkConfiguration: {high-availability.storageDir: null}}
  deny: flinkConfiguration[high-availability.storageDir]
  fix: {flinkConfiguration: {high-availability.storageDir: "s3://flink-state/ha/shop"}}

- name: another name under the same root
  with: [*twin]
  change: {<<: *same, metadata: {name: payments}}

- name: the derived HA dir has the namespace in it
  with: [{base: application, metadata: *staging, flinkConfiguration: {high-availability.storageDir: "s3://flink-state/shop/checkpoints/ha/staging"}}]
  change: {flinkConfiguration: {high-availability.storageDir: null}}

- name: a bucket of the same name in another store
  with: [*twin]
  change: {flinkConfiguration: {high-availability.storageDir: "s3://flink-state/ha", s3.endpoint: "https://minio.example.com"}}

- name: a suspended twin
  with: [{<<: *twin, status: suspended}]
  change: *same
  warn: flinkConfiguration[high-availability.storageDir]

- name: a terminating twin
  with: [{<<: *twin, status: terminating}]
  change: *same
  warn: flinkConfiguration[high-availability.storageDir]

- name: twins that are both running can still be updated
  with: [*twin]
  old: *same
  change: {restartNonce: 1}
  warn: flinkConfiguration[high-availability.storageDir]

- name: the same name and ZooKeeper root
  with: [{base: application, metadata: *staging, flinkConfiguration: {high-availability.type: zookeeper, high-availability.zookeeper.quorum: "zk.flink-state.example:2181", high-availability.storageDir: "s3://flink-state/staging/ha"}}]
  change: {flinkConfiguration: {high-availability.type: zookeeper, high-availability.zookeeper.quorum: "zk.flink-state.example:2181"}}
  deny: flinkConfiguration[high-availability.zookeeper.path.root]
  fix: {flinkConfiguration: {high-availability.zookeeper.path.root: /flink/shop}}

- name: the same job id and checkpoint dir
  base: application, session-job
  with: [{base: session-cluster}, {base: application, metadata: {name: payments}, flinkConfiguration: &id {$internal.pipeline.job-id: ffffffffc18b8b7d0000000000000001}}]
  change: {flinkConfiguration: *id}
  deny: flinkConfiguration[$internal.pipeline.job-id]
  fix: {flinkConfiguration: {$internal.pipeline.job-id: null}}

- name: the same job id under another checkpoint dir
  with: [{base: application, metadata: {name: payments}, flinkConfiguration: *id}]
  change: {flinkConfiguration: {<<: *id, execution.checkpointing.dir: "s3://flink-state/shop/orders"}}

- name: a lenient override does not open another namespace's directory
  policy: {overrides: [{namespaces: [shop], profile: minimal, mode: warn, rules: {shared-state: ignore}}]}
  with: [*twin]
  change: *same
  deny: flinkConfiguration[high-availability.storageDir]

- name: both namespaces are lenient
  policy: {overrides: [{namespaces: [shop, staging], profile: minimal}]}
  with: [*twin]
  change: *same
  warn: flinkConfiguration[high-availability.storageDir]

- name: two jobs in one checkpoint dir without folders of their own
  base: application, session-job
  with:
    - {base: session-cluster, flinkConfiguration: {high-availability.storageDir: "s3://flink-state/shop/session"}}
    - {base: application, metadata: {name: refunds}, <<: &flat {flinkConfiguration: {execution.checkpointing.create-subdir: "false"}}}
  change: *flat
  deny: flinkConfiguration[execution.checkpointing.dir]
  fix: {flinkConfiguration: {execution.checkpointing.dir: "s3://flink-state/shop/orders"}}

- name: only one of them has no folder
  with: [{base: application, metadata: {name: refunds}}]
  change: *flat

- name: a cluster puts its job into the directory of an application
  base: host-cluster
  only: cluster
  with:
    - {base: inheriting-job}
    - {base: application, metadata: {name: refunds}, <<: *flat}
  old: {}
  change: *flat
  deny: flinkConfiguration[execution.checkpointing.dir]

- name: a canary holds no state
  with: [{base: application, status: none, metadata: {namespace: staging, labels: {flink.apache.org/canary: "true"}}}]

- name: an owner does not make two jobs one
  with: [{base: blue-green, metadata: {name: refunds}, <<: *flat}]
  change:
    <<: *flat
    metadata: {ownerReferences: [{apiVersion: flink.apache.org/v1beta1, kind: FlinkBlueGreenDeployment, name: refunds, uid: any}]}
  deny: flinkConfiguration[execution.checkpointing.dir]

- name: a rollback to a place that another namespace has now
  with: [{base: application, metadata: {namespace: staging}}]
  old:
    status: crash-looping
    flinkConfiguration: {high-availability.storageDir: "s3://flink-state/shop/ha2"}
    stable: &back {flinkConfiguration: {high-availability.storageDir: "s3://flink-state/shop/ha"}}
  change: *back
  deny: flinkConfiguration[high-availability.storageDir]

- name: a cluster puts two of its own jobs into one directory
  base: host-cluster
  only: cluster
  with: [{base: inheriting-job}, {base: inheriting-job, metadata: {name: refunds}}]
  old: {}
  change: *flat
  deny: flinkConfiguration[execution.checkpointing.create-subdir]
