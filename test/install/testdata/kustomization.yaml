resources: [DEPLOY]
images:
  - {name: flink-guard, newName: registry.example.com/flink-guard}
patches:
  - patch: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: flink-guard, namespace: flink-guard}
      data:
        policy.yaml: |
          profile: strict
  - target: {kind: ValidatingWebhookConfiguration}
    patch: |
      - {op: replace, path: /webhooks/0/clientConfig/service/port, value: PORT}
      - {op: replace, path: /webhooks/1/clientConfig/service/port, value: PORT}
      - {op: replace, path: /webhooks/2/clientConfig/service/port, value: PORT}
  - target: {kind: MutatingWebhookConfiguration}
    patch: |
      - {op: replace, path: /webhooks/0/clientConfig/service/port, value: PORT}
