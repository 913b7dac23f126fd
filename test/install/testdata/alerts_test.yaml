# For `promtool test rules`. A check without exp_samples says that the alert is silent.
rule_files: [rules.yaml]
tests:
  - name: one replica down is no emergency, but both are
    interval: 1m
    input_series:
      - series: 'up{job="flink-guard", pod="a"}'
        values: 0x40
      - series: 'up{job="flink-guard", pod="b"}'
        values: 1x20 0x20
    promql_expr_test:
      - expr: count(ALERTS{alertname="FlinkGuardDown", alertstate="firing"})
        eval_time: 20m
      - expr: count(ALERTS{alertname="FlinkGuardDown", alertstate="firing"})
        eval_time: 27m
        exp_samples: [{labels: '{}', value: 1}]

  - name: only our own failed calls count, not denials
    interval: 1m
    input_series:
      - series: 'apiserver_admission_webhook_rejection_count{name="validate.flink-guard.io", error_type="no_error"}'
        values: 0+5x60
      - series: 'apiserver_admission_webhook_rejection_count{name="other.example.com", error_type="calling_webhook_error"}'
        values: 0+5x60
      - series: 'apiserver_admission_webhook_rejection_count{name="mutate.flink-guard.io", error_type="calling_webhook_error"}'
        values: 0x30 1+1x30
    promql_expr_test:
      - expr: count(ALERTS{alertname="FlinkGuardCallsFailing", alertstate="firing"})
        eval_time: 30m
      - expr: count(ALERTS{alertname="FlinkGuardCallsFailing", alertstate="firing"})
        eval_time: 45m
        exp_samples: [{labels: '{}', value: 1}]

  - name: a broken policy
    interval: 1m
    input_series:
      - series: 'flink_guard_policy_valid{job="flink-guard"}'
        values: 1x10 0x10
    promql_expr_test:
      - expr: count(ALERTS{alertname="FlinkGuardPolicyInvalid", alertstate="firing"})
        eval_time: 10m
      - expr: count(ALERTS{alertname="FlinkGuardPolicyInvalid", alertstate="firing"})
        eval_time: 14m
        exp_samples: [{labels: '{}', value: 1}]

  - name: a short hitch in renewal passes unremarked
    interval: 1m
    input_series:
      - series: 'flink_guard_certificate_ready{job="flink-guard"}'
        values: 0x10 1 0x20
    promql_expr_test:
      - expr: count(ALERTS{alertname="FlinkGuardCertificateNotRenewing", alertstate="firing"})
        eval_time: 10m
      - expr: count(ALERTS{alertname="FlinkGuardCertificateNotRenewing", alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{}', value: 1}]

  - name: a short-lived certificate is fine until its renewal is overdue
    interval: 1m
    input_series:
      - series: 'flink_guard_certificate_expiry_timestamp_seconds{job="flink-guard"}'
        values: 86400x120
      - series: 'flink_guard_certificate_renewal_timestamp_seconds{job="flink-guard"}'
        values: 3600x120
    promql_expr_test:
      - expr: count(ALERTS{alertname="FlinkGuardCertificateExpiring", alertstate="firing"})
        eval_time: 59m
      - expr: count(ALERTS{alertname="FlinkGuardCertificateExpiring", alertstate="firing"})
        eval_time: 95m
        exp_samples: [{labels: '{}', value: 1}]

  - name: a certificate that nothing renews, a week and an hour from its end
    interval: 1m
    input_series:
      - series: 'flink_guard_certificate_expiry_timestamp_seconds{job="flink-guard"}'
        values: 608400x120
      - series: 'flink_guard_certificate_renewal_timestamp_seconds{job="flink-guard"}'
        values: 0x120
    promql_expr_test:
      - expr: count(ALERTS{alertname="FlinkGuardCertificateExpiring", alertstate="firing"})
        eval_time: 59m
      - expr: count(ALERTS{alertname="FlinkGuardCertificateExpiring", alertstate="firing"})
        eval_time: 95m
        exp_samples: [{labels: '{}', value: 1}]

  - name: one internal error
    interval: 1m
    input_series:
      - series: 'flink_guard_internal_errors_total{job="flink-guard", rule="ha-config"}'
        values: 0x10 1x30
    promql_expr_test:
      - expr: count(ALERTS{alertname="FlinkGuardInternalErrors", alertstate="firing"})
        eval_time: 10m
      - expr: count(ALERTS{alertname="FlinkGuardInternalErrors", alertstate="firing"})
        eval_time: 12m
        exp_samples: [{labels: '{}', value: 1}]
      - expr: count(ALERTS{alertname="FlinkGuardInternalErrors", alertstate="firing"})
        eval_time: 30m

  - name: slow answers
    interval: 1m
    input_series:
      - series: 'flink_guard_request_duration_seconds_bucket{job="flink-guard", le="0.1"}'
        values: 0+10x20 200x40
      - series: 'flink_guard_request_duration_seconds_bucket{job="flink-guard", le="1"}'
        values: 0+10x60
      - series: 'flink_guard_request_duration_seconds_bucket{job="flink-guard", le="+Inf"}'
        values: 0+10x60
    promql_expr_test:
      - expr: count(ALERTS{alertname="FlinkGuardSlow", alertstate="firing"})
        eval_time: 20m
      - expr: count(ALERTS{alertname="FlinkGuardSlow", alertstate="firing"})
        eval_time: 40m
        exp_samples: [{labels: '{}', value: 1}]
