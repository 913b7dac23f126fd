{{- if include "flink-guard.rehearses" . -}}
{{- $server := include "flink-guard.servers" . | fromJsonArray | last -}}
{{- $name := $server.name -}}
{{- $account := dict "kind" "ServiceAccount" "name" $name "namespace" .Release.Namespace -}}
{{- $namespaces := include "flink-guard.rehearsalNamespaces" . | fromJsonArray -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "flink-guard.serverMetadata" (list . $server) | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- toYaml $server.labels | nindent 4 }}
rules:
  {{- include "flink-guard.readRules" . | nindent 2 }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [{{ include "flink-guard.name" . }}]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels:
    {{- toYaml $server.labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects: [{{ toJson $account }}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-pods
  labels:
    {{- toYaml $server.labels | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, list, watch, patch, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, list]
{{- range $namespaces | default (list "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ ternary "ClusterRoleBinding" "RoleBinding" (empty .) }}
metadata:
  name: {{ $name }}-pods
  {{- with . }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- toYaml $server.labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}-pods}
subjects: [{{ toJson $account }}]
{{- end }}
{{- end }}
