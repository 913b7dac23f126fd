# flink-guard with the chart's default values. Build an overlay on this directory
# to name your image and to patch the policy; see docs/chart.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - flink-guard.yaml
