{{- $name := include "flink-guard.name" . -}}
{{- $certificates := .Values.certificates -}}
{{- $port := include "flink-guard.webhookPort" . -}}
{{- if and .Values.hostNetwork (eq $port "10250") -}}
{{- fail "with hostNetwork the kubelet holds port 10250, so set ports.webhook to a free one, such as 10260" -}}
{{- end -}}
{{- if and (eq $certificates.mode "existing") (not $certificates.existing.caBundle) (not .Values.webhook.annotations) -}}
{{- fail "certificates.mode is existing, so set certificates.existing.caBundle, or webhook.annotations for whatever injects it" -}}
{{- end -}}
{{- range $server := include "flink-guard.servers" . | fromJsonArray }}
{{- with $ }}
{{- /* The rehearsals' replicas mount the certificate that the others keep. */}}
{{- $keepsCertificate := and (eq $certificates.mode "self-managed") (not $server.rehearses) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "flink-guard.serverMetadata" (list . $server) | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      {{- toYaml $server.selector | nindent 6 }}
  template:
    metadata:
      labels:
        {{- /* The API server is outside any mesh, so mutual TLS would shut it out. Ambient mode cannot leave out a single port. */}}
        {{- toYaml (merge dict $server.labels .Values.podLabels (dict "istio.io/dataplane-mode" "none")) | nindent 8 }}
      annotations:
        {{- $outsideMesh := dict "traffic.sidecar.istio.io/excludeInboundPorts" $port "config.linkerd.io/skip-inbound-ports" $port }}
        {{- toYaml (merge dict (.Values.podAnnotations | default dict) $outsideMesh) | nindent 8 }}
    spec:
      serviceAccountName: {{ $server.name }}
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
              {{- toYaml $server.selector | nindent 14 }}
        {{- end }}
      containers:
        - name: webhook
          image: {{ include "flink-guard.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --port={{ $port }}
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
            {{- if $server.rehearses }}
            {{- include "flink-guard.rehearsalArgs" . | nindent 12 }}
            {{- end }}
            {{- if $keepsCertificate }}
            - --cert-secret={{ .Release.Namespace }}/{{ include "flink-guard.secretName" . }}
            {{- range include "flink-guard.dnsNames" . | fromJsonArray }}
            - --cert-dns-name={{ . }}
            {{- end }}
            - --webhook-configuration={{ $name }}
            - --cert-validity={{ $certificates.validity }}
            - --ca-validity={{ $certificates.caValidity }}
            - --ca-overlap={{ $certificates.selfManaged.overlap }}
            {{- else }}
            - --cert-dir=/etc/flink-guard/tls
            {{- end }}
            {{- if and (eq $certificates.mode "cert-manager") (not $server.rehearses) }}
            - --cert-manager-certificate={{ .Release.Namespace }}/{{ $name }}
            {{- end }}
          env:
            {{- include "flink-guard.runtimeEnv" .Values.resources | nindent 12 }}
          ports:
            - {name: https, containerPort: {{ $port }}}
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
            {{- if not $keepsCertificate }}
            - {name: tls, mountPath: /etc/flink-guard/tls, readOnly: true}
            {{- end }}
      volumes:
        {{- with (.Values.flinkRestTLS | default dict).secretName }}
        - {name: flink-rest, secret: {secretName: {{ . | quote }}}}
        {{- end }}
        - name: policy
          configMap:
            name: {{ $name }}
        {{- if not $keepsCertificate }}
        - name: tls
          secret:
            secretName: {{ include "flink-guard.secretName" . }}
            {{- if $server.rehearses }}
            {{- /* Not the CA's key. The pod waits until these two are there. */}}
            items: [{key: tls.crt, path: tls.crt}, {key: tls.key, path: tls.key}]
            {{- else }}
            {{- /* A pod that starts before cert-manager has issued anything can say why it is waiting. */}}
            optional: {{ eq $certificates.mode "cert-manager" }}
            {{- end }}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "flink-guard.serverMetadata" (list . $server) | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- toYaml $server.selector | nindent 6 }}
{{- end }}
{{- end }}
