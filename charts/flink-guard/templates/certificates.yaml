{{- $name := include "flink-guard.name" . -}}
{{- $certificates := .Values.certificates -}}
{{- if eq $certificates.mode "self-managed" -}}
# The replicas fill it. RBAC cannot limit the right to create to one name, so the chart creates it.
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "flink-guard.secretName" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "flink-guard.labels" . | nindent 4 }}
type: Opaque
{{- else if eq $certificates.mode "cert-manager" -}}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "flink-guard.metadata" . | nindent 2 }}
spec:
  secretName: {{ include "flink-guard.secretName" . }}
  secretTemplate:
    labels:
      {{- include "flink-guard.selector" . | nindent 6 }}
  dnsNames: {{ include "flink-guard.dnsNames" . }}
  duration: {{ $certificates.validity }}
  usages: [digital signature, server auth]
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef:
    {{- toYaml ($certificates.certManager.issuerRef | default (dict "kind" "Issuer" "name" $name)) | nindent 4 }}
{{- if not $certificates.certManager.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "flink-guard.metadata" . | nindent 2 }}
spec:
  ca:
    secretName: {{ $name }}-ca
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}-ca
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "flink-guard.labels" . | nindent 4 }}
spec:
  isCA: true
  commonName: flink-guard CA
  secretName: {{ $name }}-ca
  secretTemplate:
    labels:
      {{- include "flink-guard.selector" . | nindent 6 }}
  duration: {{ $certificates.caValidity }}
  # cert-manager replaces caBundle at once. With the same key, the renewed CA still vouches for what is being served.
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: {{ $name }}-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-self-signed
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "flink-guard.labels" . | nindent 4 }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
