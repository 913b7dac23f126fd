# Generated from charts/flink-guard by `make generate`. Do not edit.
---
# Source: flink-guard/templates/deployment.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: flink-guard
  namespace: "flink-guard"
  labels:
    app.kubernetes.io/instance: flink-guard
    app.kubernetes.io/name: flink-guard
    app.kubernetes.io/version: 0.3.0
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/instance: flink-guard
      app.kubernetes.io/name: flink-guard

---
# Source: flink-guard/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: flink-guard
  namespace: "flink-guard"
  labels:
    app.kubernetes.io/name: flink-guard
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
---
# Source: flink-guard/templates/reporter/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: flink-guard-reporter
  namespace: "flink-guard"
  labels:
    app.kubernetes.io/name: flink-guard-reporter
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
---
# Source: flink-guard/templates/certificates.yaml
# The replicas fill it. RBAC cannot limit the right to create to one name, so the chart creates it.
apiVersion: v1
kind: Secret
metadata:
  name: flink-guard-tls
  namespace: "flink-guard"
  labels:
    app.kubernetes.io/name: flink-guard
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
type: Opaque

---
# Source: flink-guard/templates/policy.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: flink-guard
  namespace: "flink-guard"
  labels:
    app.kubernetes.io/name: flink-guard
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
data:
  policy.yaml: |
    apiVersion: flink-guard.io/v1alpha1
    kind: Policy

---
# Source: flink-guard/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: flink-guard
  labels:
    app.kubernetes.io/name: flink-guard
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
rules:
  - apiGroups: [flink.apache.org]
    resources: [flinkdeployments, flinksessionjobs, flinkbluegreendeployments]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: ["flink-operator-config"]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [limitranges, resourcequotas]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [serviceaccounts, persistentvolumeclaims]
    verbs: [get]
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list]
  # Asks what another account may do. It stores nothing.
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations]
    resourceNames: [flink-guard]
    verbs: [get, list, watch, patch]
---
# Source: flink-guard/templates/rbac.yaml
# Bound to nobody. Bind it to whoever is on call.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: flink-guard-break-glass
  labels:
    app.kubernetes.io/name: flink-guard
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
rules:
  - apiGroups: [flink.apache.org]
    resources: [flinkdeployments, flinksessionjobs, flinkbluegreendeployments, flinkstatesnapshots]
    verbs: [break-glass]
---
# Source: flink-guard/templates/rbac.yaml
# Bound to nobody. With it, check --cluster and audit find the installed policy.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: flink-guard-read-policy
  labels:
    app.kubernetes.io/name: flink-guard
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [list]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [flink-guard]
    verbs: [get]
---
# Source: flink-guard/templates/reporter/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: flink-guard-reporter
  labels:
    app.kubernetes.io/name: flink-guard-reporter
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
rules:
  - apiGroups: [flink.apache.org]
    resources: [flinkdeployments, flinksessionjobs, flinkbluegreendeployments]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: ["flink-operator-config"]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [limitranges, resourcequotas]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [serviceaccounts, persistentvolumeclaims]
    verbs: [get]
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list]
  # Asks what another account may do. It stores nothing.
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
  - apiGroups: [openreports.io]
    resources: [reports]
    verbs: [get, create, update, delete]
---
# Source: flink-guard/templates/reporter/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: flink-guard-reporter-view
  labels:
    app.kubernetes.io/name: flink-guard-reporter
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [openreports.io]
    resources: [reports]
    verbs: [get, list, watch]

---
# Source: flink-guard/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: flink-guard
  labels:
    app.kubernetes.io/name: flink-guard
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: flink-guard}
subjects:
  - {kind: ServiceAccount, name: flink-guard, namespace: "flink-guard"}
---
# Source: flink-guard/templates/reporter/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: flink-guard-reporter
  labels:
    app.kubernetes.io/name: flink-guard-reporter
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: flink-guard-reporter}
subjects:
  - {kind: ServiceAccount, name: flink-guard-reporter, namespace: "flink-guard"}
---
# Source: flink-guard/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: flink-guard
  namespace: "flink-guard"
  labels:
    app.kubernetes.io/name: flink-guard
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [flink-guard-tls]
    verbs: [get, list, watch, patch]
