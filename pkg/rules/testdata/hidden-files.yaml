- name: a standalone application's jar in usrlib
  change: {mode: standalone, job: {jarURI: "local:///opt/flink/usrlib/orders.jar"}}
  deny: job.jarURI
  fix: {job: {jarURI: null, entryClass: com.example.Orders}}

- name: a standalone application's jar elsewhere
  change: {mode: standalone, job: {jarURI: "local:///opt/flink/job/orders.jar"}}

- name: an init container fills the operator's volume
  change:
    mode: standalone
    job: &usrlib {jarURI: "local:///opt/flink/usrlib/orders.jar"}
    jobManager: {podTemplate: {spec: {initContainers: [{name: fetch, image: "curl:8", volumeMounts: [{name: user-lib-dir, mountPath: /jars}]}]}}}

- name: an entry script of one's own may fetch the jar
  change: {mode: standalone, job: *usrlib, flinkConfiguration: {kubernetes.entry.path: /fetch-and-start.sh}}

- name: an empty volume over the jar
  base: application, blue-green
  change:
    job: *usrlib
    podTemplate: {spec: {volumes: &empty [{name: files, emptyDir: {}}], containers: &overJar [{name: flink-main-container, volumeMounts: [{name: files, mountPath: /opt/flink/usrlib/}]}]}}
  deny: podTemplate.spec.containers[0].volumeMounts[0]
  fix: {podTemplate: {spec: {initContainers: [{name: fetch, image: "curl:8", volumeMounts: [{name: files, mountPath: /jars}]}]}}}

- name: a webhook may inject what fills it
  change: {job: *usrlib, podTemplate: {metadata: {annotations: {example.com/inject: jars}}, spec: {volumes: *empty, containers: *overJar}}}
  warn: podTemplate.spec.containers[0].volumeMounts[0]

- name: a claim may hold the jar
  change: {job: *usrlib, podTemplate: {spec: {volumes: [{name: files, persistentVolumeClaim: {claimName: jars}}], containers: *overJar}}}

- name: a ConfigMap over the jar, which it may hold if that is small
  change: {job: *usrlib, podTemplate: {spec: {volumes: &configMap [{name: files, configMap: {name: files}}], containers: *overJar}}}
  warn: podTemplate.spec.containers[0].volumeMounts[0]

- name: a jar where Flink mounts its artifacts
  operator: {version: 1.15.0}
  change: {job: &artifacts {jarURI: "local:///opt/flink/artifacts/orders.jar"}}
  deny: job.jarURI

- name: the same with an operator of unknown version
  change: {job: *artifacts}
  warn: job.jarURI

- name: a ConfigMap over Flink's libraries
  base: application, session-cluster
  change: {taskManager: {podTemplate: {spec: {volumes: *configMap, containers: [{name: flink-main-container, volumeMounts: [{name: files, mountPath: /opt/flink/lib}]}]}}}}
  deny: taskManager.podTemplate.spec.containers[0].volumeMounts[0]
  fix: {taskManager: {podTemplate: {spec: {containers: [{name: flink-main-container, volumeMounts: [{name: files, mountPath: /opt/flink/lib/udf.jar, subPath: udf.jar}]}]}}}}

- name: an empty volume over Flink's scripts
  change: {podTemplate: {spec: {volumes: *empty, containers: [{name: flink-main-container, volumeMounts: [{name: files, mountPath: /opt/flink/bin}]}]}}}
  deny: podTemplate.spec.containers[0].volumeMounts[0]

- name: volumes beside Flink's files
  change: {podTemplate: {spec: {volumes: *empty, containers: [{name: flink-main-container, volumeMounts: [{name: files, mountPath: /opt/flink/log}, {name: files, mountPath: /opt/flink/li}]}]}}}

- name: an init container puts one jar on a volume over Flink's libraries
  change:
    podTemplate:
      spec:
        volumes: *empty
        containers: &overLib [{name: flink-main-container, volumeMounts: [{name: files, mountPath: /opt/flink/lib}]}]
        initContainers: [{name: driver, image: "curl:8", command: [sh, -c, "curl -o /extra/driver.jar https://jars.example.com/driver.jar"], volumeMounts: &extra [{name: files, mountPath: /extra}]}]
  deny: podTemplate.spec.containers[0].volumeMounts[0]
  fix: {podTemplate: {spec: {containers: [{name: flink-main-container, volumeMounts: [{name: files, mountPath: /opt/flink/lib/driver.jar, subPath: driver.jar}]}]}}}

- name: it copies one jar out of the job's own image
  change: {podTemplate: {spec: {volumes: *empty, containers: *overLib, initContainers: [{name: i, image: &own "registry.example.com/orders:1.4.2", command: [cp, /opt/flink/opt/cep.jar, /extra], volumeMounts: *extra}]}}}
  deny: podTemplate.spec.containers[0].volumeMounts[0]

- name: it copies a folder of an image that is not Flink's
  change: {podTemplate: {spec: {volumes: *empty, containers: *overLib, initContainers: [{name: i, image: "drivers:1", command: [cp, -r, /jars/., /extra], volumeMounts: *extra}]}}}
  warn: podTemplate.spec.containers[0].volumeMounts[0]

- name: another copies Flink's libraries first
  change:
    podTemplate:
      spec:
        volumes: *empty
        containers: *overLib
        initContainers:
          - {name: flink, image: *own, command: [sh, -c, "cp /opt/flink/lib/*.jar /extra"], volumeMounts: *extra}
          - {name: driver, image: "curl:8", command: [curl, -o, /extra/driver.jar, "https://jars.example.com/driver.jar"], volumeMounts: *extra}
