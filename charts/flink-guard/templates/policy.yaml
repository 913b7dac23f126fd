apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "flink-guard.metadata" . | nindent 2 }}
data:
  policy.yaml: |
    {{- toYaml (merge (dict "apiVersion" "flink-guard.io/v1alpha1" "kind" "Policy") .Values.policy) | nindent 4 }}
