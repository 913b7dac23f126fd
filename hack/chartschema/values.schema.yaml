# The source of charts/flink-guard/values.schema.json. `make generate` adds the policy's schema to it.
$schema: http://json-schema.org/draft-07/schema#
title: flink-guard chart values
type: object
additionalProperties: false
definitions:
  port: {type: integer, minimum: 1, maximum: 65535}
  duration: {type: string, pattern: '^([0-9]+(h|m|s))+$'}
  name: {type: string, pattern: '^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$'}
  strings: {type: object, additionalProperties: {type: string}}
  objects: {type: array, items: {type: object}}
  extra:
    type: object
    additionalProperties: false
    properties:
      enabled: {type: boolean}
      labels: {$ref: '#/definitions/strings'}
properties:
  # Helm adds these two when the chart is a dependency of another.
  global: {type: object}
  enabled: {type: boolean}
  fullnameOverride: {$ref: '#/definitions/name'}
  image:
    type: object
    additionalProperties: false
    properties:
      repository: {type: string, minLength: 1}
      tag: {type: string}
      pullPolicy: {enum: [Always, IfNotPresent, Never]}
  imagePullSecrets: {$ref: '#/definitions/objects'}
  operator:
    type: object
    additionalProperties: false
    properties:
      serviceAccount: {allOf: [{$ref: '#/definitions/name'}, {minLength: 1}]}
      namespace: {$ref: '#/definitions/name'}
      namespaces: {type: array, items: {type: string, pattern: '^[a-z0-9][-a-z0-9]*(/[a-z0-9][-a-z0-9.]*)?$'}}
  rehearsal:
    type: object
    additionalProperties: false
    properties:
      namespaces: {type: array, items: {type: string, pattern: '^([*]|[a-z0-9][-a-z0-9]*)$'}}
      deadline: {$ref: '#/definitions/duration'}
      podsPerNamespace: {type: integer, minimum: 1}
      pods: {type: integer, minimum: 1}
      token: {type: string, pattern: '^([a-z0-9]{24,63})?$'}
  breakGlass:
    type: object
    additionalProperties: false
    properties:
      serviceAccounts: {type: array, items: {type: string, pattern: '^[a-z0-9][-a-z0-9]*/[a-z0-9][-a-z0-9.]*$'}}
  flinkRestURL: {type: string, pattern: '^(|off|https?://.+)$'}
  flinkRestTLS:
    type: object
    additionalProperties: false
    properties:
      secretName: {type: string}
      clientCertificate: {type: boolean}
  webhook:
    type: object
    additionalProperties: false
    properties:
      validateOnly: {type: boolean}
      failurePolicy: {enum: [Fail, Ignore]}
      timeoutSeconds: {type: integer, minimum: 1, maximum: 30}
      namespaceSelector:
        type: object
        additionalProperties: false
        properties:
          matchLabels: {$ref: '#/definitions/strings'}
          matchExpressions: {$ref: '#/definitions/objects'}
      annotations: {$ref: '#/definitions/strings'}
      skipDryRunsOf: {type: array, items: {type: string, minLength: 1}}
  certificates:
    type: object
    additionalProperties: false
    properties:
      mode: {enum: [self-managed, cert-manager, existing]}
      validity: {$ref: '#/definitions/duration'}
      caValidity: {$ref: '#/definitions/duration'}
      selfManaged:
        type: object
        additionalProperties: false
        properties:
          overlap: {$ref: '#/definitions/duration'}
      certManager:
        type: object
        additionalProperties: false
        properties:
          issuerRef:
            type: object
            additionalProperties: false
            dependencies: {kind: [name], group: [name]}
            properties:
              name: {type: string}
              kind: {type: string}
              group: {type: string}
      existing:
        type: object
        additionalProperties: false
        properties:
          secretName: {$ref: '#/definitions/name'}
          caBundle: {type: string, pattern: '^$|-----BEGIN CERTIFICATE-----'}
  ports:
    type: object
    additionalProperties: false
    properties:
      webhook: {type: [integer, 'null'], minimum: 1, maximum: 65535}
      metrics: {$ref: '#/definitions/port'}
      health: {$ref: '#/definitions/port'}
  service:
    type: object
    additionalProperties: false
    properties:
      port: {$ref: '#/definitions/port'}
  hostNetwork: {type: boolean}
  networkPolicy:
    type: object
    additionalProperties: false
    properties:
      enabled: {type: boolean}
      webhookFrom: {$ref: '#/definitions/objects'}
      metricsFrom: {$ref: '#/definitions/objects'}
      apiServerPorts: {type: array, minItems: 1, items: {$ref: '#/definitions/port'}}
      flinkRestPorts: {type: array, minItems: 1, items: {$ref: '#/definitions/port'}}
  replicas: {type: integer, minimum: 1}
  drainSeconds: {type: integer, minimum: 0}
  logLevel: {enum: [debug, info, warn, error]}
  resources: {type: object}
  podSecurityContext: {type: object}
  podAnnotations: {$ref: '#/definitions/strings'}
  podLabels: {$ref: '#/definitions/strings'}
  priorityClassName: {type: string}
  nodeSelector: {$ref: '#/definitions/strings'}
  tolerations: {$ref: '#/definitions/objects'}
  affinity: {type: object}
  monitoring:
    type: object
    additionalProperties: false
    properties:
      serviceMonitor: {$ref: '#/definitions/extra'}
      alerts: {$ref: '#/definitions/extra'}
      dashboard: {$ref: '#/definitions/extra'}
  reporter:
    type: object
    additionalProperties: false
    properties:
      enabled: {type: boolean}
      interval: {$ref: '#/definitions/duration'}
      aggregateToView: {type: boolean}
      writesPerSecond: {type: number, exclusiveMinimum: 0}
      resources: {type: object}
