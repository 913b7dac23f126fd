apiVersion: v1
kind: Namespace
metadata:
  name: flink-guard
  labels:
    app.kubernetes.io/name: flink-guard
    pod-security.kubernetes.io/enforce: restricted
