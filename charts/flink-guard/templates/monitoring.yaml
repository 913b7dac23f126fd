{{- $name := include "flink-guard.name" . -}}
{{- $labels := include "flink-guard.labels" . | fromYaml -}}
{{- with .Values.monitoring }}
{{- if .serviceMonitor.enabled }}
{{- range $server := include "flink-guard.servers" $ | fromJsonArray }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $server.name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- toYaml (merge dict $server.labels $.Values.monitoring.serviceMonitor.labels) | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- toYaml $server.selector | nindent 6 }}
  endpoints:
    - port: metrics
{{- end }}
{{- end }}
{{- if .alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- toYaml (merge dict $labels .alerts.labels) | nindent 4 }}
spec:
  {{- $.Files.Get "files/alerts.yaml" | replace "job=\"flink-guard\"" (printf "job=%q" $name) | trim | nindent 2 }}
{{- end }}
{{- if .dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- toYaml (merge dict $labels .dashboard.labels) | nindent 4 }}
data:
  flink-guard.json: |
    {{- $.Files.Get "files/dashboard.json" | trim | nindent 4 }}
{{- end }}
{{- end }}
