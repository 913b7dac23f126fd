{{- define "flink-guard.webhookAnnotations" -}}
{{- $prefix := printf "%s/%s" .Release.Namespace (include "flink-guard.name" .) -}}
{{- $annotations := dict
  "flink-guard.io/certificates" .Values.certificates.mode
  "flink-guard.io/secret" (printf "%s/%s" .Release.Namespace (include "flink-guard.secretName" .))
  "flink-guard.io/policy" $prefix -}}
{{- if eq .Values.certificates.mode "cert-manager" -}}
{{- $_ := set $annotations "flink-guard.io/certificate" $prefix -}}
{{- $_ = set $annotations "cert-manager.io/inject-ca-from" (ternary (printf "%s-ca" $prefix) $prefix (empty .Values.certificates.certManager.issuerRef)) -}}
{{- end -}}
{{- toYaml (merge $annotations .Values.webhook.annotations) -}}
{{- end }}

{{/*
What every webhook has in common; takes the chart's context and a path. caBundle is
left out wherever something injects it, or each sync would put a stale one back.
*/}}
{{- define "flink-guard.client" -}}
{{- $path := index . 1 -}}
{{- with index . 0 -}}
admissionReviewVersions: [v1]
sideEffects: None
timeoutSeconds: {{ .Values.webhook.timeoutSeconds }}
clientConfig:
  service:
    name: {{ include "flink-guard.name" . }}
    namespace: {{ .Release.Namespace | quote }}
    port: {{ .Values.service.port }}
    path: {{ $path }}
  {{- if and (eq .Values.certificates.mode "existing") .Values.certificates.existing.caBundle }}
  caBundle: {{ b64enc .Values.certificates.existing.caBundle }}
  {{- end }}
{{- with .Values.webhook.namespaceSelector }}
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

{{/*
The API server evaluates matchConditions itself, so what they skip works while every
replica is down. An expression that errors denies the request: `.?` keeps them safe
on objects without a spec and on the Scale that /scale sends.
*/}}
{{- define "flink-guard.commonConditions" -}}
- name: not-terminating
  expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
- name: not-the-operator
  {{- with include "flink-guard.operatorUser" . }}
  expression: request.userInfo.username != '{{ . }}'
  {{- else }}
  expression: >-
    !(request.userInfo.username.endsWith(':{{ .Values.operator.serviceAccount }}') &&
    request.userInfo.username.startsWith('system:serviceaccount:') &&
    authorizer.group('flink.apache.org').resource(request.resource.resource).subresource('status')
    .namespace(request.namespace).check('update').allowed())
  {{- end }}
{{- end }}

{{- define "flink-guard.mayBreakGlass" -}}
authorizer.group('flink.apache.org').resource(request.resource.resource)
.namespace(request.namespace).name(request.?name.orValue('')).check('break-glass').allowed()
{{- end }}

{{/* The annotations that the mutator keeps. */}}
{{- define "flink-guard.records" -}}
['flink-guard.io/defaulted', 'flink-guard.io/state-max-parallelism']
{{- end }}

{{- define "flink-guard.writeConditions" -}}
{{ include "flink-guard.commonConditions" . }}
- name: changed
  expression: >-
    oldObject == null || object.?spec != oldObject.?spec ||
    {{- /* A Scale shows zero replicas and unset replicas alike, so going from one to the other looks like no change. */}}
    (request.kind.kind == 'Scale' && !object.?spec.?replicas.hasValue()) ||
    object.metadata.?labels[?'flink.apache.org/canary'] != oldObject.metadata.?labels[?'flink.apache.org/canary'] ||
    {{ include "flink-guard.records" . }}.exists(key,
    object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key])
- name: no-break-glass
  expression: >-
    !(object.metadata.?annotations[?'flink-guard.io/break-glass'].orValue('') != '' &&
    (oldObject == null || object.metadata.?annotations[?'flink-guard.io/break-glass'] !=
    oldObject.metadata.?annotations[?'flink-guard.io/break-glass']) &&
    {{- include "flink-guard.mayBreakGlass" . | nindent 4 }})
{{- end }}

{{/* A delete changes no annotation, so one left from an earlier incident must not count: it has to say "delete:". */}}
{{- define "flink-guard.deleteConditions" -}}
{{ include "flink-guard.commonConditions" . }}
- name: no-break-glass
  expression: >-
    !(oldObject.metadata.?annotations[?'flink-guard.io/break-glass'].orValue('').startsWith('delete:') &&
    {{- include "flink-guard.mayBreakGlass" . | nindent 4 }})
{{- end }}
