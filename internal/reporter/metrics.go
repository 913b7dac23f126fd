package reporter

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// metrics are about the reporter itself.
type metrics struct {
	writes                   *prometheus.CounterVec
	errors                   prometheus.Counter
	lastPass, idleExemptions prometheus.Gauge
}

func newMetrics(registry prometheus.Registerer) *metrics {
	with := promauto.With(registry)
	m := &metrics{
		writes: with.NewCounterVec(prometheus.CounterOpts{
			Name: "flink_guard_reporter_writes_total", Help: "Writes of Events and Reports.",
		}, []string{"kind", "result"}),
		errors: with.NewCounter(prometheus.CounterOpts{
			Name: "flink_guard_reporter_errors_total", Help: "Failures to read, judge or publish a resource.",
		}),
		lastPass: with.NewGauge(prometheus.GaugeOpts{
			Name: "flink_guard_reporter_last_pass_timestamp_seconds", Help: "When every resource had last been judged. 0 until the first pass ends.",
		}),
		idleExemptions: with.NewGauge(prometheus.GaugeOpts{
			Name: "flink_guard_idle_exemptions", Help: "Exemptions of the policy that have expired, or match no resource. The log names them.",
		}),
	}
	for _, kind := range []string{"Event", "Report"} {
		m.writes.WithLabelValues(kind, "success")
		m.writes.WithLabelValues(kind, "failure")
	}
	return m
}

func (m *metrics) wrote(kind string, err error) {
	result := "success"
	if err != nil {
		result = "failure"
	}
	m.writes.WithLabelValues(kind, result).Inc()
}
