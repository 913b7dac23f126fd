{{/* Empty unless rehearsals are on. */}}
{{- define "flink-guard.rehearses" -}}
{{- if (.Values.rehearsal).namespaces }}true{{ end -}}
{{- end }}

{{- define "flink-guard.rehearsalName" -}}
{{ include "flink-guard.name" . | trunc 53 | trimSuffix "-" }}-rehearsal
{{- end }}

{{/* The namespaces that are listed, as a JSON list. It is empty for all. */}}
{{- define "flink-guard.rehearsalNamespaces" -}}
{{- toJson (ternary list (uniq .Values.rehearsal.namespaces) (has "*" .Values.rehearsal.namespaces)) -}}
{{- end }}

{{/*
The Deployments that answer reviews, as a JSON list. Rehearsals have their own, so that
the right to create pods stays apart, and a review that waits delays no other.
*/}}
{{- define "flink-guard.servers" -}}
{{- $selector := include "flink-guard.selector" . | fromYaml -}}
{{- $labels := include "flink-guard.labels" . | fromYaml -}}
{{- $servers := list (dict "name" (include "flink-guard.name" .) "selector" $selector "labels" $labels) -}}
{{- if include "flink-guard.rehearses" . -}}
{{- $own := dict "app.kubernetes.io/name" "flink-guard-rehearsal" -}}
{{- $servers = append $servers (dict "name" (include "flink-guard.rehearsalName" .) "rehearses" true "selector" (merge dict $own $selector) "labels" (merge dict $own $labels)) -}}
{{- end -}}
{{- toJson $servers -}}
{{- end }}

{{/* The metadata of an object that is named after a server. Takes the chart's context and the server. */}}
{{- define "flink-guard.serverMetadata" -}}
name: {{ (index . 1).name }}
namespace: {{ (index . 0).Release.Namespace | quote }}
labels:
  {{- toYaml (index . 1).labels | nindent 2 }}
{{- end }}

{{/* Only the API server learns this path, so nobody else can have a pod made. An upgrade keeps it. */}}
{{- define "flink-guard.rehearsalPath" -}}
{{- $path := printf "/rehearse/%s" (randAlphaNum 32 | lower) -}}
{{- range (lookup "admissionregistration.k8s.io/v1" "ValidatingWebhookConfiguration" "" (include "flink-guard.name" .)).webhooks -}}
{{- if hasPrefix "/rehearse/" (dig "clientConfig" "service" "path" "" .) }}{{ $path = .clientConfig.service.path }}{{ end -}}
{{- end -}}
{{- with .Values.rehearsal.token }}{{ $path = printf "/rehearse/%s" . }}{{ end -}}
{{- $path -}}
{{- end }}

{{- define "flink-guard.rehearsalArgs" -}}
- --rehearsal-image={{ include "flink-guard.image" . }}
- --rehearsal-webhook-configuration={{ include "flink-guard.name" . }}
{{- range include "flink-guard.rehearsalNamespaces" . | fromJsonArray }}
- --rehearsal-namespace={{ . }}
{{- end }}
{{- range $value, $flag := dict "deadline" "deadline" "pods" "pods" "podsPerNamespace" "pods-per-namespace" }}
{{- with get $.Values.rehearsal $value }}
- --rehearsal-{{ $flag }}={{ . }}
{{- end }}
{{- end }}
{{- end }}
