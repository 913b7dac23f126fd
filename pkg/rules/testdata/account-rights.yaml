- name: an account that is bound to nothing
  base: application, session-cluster, blue-green
  objects: [&account {apiVersion: v1, kind: ServiceAccount, metadata: {name: flink, namespace: shop}}]
  warn: serviceAccount
  says: bind it to no role
  first:
    objects:
    - *account
    - &binding {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: flink, namespace: shop}, roleRef: {kind: Role, name: flink}, subjects: [{kind: ServiceAccount, name: flink}]}
    - &role
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: flink, namespace: shop}
      rules:
      - &configMaps {apiGroups: [""], resources: [configmaps], verbs: ["*"]}
      - {apiGroups: [""], resources: [pods], verbs: [list, watch, create, delete]}
      - {apiGroups: [apps], resources: [deployments], verbs: [get], resourceNames: [orders, orders-blue, session]}

- name: a role that is enough for standalone mode only
  objects: &narrow [*account, *binding, {<<: *role, rules: [*configMaps]}]
  warn: serviceAccount
  says: "list, watch, create, delete on pods; get on deployments.apps"
  first: {objects: [*account, *binding, *role]}

- name: that role in standalone mode
  objects: *narrow
  change: {mode: standalone}

- name: a role that is not in the files
  objects: [*account, {<<: *binding, roleRef: {kind: ClusterRole, name: edit}}]

- name: files that say nothing of the account
  objects: []

- name: the account is in another namespace
  objects: [{<<: *account, metadata: {name: flink, namespace: staging}}]
  warn: serviceAccount

- name: an account that mounts no token
  objects: [{<<: *account, automountServiceAccountToken: false}, *binding, *role]
  deny: serviceAccount
  fix: {podTemplate: {spec: {automountServiceAccountToken: true}}}

- name: a template that mounts no token
  objects: []
  change: {podTemplate: &noToken {spec: {automountServiceAccountToken: false}}}
  deny: podTemplate.spec.automountServiceAccountToken

- name: a token on a volume of one's own
  objects: []
  change:
    podTemplate:
      spec:
        automountServiceAccountToken: false
        volumes: [{name: token, projected: {sources: [{serviceAccountToken: {path: token}}]}}]
        containers: [{name: flink-main-container, volumeMounts: [{name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]}]

- name: a standalone cluster without HA needs no rights
  base: session-cluster
  objects: [*account]
  change: {mode: standalone, podTemplate: *noToken, flinkConfiguration: {high-availability.type: null}}
