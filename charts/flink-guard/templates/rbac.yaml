{{- $name := include "flink-guard.name" . -}}
{{- $mode := .Values.certificates.mode -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "flink-guard.metadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- include "flink-guard.labels" . | nindent 4 }}
rules:
  {{- include "flink-guard.readRules" . | nindent 2 }}
  {{- if eq $mode "self-managed" }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations]
    resourceNames: [{{ $name }}]
    verbs: [get, list, watch, patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "flink-guard.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
---
# Bound to nobody. Bind it to whoever is on call.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-break-glass
  labels:
    {{- include "flink-guard.labels" . | nindent 4 }}
rules:
  - apiGroups: [flink.apache.org]
    resources: [flinkdeployments, flinksessionjobs, flinkbluegreendeployments, flinkstatesnapshots]
    verbs: [break-glass]
---
# Bound to nobody. With it, check --cluster and audit find the installed policy.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-read-policy
  labels:
    {{- include "flink-guard.labels" . | nindent 4 }}
rules:
  - apiGroups: [admissionregistration.k8s.io]
    {{- /* The validating one holds the rehearsals' secret. */}}
    resources: [mutatingwebhookconfigurations{{ if not (include "flink-guard.rehearses" .) }}, validatingwebhookconfigurations{{ end }}]
    verbs: [list]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [{{ $name }}]
    verbs: [get]
{{- if ne $mode "existing" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "flink-guard.metadata" . | nindent 2 }}
rules:
  {{- if eq $mode "self-managed" }}
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ include "flink-guard.secretName" . }}]
    verbs: [get, list, watch, patch]
  {{- else }}
  - apiGroups: [cert-manager.io]
    resources: [certificates]
    resourceNames: [{{ $name }}]
    verbs: [get, list, watch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "flink-guard.metadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