---
# Source: flink-guard/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: flink-guard
  namespace: "flink-guard"
  labels:
    app.kubernetes.io/name: flink-guard
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: flink-guard}
subjects:
  - {kind: ServiceAccount, name: flink-guard, namespace: "flink-guard"}

---
# Source: flink-guard/templates/reporter/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: flink-guard-reporter
  namespace: "flink-guard"
  labels:
    app.kubernetes.io/name: flink-guard-reporter
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
spec:
  selector:
    app.kubernetes.io/name: flink-guard-reporter
    app.kubernetes.io/instance: "flink-guard"
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}

---
# Source: flink-guard/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: flink-guard
  namespace: "flink-guard"
  labels:
    app.kubernetes.io/instance: flink-guard
    app.kubernetes.io/name: flink-guard
    app.kubernetes.io/version: 0.3.0
spec:
  selector:
    app.kubernetes.io/instance: flink-guard
    app.kubernetes.io/name: flink-guard
  ports:
    - {name: https, port: 443, targetPort: https}
    - {name: metrics, port: 8080, targetPort: metrics}

---
# Source: flink-guard/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: flink-guard
  namespace: "flink-guard"
  labels:
    app.kubernetes.io/instance: flink-guard
    app.kubernetes.io/name: flink-guard
    app.kubernetes.io/version: 0.3.0
spec:
  replicas: 2
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: flink-guard
      app.kubernetes.io/name: flink-guard
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: flink-guard
        app.kubernetes.io/name: flink-guard
        app.kubernetes.io/version: 0.3.0
        istio.io/dataplane-mode: none
      annotations:
        config.linkerd.io/skip-inbound-ports: "10250"
        traffic.sidecar.istio.io/excludeInboundPorts: "10250"
    spec:
      serviceAccountName: flink-guard
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/instance: flink-guard
              app.kubernetes.io/name: flink-guard
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/instance: flink-guard
              app.kubernetes.io/name: flink-guard
      containers:
        - name: webhook
          image: "flink-guard:0.3.0"
          imagePullPolicy: IfNotPresent
          args:
            - --port=10250
            - --metrics-bind-address=:8080
            - --health-probe-bind-address=:8081
            - --policy=/etc/flink-guard/policy/policy.yaml
            - --drain-period=10s
            - --log-level=info
            - --cert-secret=flink-guard/flink-guard-tls
            - --cert-dns-name=flink-guard.flink-guard.svc
            - --webhook-configuration=flink-guard
            - --cert-validity=2160h
            - --ca-validity=43800h
            - --ca-overlap=10m
          env:
            - {name: GOGC, value: "400"}
            - {name: GOMEMLIMIT, value: "140MiB"}
          ports:
            - {name: https, containerPort: 10250}
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 8081}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 3
            failureThreshold: 6
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 50m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: policy, mountPath: /etc/flink-guard/policy, readOnly: true}
      volumes:
        - name: policy
          configMap:
            name: flink-guard
---
# Source: flink-guard/templates/reporter/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: flink-guard-reporter
  namespace: "flink-guard"
  labels:
    app.kubernetes.io/name: flink-guard-reporter
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: flink-guard-reporter
      app.kubernetes.io/instance: "flink-guard"
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: flink-guard
        app.kubernetes.io/name: flink-guard-reporter
        app.kubernetes.io/version: 0.3.0
    spec:
      serviceAccountName: flink-guard-reporter
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: reporter
          image: "flink-guard:0.3.0"
          imagePullPolicy: IfNotPresent
          command: [/usr/local/bin/flink-guard]
          args:
            - report
            - --policy=/etc/flink-guard/policy/policy.yaml
            - --interval=10m
            - --writes-per-second=20
            - --metrics-bind-address=:8080
            - --log-level=info
          env:
            - {name: GOGC, value: "400"}
            - {name: GOMEMLIMIT, value: "140MiB"}
          ports:
            - {name: metrics, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 3
            failureThreshold: 6
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 20m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: policy, mountPath: /etc/flink-guard/policy, readOnly: true}
      volumes:
        - name: policy
          configMap:
            name: flink-guard

