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
  # A snapshot is how state is saved in an incident, and how the operator finishes an upgrade.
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
    rules:
      - apiGroups: [flink.apache.org]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [flinkdeployments, flinksessionjobs, flinkbluegreendeployments]
    {{- include "flink-guard.client" (list . "/mutate") | nindent 4 }}
    matchConditions:
      {{- include "flink-guard.writeConditions" . | nindent 6 }}
      # A deployment that sets all three defaults itself, and has none of our records, saves the call.
      - name: has-work
        expression: >-
          [object, oldObject].exists(o, o != null && {{ include "flink-guard.records" . }}
          .exists(key, o.metadata.?annotations[?key].hasValue())) ||
          !object.?spec.?serviceAccount.hasValue() || type(object.spec.?flinkConfiguration.orValue('')) != map ||
          ['pipeline.max-parallelism', 'high-availability.storageDir'].exists(key, !(key in object.spec.flinkConfiguration) ||
          object.spec.flinkConfiguration[key] == null || object.spec.flinkConfiguration[key] == '')
      # So does the commonest update: a new image or restart nonce drops nothing that would need carrying.
      - name: more-than-a-restart
        expression: >-
          oldObject == null || !has(object.spec) || !has(oldObject.spec) || size(object.spec) != size(oldObject.spec) ||
          object.metadata.?annotations[?'flink-guard.io/defaulted'] != oldObject.metadata.?annotations[?'flink-guard.io/defaulted'] ||
          [object, oldObject].exists(o, o.metadata.?annotations[?'flink-guard.io/state-max-parallelism'].hasValue()) ||
          object.spec.exists(field, !(field in oldObject.spec) ||
          !(field in ['image', 'restartNonce']) && object.spec[field] != oldObject.spec[field])
{{- end }}
