{{- define "flink-guard.name" -}}
{{- $name := ternary .Release.Name (printf "%s-flink-guard" .Release.Name) (contains "flink-guard" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | trunc 63 | trimSuffix "-" -}}
{{- end }}

{{- define "flink-guard.selector" -}}
app.kubernetes.io/name: flink-guard
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "flink-guard.labels" -}}
{{ include "flink-guard.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{/* The metadata of a namespaced object that bears the release's name. */}}
{{- define "flink-guard.metadata" -}}
name: {{ include "flink-guard.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "flink-guard.labels" . | nindent 2 }}
{{- end }}

{{- define "flink-guard.dnsName" -}}
{{ include "flink-guard.name" . }}.{{ .Release.Namespace }}.svc
{{- end }}

{{- define "flink-guard.secretName" -}}
{{- if eq .Values.certificates.mode "existing" -}}
{{ required "certificates.mode is existing, so set certificates.existing.secretName" .Values.certificates.existing.secretName }}
{{- else -}}
{{ include "flink-guard.name" . }}-{{ ternary "tls" "cert-manager-tls" (eq .Values.certificates.mode "self-managed") }}
{{- end -}}
{{- end }}

{{/* Empty unless operator.namespace pins the account down. */}}
{{- define "flink-guard.operatorUser" -}}
{{- with .Values.operator.namespace -}}
system:serviceaccount:{{ . }}:{{ $.Values.operator.serviceAccount }}
{{- end -}}
{{- end }}
