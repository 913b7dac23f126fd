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

{{/* The metadata of a namespaced object that is named after the release. */}}
{{- define "flink-guard.metadata" -}}
name: {{ include "flink-guard.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "flink-guard.labels" . | nindent 2 }}
{{- end }}

{{- define "flink-guard.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{/* The names that the serving certificate must have, as a JSON list. */}}
{{- define "flink-guard.dnsNames" -}}
{{- $names := list -}}
{{- range include "flink-guard.servers" . | fromJsonArray -}}
{{- $names = append $names (printf "%s.%s.svc" .name $.Release.Namespace) -}}
{{- end -}}
{{- toJson $names -}}
{{- end }}

{{/* On EKS, an installation keeps the port that it has, as its security group may allow no other. */}}
{{- define "flink-guard.webhookPort" -}}
{{- $port := 10250 -}}
{{- if and (not .Values.ports.webhook) (not .Values.hostNetwork) (contains "-eks-" .Capabilities.KubeVersion.Version) -}}
{{- $port = 9443 -}}
{{- range dig "spec" "template" "spec" "containers" list (lookup "apps/v1" "Deployment" .Release.Namespace (include "flink-guard.name" .)) -}}
{{- range .ports -}}
{{- if eq (.name | default "") "https" }}{{ $port = .containerPort }}{{ end -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- .Values.ports.webhook | default $port | int -}}
{{- end }}

{{- define "flink-guard.secretName" -}}
{{- if eq .Values.certificates.mode "existing" -}}
{{ required "certificates.mode is existing, so set certificates.existing.secretName" .Values.certificates.existing.secretName }}
{{- else -}}
{{ include "flink-guard.name" . }}-{{ ternary "tls" "cert-manager-tls" (eq .Values.certificates.mode "self-managed") }}
{{- end -}}
{{- end }}

{{/* The user names of the operators that the values name, as a JSON list. */}}
{{- define "flink-guard.operatorUsers" -}}
{{- $users := list -}}
{{- range prepend (.Values.operator.namespaces | default list) .Values.operator.namespace | compact -}}
{{- $account := ternary . (printf "%s/%s" . $.Values.operator.serviceAccount) (contains "/" .) -}}
{{- $users = append $users (printf "system:serviceaccount:%s" (replace "/" ":" $account)) -}}
{{- end -}}
{{- toJson (uniq $users) -}}
{{- end }}

{{/* The arguments that say which operators are trusted, as items of a YAML list. */}}
{{- define "flink-guard.operatorArgs" -}}
{{- if ne .Values.operator.serviceAccount "flink-operator" }}
- --operator-service-account={{ .Values.operator.serviceAccount }}
{{- end }}
{{- range include "flink-guard.operatorUsers" . | fromJsonArray }}
- --operator-user={{ . }}
{{- end }}
{{- end }}

{{/* Empty if running jobs are never asked. */}}
{{- define "flink-guard.asksJobs" -}}
{{- if ne (.Values.flinkRestURL | default "") "off" }}true{{ end -}}
{{- end }}

{{/* The egress rules of a NetworkPolicy: the API server, DNS and the jobs' REST APIs. */}}
{{- define "flink-guard.egress" -}}
- ports:
    {{- range .Values.networkPolicy.apiServerPorts }}
    - {protocol: TCP, port: {{ . }}}
    {{- end }}
    {{- /* Some clouds give pods the API server's host name, not its address. */}}
    - {protocol: UDP, port: 53}
    - {protocol: TCP, port: 53}
{{- if include "flink-guard.asksJobs" . }}
- ports:
    {{- range .Values.networkPolicy.flinkRestPorts | default (list 8081) }}
    - {protocol: TCP, port: {{ . }}}
    {{- end }}
  {{- if not .Values.flinkRestURL }}
  to:
    - namespaceSelector: {}
      podSelector:
        matchLabels: {component: jobmanager}
  {{- end }}
{{- end }}
{{- end }}

{{/* The flags that say how running jobs are asked. */}}
{{- define "flink-guard.flinkRestArgs" -}}
{{- with .Values.flinkRestURL }}
- {{ printf "--flink-rest-url=%s" . | quote }}
{{- end }}
{{- $tls := .Values.flinkRestTLS | default dict }}
{{- if $tls.secretName }}
- --flink-rest-ca=/etc/flink-guard/flink-rest/ca.crt
{{- if $tls.clientCertificate }}
- --flink-rest-cert=/etc/flink-guard/flink-rest/tls.crt
- --flink-rest-key=/etc/flink-guard/flink-rest/tls.key
{{- end }}
{{- end }}
{{- end }}

{{/*
Go's collector, for a container with these resources. It runs seldom while the heap is small, and keeps a large
one within 55% of the memory limit. The rest is for the program's own code, and for a burst.
*/}}
{{- define "flink-guard.runtimeEnv" -}}
{{- $limit := dig "limits" "memory" "" (. | default dict) | toString -}}
{{- $units := dict "" 1 "k" 1e3 "M" 1e6 "G" 1e9 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 -}}
{{- $unit := regexFind "[A-Za-z]*$" $limit -}}
{{- $bytes := mulf (trimSuffix $unit $limit) (get $units $unit) -}}
{{- if $bytes -}}
- {name: GOGC, value: "400"}
- {name: GOMEMLIMIT, value: "{{ divf (mulf $bytes 0.55) 1048576 | int }}MiB"}
{{- else -}}
[]
{{- end -}}
{{- end }}
