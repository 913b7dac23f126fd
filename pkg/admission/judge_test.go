package admission

import (
	"net/http"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/evidence/job"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/sample"
)

func TestASoundWriteIsAdmittedInSilence(t *testing.T) {
	h := newHarness(t, "")
	for _, body := range sample.Bodies() {
		assert.Equal(t, silentAdmission, ask(t, h.Mutate, body.JSON), body.Name)
		assert.Equal(t, silentAdmission, ask(t, h.Validate, body.JSON), body.Name)
	}
	assert.Empty(t, h.logs.All())
}

func TestWhatIsNotOursPassesUntouched(t *testing.T) {
	h := newHarness(t, "", finds("always", rule.Invalid, "wrong"))
	h.options.OperatorUsers = []string{"system:serviceaccount:flink-operator:flink-operator"}
	ours := sample.Create(small(sample.WithoutDefaults))
	for name, body := range map[string][]byte{
		"another group":               replaced(ours, "flink.apache.org", "flinkoperator.k8s.io"),
		"a kind that we do not know":  replaced(ours, "FlinkDeployment", "FlinkGateway"),
		"a spec of another shape":     replaced(sample.Create(small(setSpec("job", "nightly"))), "flink.apache.org", "batch"),
		"a write of the status":       replaced(sample.Update(small(), sample.NewImage), `"operation"`, `"subResource":"status","operation"`),
		"an operation without a spec": replaced(ours, "CREATE", "CONNECT"),
		"the operator's own write":    replaced(ours, sample.User, h.options.OperatorUsers[0]),
	} {
		assert.Equal(t, silentAdmission, ask(t, h.Mutate, body), name)
		assert.Equal(t, silentAdmission, ask(t, h.Validate, body), name)
	}
	namesake := replaced(ours, sample.User, "system:serviceaccount:tenant:flink-operator")
	assert.False(t, ask(t, h.Validate, namesake).Allowed)
}

func TestTheMutatorAnnouncesItsFillsAndNeverDenies(t *testing.T) {
	h := newHarness(t, "", finds("always", rule.Invalid, "wrong"))
	response := ask(t, h.Mutate, sample.Create(small(sample.WithoutDefaults)))
	assert.True(t, response.Allowed)
	assert.EqualValues(t, "JSONPatch", *response.PatchType)
	assert.Contains(t, string(response.Patch), `"value":"s3://flink-state/tracking/checkpoints/ha/streaming"`)
	assert.Len(t, response.Warnings, 3)
}

func TestTheNamespaceComesFromTheRequestIfTheObjectLacksIt(t *testing.T) {
	body := replaced(sample.Create(small(sample.WithoutDefaults)), `"name":"tracking","namespace":"streaming","uid"`, `"name":"tracking","uid"`)
	assert.Contains(t, string(ask(t, newHarness(t, "").Mutate, body).Patch), "/ha/streaming")
}

func TestAnObjectThatCannotBeRead(t *testing.T) {
	mistype := setSpec("image", []any{"hunter2"})
	mistyped := sample.Create(small(sample.WithoutDefaults, mistype))

	t.Run("passes the mutator unpatched", func(t *testing.T) {
		assert.Equal(t, silentAdmission, ask(t, newHarness(t, "").Mutate, mistyped))
	})
	t.Run("is denied by its field, not its value", func(t *testing.T) {
		response := ask(t, newHarness(t, "").Validate, mistyped)
		require.False(t, response.Allowed)
		assert.Equal(t, "FlinkDeployment \"tracking\" has 1 problem:\n* spec.image cannot be a list [unreadable]", response.Result.Message)
	})
	t.Run("is only reported in warn mode", func(t *testing.T) {
		response := ask(t, newHarness(t, "mode: warn").Validate, mistyped)
		assert.True(t, response.Allowed)
		assert.Len(t, response.Warnings, 1)
	})
	t.Run("can be edited and deleted once it is stored", func(t *testing.T) {
		h := newHarness(t, "")
		for _, body := range [][]byte{sample.Update(small(mistype), sample.NewImage), sample.Delete(small(mistype))} {
			response := ask(t, h.Validate, body)
			assert.True(t, response.Allowed)
			assert.Equal(t, []string{"flink-guard let this through unchecked: the stored object cannot be read: spec.image cannot be a list"}, response.Warnings)
		}
	})
}

