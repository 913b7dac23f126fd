{{- if (.Values.reporter).enabled -}}
{{- $name := include "flink-guard.reporterName" . -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "flink-guard.reporterMetadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- include "flink-guard.reporterLabels" . | nindent 4 }}
rules:
  {{- include "flink-guard.readRules" . | nindent 2 }}
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
  - apiGroups: [openreports.io]
    resources: [reports]
    verbs: [get, create, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "flink-guard.reporterLabels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
{{- if dig "aggregateToView" true .Values.reporter }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-view
  labels:
    {{- include "flink-guard.reporterLabels" . | nindent 4 }}
    {{- /* Kubernetes adds what view may do to edit and admin. */}}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [openreports.io]
    resources: [reports]
    verbs: [get, list, watch]
{{- end }}
{{- end }}
