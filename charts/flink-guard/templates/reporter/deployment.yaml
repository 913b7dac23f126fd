{{- if (.Values.reporter).enabled -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "flink-guard.reporterMetadata" . | nindent 2 }}
spec:
  replicas: 1
  {{- /* Two at once would count every finding twice, and nothing waits for the reporter. */}}
  strategy:
    type: Recreate
  selector:
    matchLabels:
      {{- include "flink-guard.reporterSelector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- toYaml (merge (include "flink-guard.reporterLabels" . | fromYaml) .Values.podLabels) | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "flink-guard.reporterName" . }}
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $field, $value := pick .Values "imagePullSecrets" "nodeSelector" "tolerations" }}
      {{- if $value }}
      {{- toYaml (dict $field $value) | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- /* Pod affinities are meant for the webhook's replicas. */}}
      {{- with .Values.affinity.nodeAffinity }}
      {{- toYaml (dict "affinity" (dict "nodeAffinity" .)) | nindent 6 }}
      {{- end }}
      containers:
        - name: reporter
          image: {{ include "flink-guard.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [/usr/local/bin/flink-guard]
          args:
            - report
            - --policy=/etc/flink-guard/policy/policy.yaml
            - --interval={{ .Values.reporter.interval }}
            - --writes-per-second={{ .Values.reporter.writesPerSecond }}
            - --metrics-bind-address=:{{ .Values.ports.metrics }}
            - --log-level={{ .Values.logLevel }}
            {{- with include "flink-guard.selectorText" .Values.webhook.namespaceSelector }}
            - {{ printf "--namespace-selector=%s" . | quote }}
            {{- end }}
            {{- with include "flink-guard.operatorArgs" . | trim }}
            {{- . | nindent 12 }}
            {{- end }}
            {{- with include "flink-guard.flinkRestArgs" . | trim }}
            {{- . | nindent 12 }}
            {{- end }}
          env:
            {{- include "flink-guard.runtimeEnv" .Values.reporter.resources | nindent 12 }}
          ports:
            - {name: metrics, containerPort: {{ .Values.ports.metrics }}}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 3
            failureThreshold: 6
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            {{- toYaml .Values.reporter.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: policy, mountPath: /etc/flink-guard/policy, readOnly: true}
            {{- if (.Values.flinkRestTLS | default dict).secretName }}
            - {name: flink-rest, mountPath: /etc/flink-guard/flink-rest, readOnly: true}
            {{- end }}
      volumes:
        {{- with (.Values.flinkRestTLS | default dict).secretName }}
        - {name: flink-rest, secret: {secretName: {{ . | quote }}}}
        {{- end }}
        - name: policy
          configMap:
            name: {{ include "flink-guard.name" . }}
{{- end }}
