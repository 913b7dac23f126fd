package rehearser

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
)

// The values of the label result.
const passed, failed, unchecked, notStarted = "passed", "failed", "unchecked", "not_started"

// maxEventMessage is Kubernetes' limit.
const maxEventMessage = 1024

func resultOf(o *rehearsal.Outcome) string {
	switch {
	case o.Failed():
		return failed
	case o.Passed():
		return passed
	}
	return unchecked
}

type metrics struct {
	results  *prometheus.CounterVec
	duration prometheus.Observer
}

func newMetrics(registry prometheus.Registerer, running func() int) *metrics {
	with := promauto.With(registry)
	m := &metrics{
		results: with.NewCounterVec(prometheus.CounterOpts{Name: "flink_guard_rehearsals_total", Help: "Rehearsals, by how they ended."}, []string{"result"}),
		duration: with.NewHistogram(prometheus.HistogramOpts{
			Name: "flink_guard_rehearsal_duration_seconds", Help: "Time from a rehearsal's pod to its result.", Buckets: []float64{2, 5, 10, 20, 40, 80, 160},
		}),
	}
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "flink_guard_rehearsals_running", Help: "Rehearsals that have no result yet. Each replica counts all."},
		func() float64 { return float64(running()) })
	for _, result := range []string{passed, failed, unchecked, notStarted} {
		m.results.WithLabelValues(result)
	}
	return m
}

// eventFor tells of a result on the resource that was rehearsed.
func eventFor(r *record, o *rehearsal.Outcome) *corev1.Event {
	var text string
	kind, reason := corev1.EventTypeWarning, "RehearsalFailed"
	switch {
	case o.Fault != nil:
		text = fmt.Sprintf("failed: the container %s does not start: %s", redact.Quote(o.Fault.Container), o.Fault.Cause)
	case o.Failed():
		worst := o.Findings[slices.IndexFunc(o.Findings, func(f rehearsal.Finding) bool { return f.Denies })]
		text = fmt.Sprintf("failed: %s [%s]", worst.Message, worst.Rule)
	case o.Passed():
		kind, reason, text = corev1.EventTypeNormal, "RehearsalPassed", "passed"
	default:
		reason, text = "RehearsalUnchecked", "came to no result: "+o.Unchecked
	}
	text = redact.Printable(fmt.Sprintf("The rehearsal in the pod %s %s", r.Name, text))
	now, resource := metav1.Now(), r.Resource
	resource.Namespace = r.Namespace
	return &corev1.Event{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Event"}, ObjectMeta: metav1.ObjectMeta{GenerateName: r.Name + "."},
		InvolvedObject: resource, Type: kind, Reason: reason, Message: strings.ToValidUTF8(text[:min(len(text), maxEventMessage)], ""),
		Source: corev1.EventSource{Component: "flink-guard"}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}
}
