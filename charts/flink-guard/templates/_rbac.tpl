{{/* The RBAC rules for reading the evidence that verdicts rest on. */}}
{{- define "flink-guard.readRules" -}}
{{- $operatorConfigMap := dig "operator" "configMap" "flink-operator-config" .Values.policy | splitList "/" | last -}}
- apiGroups: [flink.apache.org]
  resources: [flinkdeployments, flinksessionjobs, flinkbluegreendeployments]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: {{ list "flink-operator-config" $operatorConfigMap | compact | uniq | toJson }}
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [limitranges, resourcequotas]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [serviceaccounts, persistentvolumeclaims]
  verbs: [get]
{{- if include "flink-guard.asksJobs" . }}
- apiGroups: [""]
  resources: [services]
  verbs: [get, list, watch]
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  verbs: [list]
{{- end }}
# Asks what another account may do. It stores nothing.
- apiGroups: [authorization.k8s.io]
  resources: [subjectaccessreviews]
  verbs: [create]
{{- end }}
