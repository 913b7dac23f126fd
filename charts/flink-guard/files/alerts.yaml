groups:
  - name: flink-guard
    rules:
      - alert: FlinkGuardDown
        expr: absent(up{job="flink-guard"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No flink-guard replica is running, so Flink specs cannot change. Running jobs are not affected.
      - alert: FlinkGuardCallsFailing
        expr: sum(rate(apiserver_admission_webhook_rejection_count{name=~".*\\.flink-guard\\.io", error_type="calling_webhook_error"}[5m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The API server refuses Flink changes because it cannot call flink-guard. Run flink-guard doctor.
      - alert: FlinkGuardPolicyInvalid
        expr: min(flink_guard_policy_valid{job="flink-guard"}) == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The policy is broken. Running replicas keep the last good one, but no new replica can start. Their log has the reason.
      - alert: FlinkGuardCertificateNotRenewing
        expr: min(flink_guard_certificate_ready{job="flink-guard"}) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The serving certificate cannot be issued or renewed. The replicas' log has the reason.
      - alert: FlinkGuardCertificateExpiring
        expr: >-
          min((flink_guard_certificate_expiry_timestamp_seconds{job="flink-guard"} > 0)
          unless flink_guard_certificate_renewal_timestamp_seconds{job="flink-guard"} > time()) - time() < 7 * 86400
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The serving certificate expires within a week, and no renewal is scheduled.
      - alert: FlinkGuardInternalErrors
        expr: sum by (rule) (increase(flink_guard_internal_errors_total{job="flink-guard"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A check failed with an internal error. The replicas' log names the resource.
      - alert: FlinkGuardSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(flink_guard_request_duration_seconds_bucket{job="flink-guard"}[10m]))) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: One admission in a hundred takes more than half a second.
