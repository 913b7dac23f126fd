package admission

import (
	"fmt"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/sample"
)

func annotate(name, value string) func(sample.Object) {
	return func(o sample.Object) { sample.At(o, "metadata")["annotations"] = sample.Object{name: value} }
}

func TestDenialsAcknowledgementsAndExemptionsAreLoggedWithTheUserAuditedAndCounted(t *testing.T) {
	loses := finds("loses-state", rule.StateLoss, "loses state")
	loses.When = rule.OnUpdate
	edit := sample.Update(sample.Running(small()), sample.NewImage)
	acknowledged := sample.Update(sample.Running(small()), func(o sample.Object) {
		sample.NewImage(o)
		annotate(api.AnnotationAcknowledge, "loses-state: replaying\nfrom Kafka")(o)
	})
	const exempting = "exemptions: [{namespace: streaming, name: tracking, rules: [loses-state], reason: migrating}]"

	for key, c := range map[string]struct {
		policy         string
		body           []byte
		message, value string
		count          func(*metrics) float64
	}{
		"denied": {"", edit, "denied", "loses-state", func(m *metrics) float64 {
			return testutil.ToFloat64(m.findings.WithLabelValues("loses-state", "deny"))
		}},
		"acknowledged": {"", acknowledged, "admitted", `loses-state: replaying\nfrom Kafka`, func(m *metrics) float64 {
			return testutil.ToFloat64(m.acknowledgements)
		}},
		"exempted": {exempting, edit, "admitted", "loses-state: migrating", func(m *metrics) float64 {
			return testutil.ToFloat64(m.exemptions)
		}},
	} {
		t.Run(key, func(t *testing.T) {
			h := newHarness(t, c.policy, loses)
			assert.Zero(t, c.count(h.metrics))
			assert.Equal(t, c.value, ask(t, h.Validate, c.body).AuditAnnotations[key])
			assert.EqualValues(t, 1, c.count(h.metrics))
			require.Equal(t, 1, h.logs.Len())
			entry := h.logs.All()[0]
			assert.Equal(t, c.message, entry.Message)
			assert.Subset(t, entry.ContextMap(), map[string]any{
				"user": sample.User, "operation": "UPDATE", "kind": "FlinkDeployment", "namespace": "streaming", "name": "tracking", key: c.value,
			})
		})
	}
}

func TestADryRunFillsNothingAsFarAsMetricsGo(t *testing.T) {
	h := newHarness(t, "")
	body := sample.Create(small(sample.WithoutDefaults))
	ask(t, h.Mutate, replaced(body, `"dryRun":false`, `"dryRun":true`))
	ask(t, h.Mutate, body)
	assert.EqualValues(t, 1, testutil.ToFloat64(h.metrics.fills.WithLabelValues("pipeline.max-parallelism", "filled")))
	assert.EqualValues(t, 2, testutil.ToFloat64(h.metrics.requests[requestLabels{"mutate", api.KindDeployment, "CREATE", "patched"}]))
}

func TestNoRequestAddsAMetricSeries(t *testing.T) {
	h := newHarness(t, "")
	before, err := testutil.GatherAndCount(h.registry)
	require.NoError(t, err)
	for i := range 3 {
		word := fmt.Sprint("Invented", i)
		for _, body := range [][]byte{
			replaced(sample.Create(small()), "FlinkDeployment", word),
			replaced(sample.Create(small()), "CREATE", word),
			sample.Create(small(setSpec("image", 1.0))),
			sample.Update(small(annotate(api.AnnotationDefaulted, word), setSpec("flinkConfiguration", sample.Object{word: "1"})), setSpec("flinkConfiguration", nil)),
			[]byte(word),
		} {
			send(h.Mutate, newPost(body))
			send(h.Validate, newPost(body))
		}
	}
	after, err := testutil.GatherAndCount(h.registry)
	require.NoError(t, err)
	assert.Equal(t, before, after)
}

func TestWarnModeSaysWhatItWouldDeny(t *testing.T) {
	mild := finds("mild", rule.Invalid, "odd")
	mild.Actions = rule.Always(rule.Warn)
	h := newHarness(t, "mode: warn", finds("grave", rule.Invalid, "wrong"), mild)

	response := ask(t, h.Validate, sample.Create(small()))

	assert.Equal(t, map[string]string{"warned": "grave,mild", "would-deny": "grave"}, response.AuditAnnotations)
	assert.Contains(t, response.Warnings[0], "would deny")
	assert.Contains(t, h.logs.All()[0].Message, "would deny")
	for id, count := range map[string]float64{"grave": 1, "mild": 0} {
		assert.InDelta(t, count, testutil.ToFloat64(h.metrics.wouldDeny.WithLabelValues(id)), 0)
		assert.InDelta(t, 1, testutil.ToFloat64(h.metrics.findings.WithLabelValues(id, "warn")), 0)
	}
}

func TestBreakGlassNeverDenies(t *testing.T) {
	h := newHarness(t, "", finds("always", rule.Invalid, "wrong"))
	for want, object := range map[string]sample.Object{
		`INC\n1`:  small(annotate(api.AnnotationBreakGlass, "INC\n1")),
		"unknown": small(setSpec("image", 1.0)),
	} {
		response := ask(t, h.ValidateBreakGlass, sample.Create(object))
		assert.True(t, response.Allowed)
		assert.Equal(t, want, response.AuditAnnotations["break-glass"])
		assert.NotEmpty(t, response.AuditAnnotations["bypassed"])
	}
	assert.EqualValues(t, 2, testutil.ToFloat64(h.metrics.breakGlass.WithLabelValues("CREATE")))
}
