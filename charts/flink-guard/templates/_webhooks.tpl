{{- define "flink-guard.webhookAnnotations" -}}
{{- $prefix := printf "%s/%s" .Release.Namespace (include "flink-guard.name" .) -}}
{{- $annotations := dict
  "flink-guard.io/certificates" .Values.certificates.mode
  "flink-guard.io/secret" (printf "%s/%s" .Release.Namespace (include "flink-guard.secretName" .))
  "flink-guard.io/policy" $prefix
  "flink-guard.io/operator" (include "flink-guard.operatorTrust" .) -}}
{{- if eq .Values.certificates.mode "cert-manager" -}}
{{- $_ := set $annotations "flink-guard.io/certificate" $prefix -}}
{{- $_ = set $annotations "cert-manager.io/inject-ca-from" (ternary (printf "%s-ca" $prefix) $prefix (empty .Values.certificates.certManager.issuerRef)) -}}
{{- end -}}
{{- toYaml (merge $annotations .Values.webhook.annotations) -}}
{{- end }}

{{/* Tells the CLI which operators and ConfigMaps the webhook trusts, so that it can trust the same. */}}
{{- define "flink-guard.operatorTrust" -}}
{{- $trust := pick (.Values.policy.operator | default dict) "configMap" "configKey" -}}
{{- $_ := set $trust "serviceAccount" .Values.operator.serviceAccount -}}
{{- $_ = set $trust "users" (include "flink-guard.operatorUsers" . | fromJsonArray) -}}
{{- toJson $trust -}}
{{- end }}

{{/*
The fields that every webhook has. Takes the chart's context and a URL path. caBundle is
left out wherever something injects it, or each sync would put a stale one back.
*/}}
{{- define "flink-guard.client" -}}
{{- $path := index . 1 -}}
{{- with index . 0 -}}
{{- $service := include "flink-guard.name" . -}}
{{- $timeout := .Values.webhook.timeoutSeconds -}}
{{- $selector := deepCopy (.Values.webhook.namespaceSelector | default dict) -}}
{{- $rehearses := hasPrefix "/rehearse" $path -}}
{{- if $rehearses -}}
{{- $service = include "flink-guard.rehearsalName" . -}}
{{- $timeout = 30 -}}
{{- with include "flink-guard.rehearsalNamespaces" . | fromJsonArray -}}
{{- $listed := dict "key" "kubernetes.io/metadata.name" "operator" "In" "values" . -}}
{{- $_ := set $selector "matchExpressions" (append ($selector.matchExpressions | default list) $listed) -}}
{{- end -}}
{{- else if hasSuffix "/break-glass" $path -}}
{{- /* A break-glass request must still finish in time when every call to a replica hangs. */ -}}
{{- $timeout = min $timeout 5 -}}
{{- end -}}
admissionReviewVersions: [v1]
sideEffects: {{ ternary "NoneOnDryRun" "None" $rehearses }}
timeoutSeconds: {{ $timeout }}
clientConfig:
  service:
    name: {{ $service }}
    namespace: {{ .Release.Namespace | quote }}
    port: {{ .Values.service.port }}
    path: {{ $path }}
  {{- if and (eq .Values.certificates.mode "existing") .Values.certificates.existing.caBundle }}
  caBundle: {{ b64enc .Values.certificates.existing.caBundle }}
  {{- end }}
{{- with $selector }}
namespaceSelector:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end -}}
{{- end }}

{{/* Deletes fail closed only if the policy denies them somewhere. */}}
{{- define "flink-guard.deleteFailurePolicy" -}}
{{- $failurePolicy := "Ignore" -}}
{{- range prepend (.Values.policy.overrides | default list) .Values.policy -}}
{{- if eq (get (.rules | default dict) "stateful-delete") "deny" -}}
{{- $failurePolicy = $.Values.webhook.failurePolicy -}}
{{- end -}}
{{- end -}}
{{- $failurePolicy -}}
{{- end }}

{{/* A matchCondition. Anyone may claim a field manager, and gains nothing by it: a dry run stores nothing. */}}
{{- define "flink-guard.notADiff" -}}
{{- with .Values.webhook.skipDryRunsOf -}}
- name: not-a-diff
  expression: >-
    !request.?dryRun.orValue(false) || !(request.?options.?fieldManager.orValue('') in {{ toJson . }})
{{- end -}}
{{- end }}
