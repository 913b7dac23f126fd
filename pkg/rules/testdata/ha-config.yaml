- name: a type that Flink does not know
  base: application, session-cluster, blue-green
  change: {flinkConfiguration: {high-availability.type: k8s}}
  deny: flinkConfiguration[high-availability.type]
  fix: {flinkConfiguration: {high-availability.type: kubernetes}}

- name: false does not turn it off
  base: session-cluster
  change: {flinkConfiguration: {high-availability.type: null, high-availability: "false"}}
  deny: flinkConfiguration[high-availability]
  fix: {flinkConfiguration: {high-availability: none}}

- name: an empty type
  base: flink-2
  change: {flinkConfiguration: {high-availability.type: ""}}
  deny: flinkConfiguration[high-availability.type]

- name: an empty type, which Flink 1 drops as it loads its file
  change: {flinkConfiguration: {high-availability.type: ""}}
  warn: flinkConfiguration[high-availability.type]

- name: a type in capitals
  change: {flinkConfiguration: {high-availability.type: KUBERNETES}}

- name: the short name came with Flink 1.16
  base: session-cluster
  change: {flinkVersion: v1_15, flinkConfiguration: {high-availability.type: null, high-availability: kubernetes}}
  deny: flinkConfiguration[high-availability]
  says: KubernetesHaServicesFactory
  fix: {flinkConfiguration: {high-availability: org.apache.flink.kubernetes.highavailability.KubernetesHaServicesFactory}}

- name: a class name
  change: {flinkConfiguration: {high-availability.type: org.apache.flink.kubernetes.highavailability.KubernetesHaServicesFactory}}

- name: no storage dir, and no checkpoint dir to derive one from
  base: session-cluster
  change: {flinkConfiguration: {high-availability.storageDir: null}}
  deny: flinkConfiguration[high-availability.storageDir]
  fix: {flinkConfiguration: {high-availability.storageDir: "s3://flink-state/shop/ha"}}

- name: a blank storage dir
  change: {flinkConfiguration: {high-availability.storageDir: ""}}
  deny: flinkConfiguration[high-availability.storageDir]

- name: the defaults derive the storage dir
  base: application, blue-green
  change: {flinkConfiguration: {high-availability.storageDir: null}}

- name: they also do in the update that turns HA on
  old: {job: {upgradeMode: savepoint}, flinkConfiguration: {high-availability.type: null, high-availability.storageDir: null}}
  change: {flinkConfiguration: {high-availability.type: kubernetes}}

- name: an update drops the storage dir
  old: {}
  change: {flinkConfiguration: {high-availability.storageDir: null}}
  deny: flinkConfiguration[high-availability.storageDir]

- name: the storage dir in its oldest spelling
  base: session-cluster
  change: {flinkConfiguration: {high-availability.storageDir: null, recovery.zookeeper.storageDir: "s3://flink-state/shop/ha"}}

- name: a custom HA service may need none
  base: session-cluster
  change: {flinkConfiguration: {high-availability.type: com.example.EtcdHaFactory, high-availability.storageDir: null}}
  warn: flinkConfiguration[high-availability.storageDir]

- name: ZooKeeper without a quorum
  change: {flinkConfiguration: {high-availability.type: zookeeper}}
  deny: flinkConfiguration[high-availability.zookeeper.quorum]
  fix: {flinkConfiguration: {high-availability.zookeeper.quorum: "zookeeper:2181"}}

- name: EMR supplies the storage
  base: emr
  change: {flinkConfiguration: {high-availability.type: kubernetes}}

- name: a placeholder
  only: file
  change: {flinkConfiguration: {high-availability.type: "${HA}", high-availability.storageDir: null}}

- name: no storage dir, beside a checkpoint dir that only draws a warning
  change: {job: {upgradeMode: stateless}, flinkConfiguration: {execution.runtime-mode: BATCH, execution.checkpointing.dir: "s3://bucket", high-availability.storageDir: null}}
  deny: flinkConfiguration[high-availability.storageDir]

- name: no storage dir, and the rule about the checkpoint dir is ignored
  policy: {rules: {storage-uri: ignore}}
  change: {flinkConfiguration: {execution.checkpointing.dir: "s3://bucket", high-availability.storageDir: null}}
  deny: flinkConfiguration[high-availability.storageDir]

- name: a standalone application on Flink 2 is given --host
  base: flink-2
  operator: {version: 1.15.0}
  change: {mode: standalone}
  warn: mode
  says: first two arguments
  first: {operator: {version: 1.16.0}}

- name: standby JobManagers of a standalone application on Flink 2
  base: flink-2
  change: {mode: standalone, jobManager: {replicas: 2}}
  warn: mode
  says: one address

- name: a standalone session cluster on Flink 2
  base: session-cluster
  change: {mode: standalone, flinkVersion: v2_1}

- name: a standalone application on Flink 1
  change: {mode: standalone}

- name: one of Flink's examples, which ignores --host
  base: stock
  change: {mode: standalone, flinkVersion: v2_1}
