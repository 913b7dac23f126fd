{{- range $server := include "flink-guard.servers" . | fromJsonArray }}
{{- with $ }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "flink-guard.serverMetadata" (list . $server) | nindent 2 }}
spec:
  selector:
    {{- toYaml $server.selector | nindent 4 }}
  ports:
    - {name: https, port: {{ .Values.service.port }}, targetPort: https}
    - {name: metrics, port: {{ .Values.ports.metrics }}, targetPort: metrics}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "flink-guard.serverMetadata" (list . $server) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- toYaml $server.selector | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    {{- range $port, $peers := dict "https" .Values.networkPolicy.webhookFrom "metrics" .Values.networkPolicy.metricsFrom }}
    - ports:
        - {protocol: TCP, port: {{ $port }}}
      {{- with $peers }}
      from:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- end }}
  egress:
    {{- include "flink-guard.egress" . | nindent 4 }}
{{- end }}
{{- end }}
{{- end }}
