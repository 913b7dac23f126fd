package guard_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var tooWide = rule.Rule{
	ID: "too-wide", Class: rule.Unsafe,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if n := s.Parallelism().N; n > 100 {
			r.At("job.parallelism").Measure(float64(n)).Problem("%d is too wide", n).Fix("use 100")
		}
	},
}

func wide(t *testing.T, parallelism int, metadata string) *api.Resource {
	t.Helper()
	r, err := api.Decode(fmt.Appendf(nil, `{"kind":"FlinkDeployment","metadata":{%s"name":"orders","namespace":"shop"},"spec":{"job":{"parallelism":%d}}}`,
		metadata, parallelism))
	require.NoError(t, err)
	return r
}

func judge(t *testing.T, policyFile string, req guard.Request, rules ...rule.Rule) guard.Verdict {
	t.Helper()
	p, err := policy.Parse([]byte(policyFile), rules)
	require.NoError(t, err)
	engine := guard.New(rules, p)
	return engine.Review(t.Context(), req)
}

func actionsOf(v guard.Verdict) (actions []rule.Action) {
	for _, f := range v.Findings {
		actions = append(actions, f.Action)
	}
	return actions
}

func TestOnlyNewOrWorseProblemsAreDenied(t *testing.T) {
	for _, c := range []struct {
		from, to int
		want     rule.Action
	}{{50, 150, rule.Deny}, {150, 160, rule.Deny}, {150, 150, rule.Warn}, {150, 120, rule.Warn}} {
		verdict := judge(t, "", guard.Request{Operation: rule.Update, Old: wide(t, c.from, ""), Object: wide(t, c.to, "")}, tooWide)
		assert.Equal(t, []rule.Action{c.want}, actionsOf(verdict), "%d to %d", c.from, c.to)
	}
}

func TestThePolicyChoosesTheAction(t *testing.T) {
	for policyFile, want := range map[string][]rule.Action{
		"": {rule.Deny}, "profile: minimal": {rule.Warn}, "mode: warn": {rule.Warn},
		"rules: {too-wide: note}": {rule.Note}, "rules: {too-wide: ignore}": nil,
	} {
		assert.Equal(t, want, actionsOf(judge(t, policyFile, guard.Request{Object: wide(t, 150, "")}, tooWide)), policyFile)
	}
}

func TestAnExemptionIsReportedOnlyWhenItIsUsed(t *testing.T) {
	const exempt = "exemptions: [{namespace: shop, name: orders, rules: [too-wide], reason: sale}]"
	used := judge(t, exempt, guard.Request{Object: wide(t, 150, "")}, tooWide)
	assert.Empty(t, used.Findings)
	require.Len(t, used.Exempted, 1)
	assert.Equal(t, "sale", used.Exempted[0].Reason)
	assert.Empty(t, judge(t, exempt, guard.Request{Object: wide(t, 50, "")}, tooWide).Exempted)
}

func TestATerminatingObjectIsNotJudged(t *testing.T) {
	const terminating = `"deletionTimestamp":"2027-01-01T00:00:00Z",`
	req := guard.Request{Operation: rule.Update, Old: wide(t, 50, terminating), Object: wide(t, 150, terminating)}
	assert.Empty(t, judge(t, "", req, tooWide).Findings)
	assert.False(t, judge(t, "", guard.Request{Object: wide(t, 150, terminating)}, tooWide).Allowed(), "a new object cannot claim to be")
}

func TestAPanickingRuleIsNamedAndTheRestStillJudge(t *testing.T) {
	broken := rule.Rule{ID: "broken", Class: rule.Invalid, Check: func(*rule.Subject, *rule.Reporter) { panic("oops") }}
	verdict := judge(t, "", guard.Request{Object: wide(t, 150, "")}, broken, tooWide)
	require.Len(t, verdict.Failures, 1)
	assert.Equal(t, "broken", verdict.Failures[0].Rule)
	assert.Equal(t, []rule.Action{rule.Deny, rule.Warn}, actionsOf(verdict))
	assert.Equal(t, "spec.job.parallelism: 150 is too wide. Use 100 [too-wide]", verdict.Findings[0].String())
}

func TestAStateLossDenialPrintsTheLineThatPassesIt(t *testing.T) {
	loses := tooWide
	loses.Class = rule.StateLoss
	req := guard.Request{Operation: rule.Update, Old: wide(t, 50, ""), Object: wide(t, 150, "")}
	assert.Contains(t, judge(t, "", req, loses).Findings[0].Fix, `flink-guard.io/acknowledge: "too-wide: <reason>"`)

	req.Object = wide(t, 150, `"annotations":{"flink-guard.io/acknowledge":"too-wide: see: the plan"},`)
	verdict := judge(t, "", req, loses)
	assert.True(t, verdict.Allowed())
	assert.Equal(t, []guard.Acknowledgement{{Rule: "too-wide", Reason: "see: the plan"}}, verdict.Acknowledged)
	assert.False(t, judge(t, "", req, tooWide).Allowed(), "no other class can be acknowledged")
}
