{{- $name := include "flink-guard.name" . -}}
{{- $certificates := .Values.certificates -}}
{{- $selfManaged := eq $certificates.mode "self-managed" -}}
{{- if and .Values.hostNetwork (eq (int .Values.ports.webhook) 10250) -}}
{{- fail "with hostNetwork the kubelet holds port 10250, so set ports.webhook to a free one, such as 10260" -}}
{{- end -}}
{{- if and (eq $certificates.mode "existing") (not $certificates.existing.caBundle) (not .Values.webhook.annotations) -}}
{{- fail "certificates.mode is existing, so set certificates.existing.caBundle, or webhook.annotations for whatever injects it" -}}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "flink-guard.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      {{- include "flink-guard.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- toYaml (merge (include "flink-guard.labels" . | fromYaml) .Values.podLabels) | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      terminationGracePeriodSeconds: {{ add .Values.drainSeconds 30 }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $field, $value := pick .Values "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- if $value }}
      {{- toYaml (dict $field $value) | nindent 6 }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "flink-guard.selector" $ | nindent 14 }}
        {{- end }}
      containers:
        - name: webhook
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --port={{ .Values.ports.webhook }}
            - --metrics-bind-address=:{{ .Values.ports.metrics }}
            - --health-probe-bind-address=:{{ .Values.ports.health }}
            - --policy=/etc/flink-guard/policy/policy.yaml
            - --drain-period={{ .Values.drainSeconds }}s
            - --log-level={{ .Values.logLevel }}
            {{- with include "flink-guard.operatorArgs" . | trim }}
            {{- . | nindent 12 }}
            {{- end }}
            {{- with include "flink-guard.flinkRestArgs" . | trim }}
            {{- . | nindent 12 }}
            {{- end }}
            {{- if $selfManaged }}
            - --cert-secret={{ .Release.Namespace }}/{{ include "flink-guard.secretName" . }}
            - --cert-dns-name={{ include "flink-guard.dnsName" . }}
            - --webhook-configuration={{ $name }}
            - --cert-validity={{ $certificates.validity }}
            - --ca-validity={{ $certificates.caValidity }}
            - --ca-overlap={{ $certificates.selfManaged.overlap }}
            {{- else }}
            - --cert-dir=/etc/flink-guard/tls
            {{- end }}
            {{- if eq $certificates.mode "cert-manager" }}
            - --cert-manager-certificate={{ .Release.Namespace }}/{{ $name }}
            {{- end }}
          env:
            {{- include "flink-guard.runtimeEnv" .Values.resources | nindent 12 }}
          ports:
            - {name: https, containerPort: {{ .Values.ports.webhook }}}
            - {name: metrics, containerPort: {{ .Values.ports.metrics }}}
            - {name: health, containerPort: {{ .Values.ports.health }}}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 3
            failureThreshold: 6
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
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
            {{- if not $selfManaged }}
            - {name: tls, mountPath: /etc/flink-guard/tls, readOnly: true}
            {{- end }}
      volumes:
        {{- with (.Values.flinkRestTLS | default dict).secretName }}
        - {name: flink-rest, secret: {secretName: {{ . | quote }}}}
        {{- end }}
        - name: policy
          configMap:
            name: {{ $name }}
        {{- if not $selfManaged }}
        - name: tls
          secret:
            secretName: {{ include "flink-guard.secretName" . }}
            {{- /* A pod that starts before cert-manager has issued anything can say why it is waiting. */}}
            optional: {{ eq $certificates.mode "cert-manager" }}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "flink-guard.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "flink-guard.selector" . | nindent 6 }}
