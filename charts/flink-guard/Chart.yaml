apiVersion: v2
name: flink-guard
description: An admission webhook that keeps Apache Flink jobs from losing state or failing to start
type: application
version: 0.3.0
appVersion: 0.3.0
# matchConditions, which keep a cluster usable while the webhook is down, are stable from 1.30.
kubeVersion: ">=1.30.0-0"
keywords: [flink, admission, webhook, policy]