---
# Source: flink-guard/templates/webhooks.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: flink-guard
  labels:
    app.kubernetes.io/name: flink-guard
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
  annotations:
    flink-guard.io/certificates: self-managed
    flink-guard.io/operator: '{"serviceAccount":"flink-operator","users":[]}'
    flink-guard.io/policy: flink-guard/flink-guard
    flink-guard.io/secret: flink-guard/flink-guard-tls
webhooks:
  - name: mutate.flink-guard.io
    failurePolicy: Fail
    # A later webhook can change what should be filled, for example by turning HA on.
    reinvocationPolicy: IfNeeded
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [flinkdeployments, flinksessionjobs, flinkbluegreendeployments]
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    clientConfig:
      service:
        name: flink-guard
        namespace: "flink-guard"
        port: 443
        path: /mutate
    matchConditions:
      - name: not-terminating
        expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
      - name: not-the-operator
        expression: >-
          !(request.userInfo.username.endsWith(':flink-operator') &&
          request.userInfo.username.startsWith('system:serviceaccount:') &&
          authorizer.group('flink.apache.org').resource(request.resource.resource).subresource('status').check('update').allowed())
      - name: changed
        expression: >-
          oldObject == null || object.?spec != oldObject.?spec ||
          (request.kind.kind == 'Scale' && !object.?spec.?replicas.hasValue()) ||
          object.metadata.?labels[?'flink.apache.org/canary'] != oldObject.metadata.?labels[?'flink.apache.org/canary'] ||
          ['flink-guard.io/defaulted', 'flink-guard.io/state-max-parallelism', 'flink-guard.io/state-record', 'flink-guard.io/last-break-glass'].exists(key,
          object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key])
      - name: no-break-glass
        expression: >-
          !(object.metadata.?annotations[?'flink-guard.io/break-glass'].orValue('') != '' &&
          (oldObject == null ?
          !request.userInfo.username.startsWith('system:serviceaccount:') ||
          object.metadata.annotations['flink-guard.io/break-glass'].startsWith('create:') :
          object.metadata.?annotations[?'flink-guard.io/break-glass'] != oldObject.metadata.?annotations[?'flink-guard.io/break-glass']) &&
          (!request.userInfo.username.startsWith('system:serviceaccount:')) &&
          authorizer.group('flink.apache.org').resource(request.resource.resource)
          .namespace(request.namespace).name(request.?name.orValue('')).check('break-glass').allowed())
  # Keeps filled values through a break-glass write, and records who made it.
  - name: break-glass.mutate.flink-guard.io
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [flinkdeployments, flinksessionjobs, flinkbluegreendeployments]
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    clientConfig:
      service:
        name: flink-guard
        namespace: "flink-guard"
        port: 443
        path: /mutate/break-glass
    matchConditions:
      - name: break-glass
        expression: >-
          (request.operation == 'DELETE' ?
          oldObject.metadata.?annotations[?'flink-guard.io/break-glass'].orValue('').startsWith('delete:') &&
          (!request.userInfo.username.startsWith('system:serviceaccount:')) &&
          authorizer.group('flink.apache.org').resource(request.resource.resource)
          .namespace(request.namespace).name(request.?name.orValue('')).check('break-glass').allowed() :
          object.metadata.?annotations[?'flink-guard.io/break-glass'].orValue('') != '' &&
          (oldObject == null ?
          !request.userInfo.username.startsWith('system:serviceaccount:') ||
          object.metadata.annotations['flink-guard.io/break-glass'].startsWith('create:') :
          object.metadata.?annotations[?'flink-guard.io/break-glass'] != oldObject.metadata.?annotations[?'flink-guard.io/break-glass']) &&
          (!request.userInfo.username.startsWith('system:serviceaccount:')) &&
          authorizer.group('flink.apache.org').resource(request.resource.resource)
          .namespace(request.namespace).name(request.?name.orValue('')).check('break-glass').allowed() &&
          (oldObject == null || object.?spec != oldObject.?spec ||
          (request.kind.kind == 'Scale' && !object.?spec.?replicas.hasValue()) ||
          object.metadata.?labels[?'flink.apache.org/canary'] != oldObject.metadata.?labels[?'flink.apache.org/canary'] ||
          ['flink-guard.io/defaulted', 'flink-guard.io/state-max-parallelism', 'flink-guard.io/state-record', 'flink-guard.io/last-break-glass'].exists(key,
          object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key]))) &&
          (oldObject == null || !has(oldObject.metadata.deletionTimestamp)) &&
          !(request.userInfo.username.endsWith(':flink-operator') &&
          request.userInfo.username.startsWith('system:serviceaccount:') &&
          authorizer.group('flink.apache.org').resource(request.resource.resource).subresource('status').check('update').allowed())

