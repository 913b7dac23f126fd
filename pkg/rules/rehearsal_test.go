package rules_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

type rehearsed rehearsal.Outcome

func (o rehearsed) Outcome(context.Context, rehearsal.Plan) rehearsal.Outcome {
	o.Pod = "orders-rehearsal-1"
	return rehearsal.Outcome(o)
}

func TestWhatComesOfARehearsal(t *testing.T) {
	const down = "status: {jobStatus: {state: FAILED}}"
	acknowledging := func(id string) string {
		return "metadata: {annotations: {flink-guard.io/acknowledge: '" + id + ": it does start'}}"
	}
	noImage, failedInit := &rehearsal.Fault{Container: "flink-main-container", Image: "orders:2", Cause: "not found"}, &rehearsal.Fault{Container: "fetch", Cause: "exit code 1, Error"}
	says := func(id, message string) []rehearsal.Finding {
		return []rehearsal.Finding{{Rule: id, Denies: true, Field: api.Field{Path: "spec.job"}, Message: message, Fix: "Mend it"}}
	}
	var page strings.Builder
	for _, c := range []struct {
		name, policy, status, patch string
		outcome                     rehearsed
		allowed                     bool
	}{
		{name: "it passes", allowed: true},
		{name: "it is still running", outcome: rehearsed{Running: true}},
		{name: "waiting cannot be acknowledged", outcome: rehearsed{Running: true}, patch: acknowledging("rehearsal")},
		{name: "it is queued", outcome: rehearsed{Running: true, Queued: true}},
		{name: "the job is down", outcome: rehearsed{Running: true}, status: down, allowed: true},
		{name: "it passed an hour ago", outcome: rehearsed{Running: true, PassedBefore: true}, allowed: true},
		{name: "nothing is enforced", outcome: rehearsed{Running: true}, policy: "mode: warn", allowed: true},
		{name: "no node", outcome: rehearsed{Unchecked: "no node takes its pod"}, allowed: true},
		{name: "no image", outcome: rehearsed{Fault: noImage}},
		{name: "no image for a job that is down", outcome: rehearsed{Fault: noImage}, status: down},
		{name: "an init container fails", outcome: rehearsed{Fault: failedInit}},
		{name: "that is acknowledged", outcome: rehearsed{Fault: failedInit}, patch: acknowledging("rehearsal"), allowed: true},
		{name: "main fails", outcome: rehearsed{Findings: says("job-fails", "it threw")}},
		{name: "the policy lowers that rule", outcome: rehearsed{Findings: says("job-fails", "it threw")}, policy: "rules: {job-fails: warn}", allowed: true},
		{name: "the policy lowers rehearsals", outcome: rehearsed{Findings: says("job-fails", "it threw")}, policy: "rules: {rehearsal: warn}", allowed: true},
		{name: "the pod names no rule of ours", outcome: rehearsed{Findings: says("made-up", "anything")}, allowed: true},
		{name: "the pod raises a warning", outcome: rehearsed{Findings: says("unclaimed-state", "nothing declares it")}, allowed: true},
	} {
		engine, err := guard.Load([]byte(c.policy))
		require.NoError(t, err)
		spec := []string{flinktest.Application, jobInImage, flinktest.Job("upgradeMode: stateless"), podSpec("initContainers: [{name: fetch, image: fetch}]")}
		stored := slices.Concat(spec, []string{flinktest.Stable(t, spec...), c.status})
		verdict := engine.Rehearse(t.Context(), guard.Request{
			Operation: rule.Update, Old: flinktest.Stored(t, stored...), Object: flinktest.Stored(t, append(stored, "spec: {image: 'orders:2'}", c.patch)...),
		}, c.outcome)
		require.NotNil(t, verdict.Rehearsal, "%s: %s", c.name, text(verdict))
		require.Equal(t, c.allowed, verdict.Allowed(), "%s: %s", c.name, text(verdict))
		fmt.Fprintf(&page, "# %s\n%s", c.name, text(verdict))
	}
	assertGolden(t, "rehearsal", page.String())
}
