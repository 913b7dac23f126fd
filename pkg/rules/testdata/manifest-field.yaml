# The API server has refused or dropped these by the time the webhook sees a resource.
- name: a misspelled field leaves the job stateless
  base: application, session-job, blue-green
  only: file
  change: {job: {upgradeMode: null, upgrademode: last-state}}
  deny: job.upgrademode
  says: upgradeMode
  fix: {job: {upgrademode: null, upgradeMode: last-state}}

- name: a field at the wrong depth
  only: file
  change: {entryClass: com.example.Orders}
  deny: entryClass
  says: spec.job
  fix: {entryClass: null, job: {entryClass: com.example.Orders}}

- name: a word that the CRD does not list
  only: file
  change: {job: {upgradeMode: laststate}}
  deny: job.upgradeMode
  fix: {job: {upgradeMode: last-state}}

- name: a number in quotes
  only: file
  change: {job: {parallelism: "4"}}
  deny: job.parallelism
  fix: {job: {parallelism: 4}}

- name: an argument that is no string
  only: file
  change: {job: {args: [--retries, 3]}}
  deny: job.args[1]
  fix: {job: {args: [--retries, "3"]}}

- name: a misspelled field of a snapshot
  base: snapshot
  only: file
  change: {savepoint: {disposeOnDelet: false}}
  deny: savepoint.disposeOnDelet

- name: a field that a newer operator may have
  only: file
  change: {monitoring: {}}
  warn: monitoring

- name: a field that the known operator lacks
  only: file
  operator: {version: "1.15"}
  change: {monitoring: {}}
  deny: monitoring
  fix: {monitoring: null}

- name: a vendor's own field
  base: emr, ibm
  only: file
  change: {monitoringConfiguration: {}}

- name: a placeholder where a number belongs
  only: file
  change: {job: {parallelism: "${PARALLELISM}"}}

- name: a number as a variable's value
  only: file
  change: {podTemplate: {spec: {containers: [{name: flink-main-container, env: [{name: PORT, value: 9249}]}]}}}
  deny: podTemplate.spec.containers[0].env[0].value

- name: a misspelt field in a pod template
  only: file
  change: {taskManager: {podTemplate: {apiVersion: v1, kind: Pod, spec: {nodeSelectors: {pool: streaming}}}}}
  deny: taskManager.podTemplate.spec.nodeSelectors
  says: nodeSelector

- name: an argument that is null
  only: file
  change: {job: {args: [--topic, null]}}
  deny: job.args[1]

- name: a pod's spec beside its template
  only: file
  operator: &known {version: 1.15.0}
  change: {taskManager: {spec: &pod {nodeSelector: {pool: flink}}}}
  deny: taskManager.spec
  says: under spec.taskManager.podTemplate
  fix: {taskManager: {spec: null, podTemplate: {spec: *pod}}}

- name: a pod's field without the template's spec
  only: file
  change: {podTemplate: *pod}
  warn: podTemplate.nodeSelector
  says: under spec.podTemplate.spec

- name: a pod's field within a container
  only: file
  change: {podTemplate: {spec: {containers: [{name: flink-main-container, volumes: []}]}}}
  warn: podTemplate.spec.containers[0].volumes
  says: under spec.podTemplate.spec

- name: a container's field beside the containers
  only: file
  change: {podTemplate: {spec: {volumeMounts: []}}}
  warn: podTemplate.spec.volumeMounts
  says: under spec.podTemplate.spec.containers[]

- name: what a later operator may have added
  only: file
  operator: {version: 1.16.0}
  change: {images: [], taskManager: {image: "orders:2"}, job: {state: paused}}
  warn: images, taskManager.image, job.state