---
# Source: flink-guard/templates/webhooks.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: flink-guard
  labels:
    app.kubernetes.io/name: flink-guard
    app.kubernetes.io/instance: "flink-guard"
    app.kubernetes.io/version: "0.3.0"
  annotations:
    flink-guard.io/certificates: self-managed
    flink-guard.io/operator: '{"serviceAccount":"flink-operator","users":[]}'
    flink-guard.io/policy: flink-guard/flink-guard
    flink-guard.io/secret: flink-guard/flink-guard-tls
webhooks:
  - name: validate.flink-guard.io
    failurePolicy: Fail
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [flinkdeployments, flinkdeployments/scale, flinksessionjobs, flinkbluegreendeployments]
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    clientConfig:
      service:
        name: flink-guard
        namespace: "flink-guard"
        port: 443
        path: /validate
    matchConditions:
      - name: not-terminating
        expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
      - name: not-the-operator
        expression: >-
          !(request.userInfo.username.endsWith(':flink-operator') &&
          request.userInfo.username.startsWith('system:serviceaccount:') &&
          authorizer.group('flink.apache.org').resource(request.resource.resource).subresource('status').check('update').allowed())
      - name: changed
        expression: >-
          oldObject == null || object.?spec != oldObject.?spec ||
          (request.kind.kind == 'Scale' && !object.?spec.?replicas.hasValue()) ||
          object.metadata.?labels[?'flink.apache.org/canary'] != oldObject.metadata.?labels[?'flink.apache.org/canary'] ||
          ['flink-guard.io/defaulted', 'flink-guard.io/state-max-parallelism', 'flink-guard.io/state-record', 'flink-guard.io/last-break-glass'].exists(key,
          object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key])
      - name: no-break-glass
        expression: >-
          !(object.metadata.?annotations[?'flink-guard.io/break-glass'].orValue('') != '' &&
          (oldObject == null ?
          !request.userInfo.username.startsWith('system:serviceaccount:') ||
          object.metadata.annotations['flink-guard.io/break-glass'].startsWith('create:') :
          object.metadata.?annotations[?'flink-guard.io/break-glass'] != oldObject.metadata.?annotations[?'flink-guard.io/break-glass']) &&
          (!request.userInfo.username.startsWith('system:serviceaccount:')) &&
          authorizer.group('flink.apache.org').resource(request.resource.resource)
          .namespace(request.namespace).name(request.?name.orValue('')).check('break-glass').allowed())
      - name: not-a-diff
        expression: >-
          !request.?dryRun.orValue(false) || !(request.?options.?fieldManager.orValue('') in ["argocd-controller"])
  # Fails open, because snapshots are needed to save state in an incident and to finish an upgrade.
  - name: snapshots.validate.flink-guard.io
    failurePolicy: Ignore
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [flinkstatesnapshots]
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    clientConfig:
      service:
        name: flink-guard
        namespace: "flink-guard"
        port: 443
        path: /validate
    matchConditions:
      - name: not-terminating
        expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
      - name: not-the-operator
        expression: >-
          !(request.userInfo.username.endsWith(':flink-operator') &&
          request.userInfo.username.startsWith('system:serviceaccount:') &&
          authorizer.group('flink.apache.org').resource(request.resource.resource).subresource('status').check('update').allowed())
      - name: changed
        expression: >-
          oldObject == null || object.?spec != oldObject.?spec ||
          (request.kind.kind == 'Scale' && !object.?spec.?replicas.hasValue()) ||
          object.metadata.?labels[?'flink.apache.org/canary'] != oldObject.metadata.?labels[?'flink.apache.org/canary'] ||
          ['flink-guard.io/defaulted', 'flink-guard.io/state-max-parallelism', 'flink-guard.io/state-record', 'flink-guard.io/last-break-glass'].exists(key,
          object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key])
      - name: no-break-glass
        expression: >-
          !(object.metadata.?annotations[?'flink-guard.io/break-glass'].orValue('') != '' &&
          (oldObject == null ?
          !request.userInfo.username.startsWith('system:serviceaccount:') ||
          object.metadata.annotations['flink-guard.io/break-glass'].startsWith('create:') :
          object.metadata.?annotations[?'flink-guard.io/break-glass'] != oldObject.metadata.?annotations[?'flink-guard.io/break-glass']) &&
          (!request.userInfo.username.startsWith('system:serviceaccount:')) &&
          authorizer.group('flink.apache.org').resource(request.resource.resource)
          .namespace(request.namespace).name(request.?name.orValue('')).check('break-glass').allowed())
      - name: not-a-diff
        expression: >-
          !request.?dryRun.orValue(false) || !(request.?options.?fieldManager.orValue('') in ["argocd-controller"])
  - name: delete.validate.flink-guard.io
    failurePolicy: Ignore
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        operations: [DELETE]
        resources: [flinkdeployments, flinksessionjobs, flinkbluegreendeployments]
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    clientConfig:
      service:
        name: flink-guard
        namespace: "flink-guard"
        port: 443
        path: /validate
    matchConditions:
      - name: not-terminating
        expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
      - name: not-the-operator
        expression: >-
          !(request.userInfo.username.endsWith(':flink-operator') &&
          request.userInfo.username.startsWith('system:serviceaccount:') &&
          authorizer.group('flink.apache.org').resource(request.resource.resource).subresource('status').check('update').allowed())
      - name: no-break-glass
        expression: >-
          !(oldObject.metadata.?annotations[?'flink-guard.io/break-glass'].orValue('').startsWith('delete:') &&
          (!request.userInfo.username.startsWith('system:serviceaccount:')) &&
          authorizer.group('flink.apache.org').resource(request.resource.resource)
          .namespace(request.namespace).name(request.?name.orValue('')).check('break-glass').allowed())
  # Logs and counts break-glass, and never denies.
  - name: break-glass.validate.flink-guard.io
    failurePolicy: Ignore
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE, DELETE]
        resources: [flinkdeployments, flinksessionjobs, flinkbluegreendeployments]
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [flinkstatesnapshots]
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    clientConfig:
      service:
        name: flink-guard
        namespace: "flink-guard"
        port: 443
        path: /validate/break-glass
    matchConditions:
      - name: break-glass
        expression: >-
          (request.operation == 'DELETE' ?
          oldObject.metadata.?annotations[?'flink-guard.io/break-glass'].orValue('').startsWith('delete:') &&
          (!request.userInfo.username.startsWith('system:serviceaccount:')) &&
          authorizer.group('flink.apache.org').resource(request.resource.resource)
          .namespace(request.namespace).name(request.?name.orValue('')).check('break-glass').allowed() :
          object.metadata.?annotations[?'flink-guard.io/break-glass'].orValue('') != '' &&
          (oldObject == null ?
          !request.userInfo.username.startsWith('system:serviceaccount:') ||
          object.metadata.annotations['flink-guard.io/break-glass'].startsWith('create:') :
          object.metadata.?annotations[?'flink-guard.io/break-glass'] != oldObject.metadata.?annotations[?'flink-guard.io/break-glass']) &&
          (!request.userInfo.username.startsWith('system:serviceaccount:')) &&
          authorizer.group('flink.apache.org').resource(request.resource.resource)
          .namespace(request.namespace).name(request.?name.orValue('')).check('break-glass').allowed() &&
          (oldObject == null || object.?spec != oldObject.?spec ||
          (request.kind.kind == 'Scale' && !object.?spec.?replicas.hasValue()) ||
          object.metadata.?labels[?'flink.apache.org/canary'] != oldObject.metadata.?labels[?'flink.apache.org/canary'] ||
          ['flink-guard.io/defaulted', 'flink-guard.io/state-max-parallelism', 'flink-guard.io/state-record', 'flink-guard.io/last-break-glass'].exists(key,
          object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key]))) &&
          (oldObject == null || !has(oldObject.metadata.deletionTimestamp)) &&
          !(request.userInfo.username.endsWith(':flink-operator') &&
          request.userInfo.username.startsWith('system:serviceaccount:') &&
          authorizer.group('flink.apache.org').resource(request.resource.resource).subresource('status').check('update').allowed())
