# The name of the objects. Empty means the release's name, with -flink-guard added if it lacks that.
fullnameOverride: ""

# No image is published: build the Dockerfile, push it, and name it here.
image:
  repository: flink-guard
  tag: "" # the chart's appVersion
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The policy file, without apiVersion and kind. Replicas reload it without a restart.
policy: {}

# Which Flink operators to trust. A trusted operator's writes are not checked, and the ConfigMap
# flink-operator-config in its namespace gives the defaults for the namespaces that it watches.
# If you name none, a ServiceAccount with this name is trusted if it may update the status of
# Flink resources in the whole cluster. An operator installed with watchNamespaces must be named.
operator:
  serviceAccount: flink-operator
  # The namespace that the operator runs in.
  namespace: ""
  # For several operators: each one's NAMESPACE, or NAMESPACE/SERVICEACCOUNT. Name them all.
  namespaces: []

breakGlass:
  # ServiceAccounts that may break glass, as NAMESPACE/NAME. They need the RBAC verb too.
  # Do not list a GitOps controller: everyone who can commit would then hold break-glass.
  serviceAccounts: []

# Where a job's REST API is, with {name} and {namespace} of its deployment.
# Empty means the job's own Service. "off", in quotes, asks no job.
flinkRestURL: ""
# For jobs that serve REST over TLS.
flinkRestTLS:
  # A Secret in this namespace whose ca.crt signs their certificates.
  secretName: ""
  # Whether it also has tls.crt and tls.key, for jobs with security.ssl.rest.authentication-enabled.
  clientCertificate: false

# Before a change is stored, try it in a pod like its new JobManager. See docs/rehearsal.md.
# The job's main method then runs with the job's real credentials, as it does at every restart, and may write.
rehearsal:
  # Where to rehearse, or ["*"]. flink-guard gets the right to create pods there, and its image must pull there.
  namespaces: []
  # After this long, the change is admitted with a warning.
  deadline: 150s
  # The most rehearsals that run at once.
  podsPerNamespace: 10
  pods: 100
  # The secret by which the API server is told from other callers. Empty means a random one, which Helm keeps.
  token: ""

webhook:
  # Check, but fill in nothing. Run `flink-guard fix --cluster` before turning this on.
  validateOnly: false
  # For creates, updates and scaling. Snapshots always fail open, and so do deletes
  # unless the policy sets stateful-delete to deny.
  failurePolicy: Fail
  timeoutSeconds: 5
  # Which namespaces are guarded. Empty means all.
  namespaceSelector: {}
  # For both webhook configurations. On AKS, set admissions.enforcer/disabled: "true".
  annotations: {}
  # Dry runs by these field managers are not validated. Argo CD's server-side diff is one, and
  # a denial there would make the whole Application Unknown. The sync itself is still denied.
  skipDryRunsOf: [argocd-controller]

certificates:
  mode: self-managed # or cert-manager, or existing
  # For the first two modes. Each certificate is renewed after two thirds of its life.
  validity: 2160h
  caValidity: 43800h
  selfManaged:
    # How long the old and the new CA are both trusted, before and after the switch between them.
    overlap: 10m
  certManager:
    # An issuer of your own, such as {kind: ClusterIssuer, name: internal-ca}. Empty means the chart makes one.
    issuerRef: {}
  existing:
    # A kubernetes.io/tls Secret for <name>.<namespace>.svc and, with rehearsals, <name>-rehearsal.<namespace>.svc.
    secretName: ""
    # Its CA, in PEM. Leave it empty if something else injects caBundle.
    caBundle: ""

ports:
  # Empty means 10250, the only port but 443 that a private GKE control plane reaches.
  # A new installation on EKS takes 9443 instead, because the kubelet holds 10250 on Fargate.
  webhook:
  metrics: 8080
  health: 8081
service:
  port: 443

# For clusters whose control plane cannot reach pod addresses, such as EKS with Calico or Cilium.
# It needs another ports.webhook, because the kubelet holds 10250.
hostNetwork: false

networkPolicy:
  enabled: false
  # NetworkPolicy peers. Empty means anywhere, since few API servers can be selected by label.
  webhookFrom: []
  metricsFrom: []
  # The pods call only DNS, the API server and the jobs' REST APIs.
  apiServerPorts: [443, 6443]
  flinkRestPorts: [8081]

replicas: 2
# How long a replica keeps serving after SIGTERM, while the API server learns that it is going.
drainSeconds: 10
logLevel: info
resources:
  requests:
    cpu: 50m
    memory: 128Mi
  limits:
    memory: 256Mi
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
# These two win over what the chart sets to keep a service mesh off the webhook's port.
podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}

monitoring:
  # These two need the Prometheus operator's CRDs.
  serviceMonitor:
    enabled: false
    labels: {}
  alerts:
    enabled: false
    labels: {}
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"

# Checks stored resources, and publishes Events, Reports and gauges. It has no part in admission.
reporter:
  enabled: true
  interval: 10m
  writesPerSecond: 20
  # Let the roles view, edit and admin read the OpenReports Reports of their namespace.
  aggregateToView: true
  resources:
    requests:
      cpu: 20m
      memory: 64Mi
    limits:
      memory: 256Mi
