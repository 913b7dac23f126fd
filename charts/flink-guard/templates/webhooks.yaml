apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ include "flink-guard.name" . }}
  labels:
    {{- include "flink-guard.labels" . | nindent 4 }}
  annotations:
    {{- include "flink-guard.webhookAnnotations" . | nindent 4 }}
webhooks:
  - name: validate.flink-guard.io
    failurePolicy: {{ .Values.webhook.failurePolicy }}
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [flinkdeployments, flinkdeployments/scale, flinksessionjobs, flinkbluegreendeployments]
    {{- include "flink-guard.client" (list . "/validate") | nindent 4 }}
    matchConditions:
      {{- include "flink-guard.writeConditions" . | nindent 6 }}
      {{- include "flink-guard.notADiff" . | nindent 6 }}
  # Fails open, because snapshots are needed to save state in an incident and to finish an upgrade.
  - name: snapshots.validate.flink-guard.io
    failurePolicy: Ignore
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [flinkstatesnapshots]
    {{- include "flink-guard.client" (list . "/validate") | nindent 4 }}
    matchConditions:
      {{- include "flink-guard.writeConditions" . | nindent 6 }}
      {{- include "flink-guard.notADiff" . | nindent 6 }}
  - name: delete.validate.flink-guard.io
    failurePolicy: {{ include "flink-guard.deleteFailurePolicy" . }}
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        operations: [DELETE]
        resources: [flinkdeployments, flinksessionjobs, flinkbluegreendeployments]
    {{- include "flink-guard.client" (list . "/validate") | nindent 4 }}
    matchConditions:
      {{- include "flink-guard.deleteConditions" . | nindent 6 }}
  # Logs and counts break-glass, and never denies.
  - name: break-glass.validate.flink-guard.io
    failurePolicy: Ignore
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE, DELETE]
        resources: [flinkdeployments, flinksessionjobs, flinkbluegreendeployments]
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [flinkstatesnapshots]
    {{- include "flink-guard.client" (list . "/validate/break-glass") | nindent 4 }}
    matchConditions:
      {{- include "flink-guard.breakGlassConditions" . | nindent 6 }}
  {{- if include "flink-guard.rehearses" . }}
  {{- range $path := list "/rehearse" (include "flink-guard.rehearsalPath" .) }}
  {{- if eq $path "/rehearse" }}
  - name: rehearse.flink-guard.io
    failurePolicy: {{ $.Values.webhook.failurePolicy }}
  {{- else }}
  # Only this call starts a pod. It fails open, because the API server shows users the URL of one that fails closed.
  - name: start.rehearse.flink-guard.io
    failurePolicy: Ignore
  {{- end }}
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [flinkdeployments, flinksessionjobs, flinkbluegreendeployments]
    {{- include "flink-guard.client" (list $ $path) | nindent 4 }}
    matchConditions:
      {{- include "flink-guard.writeConditions" $ | nindent 6 }}
      {{- /* These two go through even while the rehearsals' replicas are down. */}}
      - name: no-dry-run
        expression: >-
          !request.?dryRun.orValue(false) ||
          (request.operation == 'CREATE' && request.?options.?fieldManager.orValue('') == 'flink-guard-doctor')
      - name: not-suspended
        expression: >-
          object.?spec.?job.?state.or(object.?spec.?template.?spec.?job.?state).orValue('') != 'suspended'
  {{- end }}
  {{- end }}
{{- if not .Values.webhook.validateOnly }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: {{ include "flink-guard.name" . }}
  labels:
    {{- include "flink-guard.labels" . | nindent 4 }}
  annotations:
    {{- include "flink-guard.webhookAnnotations" . | nindent 4 }}
webhooks:
  - name: mutate.flink-guard.io
    failurePolicy: {{ .Values.webhook.failurePolicy }}
    # A later webhook can change what should be filled, for example by turning HA on.
    reinvocationPolicy: IfNeeded
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [flinkdeployments, flinksessionjobs, flinkbluegreendeployments]
    {{- include "flink-guard.client" (list . "/mutate") | nindent 4 }}
    matchConditions:
      {{- include "flink-guard.writeConditions" . | nindent 6 }}
  # Keeps filled values through a break-glass write, and records who made it.
  - name: break-glass.mutate.flink-guard.io
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [flinkdeployments, flinksessionjobs, flinkbluegreendeployments]
    {{- include "flink-guard.client" (list . "/mutate/break-glass") | nindent 4 }}
    matchConditions:
      {{- include "flink-guard.breakGlassConditions" . | nindent 6 }}
{{- end }}