func TestScalingWithoutAParentToRead(t *testing.T) {
	h := newHarness(t, "")
	for name, c := range map[string]struct{ from, to, warnings int }{
		"a change is admitted with a warning":       {2, 500, 1},
		"no change needs no parent":                 {2, 2, 0},
		"zero may be a change from no count at all": {0, 0, 1},
	} {
		body := sample.Scale("tracking", c.from, c.to)
		response := ask(t, h.Validate, body)
		assert.True(t, response.Allowed, name)
		assert.Len(t, response.Warnings, c.warnings, name)
		assert.Equal(t, silentAdmission, ask(t, h.Mutate, body), name)
	}
}

func TestAPanicInARuleIsCountedAndLoggedAndTheOtherRulesStillJudge(t *testing.T) {
	broken := rule.Rule{ID: "broken", Class: rule.Invalid, Check: func(*rule.Subject, *rule.Reporter) { panic("boom") }}
	h := newHarness(t, "", broken, finds("sound", rule.Invalid, "wrong"))

	response := ask(t, h.Validate, sample.Create(small()))

	assert.Equal(t, map[string]string{"denied": "sound", "warned": "broken"}, response.AuditAnnotations)
	assert.EqualValues(t, 1, testutil.ToFloat64(h.metrics.failures.WithLabelValues("broken")))
	logged := h.logs.FilterMessage("internal error").All()
	require.Len(t, logged, 1)
	assert.Equal(t, "broken", logged[0].ContextMap()["rule"])
	assert.Equal(t, "panic: boom", logged[0].ContextMap()["error"])
}

func TestAPanicOutsideTheRulesAdmitsWithAWarning(t *testing.T) {
	h := newHarness(t, "")
	h.judge.Store(&judge{}) // with no engine, every decision panics
	for _, handle := range []http.HandlerFunc{h.Mutate, h.Validate} {
		response := ask(t, handle, sample.Create(small()))
		assert.True(t, response.Allowed)
		assert.Contains(t, response.Warnings[0], "internal error")
	}
	assert.EqualValues(t, 2, testutil.ToFloat64(h.metrics.failures.WithLabelValues("")))
}

func TestANewPolicyJudgesTheNextRequest(t *testing.T) {
	rule := finds("always", rule.Invalid, "wrong")
	h := newHarness(t, "", rule)
	require.False(t, ask(t, h.Validate, sample.Create(small())).Allowed)
	h.Use(newEngine(t, "rules: {always: ignore}", rule))
	assert.Equal(t, silentAdmission, ask(t, h.Validate, sample.Create(small())))
}

func TestADenialEndsWithThePolicysContact(t *testing.T) {
	h := newHarness(t, "contact: 'Ask in #platform.'", finds("always", rule.Invalid, "wrong"))
	for _, object := range []sample.Object{small(), small(setSpec("image", 1.0))} {
		assert.Regexp(t, `]\nAsk in #platform\.$`, ask(t, h.Validate, sample.Create(object)).Result.Message)
	}
}

func TestTheGuardIsToldOfAForegroundDelete(t *testing.T) {
	judge := newHarness(t, "").judge.Load()
	for propagation, want := range map[string]bool{"Foreground": true, "Background": false} {
		req, err := decodeRequest(replaced(sample.Delete(small()), `"options":{`, `"options":{"propagationPolicy":"`+propagation+`",`))
		require.NoError(t, err)
		q := judge.question(req)
		assert.Equal(t, want, q.Foreground)
	}
}

func TestOnlyADryRunCanProbeAJob(t *testing.T) {
	h := newHarness(t, "", rule.Rule{ID: "always", Class: rule.Invalid, When: rule.OnUpdate, Check: finds("", "", "wrong").Check})
	var off job.URL
	require.NoError(t, off.Set("off"))
	jobs, err := job.New(job.Options{URL: off})
	require.NoError(t, err)
	h.options.Sources = func() guard.Sources { return guard.Sources{Jobs: jobs.Review()} }
	h.Use(h.judge.Load().engine)
	body := replaced(sample.Update(sample.Running(small()), sample.NewImage), "kubectl-client-side-apply", running.ProbeManager)

	assert.False(t, ask(t, h.Validate, body).Allowed)
	_, probed := running.ReadProbe(ask(t, h.Validate, replaced(body, `"dryRun":false`, `"dryRun":true`)).Warnings)
	assert.True(t, probed)
}
