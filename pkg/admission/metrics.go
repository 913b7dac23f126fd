package admission

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// metrics has a fixed number of series, because no label holds a user's text. Each
// starts at zero, or Prometheus's increase() would miss the first event.
type metrics struct {
	requests  map[requestLabels]prometheus.Counter
	durations map[string]prometheus.Observer // by phase

	badRequests, findings, wouldDeny, breakGlass, fills, acknowledgements, exemptions, failures *prometheus.CounterVec
}

type requestLabels struct {
	phase     string
	kind      api.Kind
	operation admissionv1.Operation
	result    string
}

// Values of labels.
const (
	allowed, patched, denied = "allowed", "patched", "denied"
	filled, carried          = "filled", "carried"
	other                    = "other"
)

func newMetrics(registry prometheus.Registerer) *metrics {
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return promauto.With(registry).NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	requests := counters("flink_guard_requests_total", "Admission reviews answered.", "webhook", "kind", "operation", "result")
	durations := promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{
		Name: "flink_guard_request_duration_seconds", Help: "Time from a request's headers to its answer.",
		Buckets: []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5},
	}, []string{"webhook"})
	m := &metrics{
		requests:         map[requestLabels]prometheus.Counter{},
		durations:        map[string]prometheus.Observer{},
		badRequests:      counters("flink_guard_bad_requests_total", "Requests that got an HTTP error instead of a verdict.", "reason"),
		findings:         counters("flink_guard_findings_total", "Denials and warnings.", "rule", "action"),
		wouldDeny:        counters("flink_guard_would_deny_total", "Warnings that mode enforce would deny.", "rule"),
		breakGlass:       counters("flink_guard_break_glass_total", "Requests that broke glass, except in dry runs.", "operation"),
		fills:            counters("flink_guard_defaults_total", "Values filled in or carried over, except in dry runs.", "key", "source"),
		acknowledgements: counters("flink_guard_acknowledgements_total", "State losses admitted because they were acknowledged, except in dry runs.", "rule"),
		exemptions:       counters("flink_guard_exemptions_total", "Rules that an exemption lifted from an admitted write, except in dry runs.", "rule"),
		failures:         counters("flink_guard_internal_errors_total", "Panics, by the rule that raised them, if any.", "rule"),
	}

	resolve := func(l requestLabels) {
		m.requests[l] = requests.WithLabelValues(l.phase, string(l.kind), string(l.operation), l.result)
	}
	for phase, otherResult := range map[string]string{mutating.name: patched, validating.name: denied, rehearsing: denied} {
		m.durations[phase] = durations.WithLabelValues(phase)
		resolve(requestLabels{phase, other, other, allowed})
		for _, kind := range api.Kinds {
			for _, operation := range operations {
				resolve(requestLabels{phase, kind, operation, allowed})
				resolve(requestLabels{phase, kind, operation, otherResult})
			}
		}
	}
	for _, reason := range []string{malformed, tooLarge, timedOut, overloaded} {
		m.badRequests.WithLabelValues(reason)
	}
	for _, key := range defaults.Keys {
		m.fills.WithLabelValues(key, filled)
		m.fills.WithLabelValues(key, carried)
	}
	for _, operation := range []admissionv1.Operation{admissionv1.Create, admissionv1.Update, admissionv1.Delete} {
		m.breakGlass.WithLabelValues(string(operation))
	}
	m.failures.WithLabelValues("")
	m.findings.WithLabelValues(guard.UnreadableRule, string(rule.Deny))
	return m
}

// expect starts the series of the rules.
func (m *metrics) expect(rules []rule.Rule) {
	for _, r := range rules {
		m.findings.WithLabelValues(r.ID, string(rule.Deny))
		m.findings.WithLabelValues(r.ID, string(rule.Warn))
		m.wouldDeny.WithLabelValues(r.ID)
		m.exemptions.WithLabelValues(r.ID)
		m.failures.WithLabelValues(r.ID)
		if r.Class == rule.StateLoss {
			m.acknowledgements.WithLabelValues(r.ID)
		}
	}
}

func (m *metrics) count(p phase, req *request, o *outcome) {
	labels := requestLabels{p.name, req.Kind.Kind, req.Operation, allowed}
	switch {
	case !req.isFlink():
		labels.kind, labels.operation = other, other
	case !o.Allowed():
		labels.result = denied
	case o.patch != nil:
		labels.result = patched
	}
	m.requests[labels].Inc()
	for _, f := range o.Findings {
		m.findings.WithLabelValues(f.Rule, string(f.Action)).Inc()
		if f.WouldDeny {
			m.wouldDeny.WithLabelValues(f.Rule).Inc()
		}
	}
	for _, failure := range o.Failures {
		m.failures.WithLabelValues(failure.Rule).Inc()
	}

	// The rest count what happened to a job, which every kubectl diff would inflate.
	if req.DryRun || labels.result == denied {
		return
	}
	if o.breakGlassReason != "" {
		m.breakGlass.WithLabelValues(string(req.Operation)).Inc()
	}
	for _, fill := range o.fills {
		source := filled
		if fill.Carried {
			source = carried
		}
		m.fills.WithLabelValues(fill.Key, source).Inc()
	}
	for _, a := range o.Acknowledged {
		m.acknowledgements.WithLabelValues(a.Rule).Inc()
	}
	for _, e := range o.Exempted {
		m.exemptions.WithLabelValues(e.Rules[0]).Inc()
	}
}
