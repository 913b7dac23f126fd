package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flink-guard/flink-guard/pkg/flink/trial"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

func TestRulesOfTheTrial(t *testing.T) {
	missing := trial.Failure{Stage: trial.InMain, Cause: "the class shop.Gone is missing", At: "shop.Job.main(Job.java:12)", Fix: "add its jar", Certain: true}
	threw := trial.Failure{Stage: trial.InMain, Cause: "it threw java.lang.NullPointerException", At: missing.At, Fix: "see the log"}
	mainFails := func(f trial.Failure, oldRuns bool) func(*ranJob) {
		return func(j *ranJob) {
			if j.old.Failures = []trial.Failure{f}; oldRuns {
				j.old = trial.Result{Graph: j.graph}
			}
			j.graph, j.tried.Failures = nil, []trial.Failure{f}
		}
	}
	failsLater := func(j *ranJob) {
		f := missing
		f.Stage, f.Operator = trial.Later, j.node(2)
		j.tried.Failures = []trial.Failure{f}
	}
	count := func(j *ranJob) trial.States { return trial.States{Operator: j.node(1), Names: []string{"total"}} }
	retyped := func(j *ranJob) {
		j.tried.Misfits = []trial.Misfit{{States: count(j), Cause: "its type was Long, and is now String", Fix: "keep the old type"}}
	}
	const toFlink2 = "spec: {flinkVersion: v2_0, job: {upgradeMode: savepoint}}"
	acknowledged := func(id string) string {
		return fmt.Sprintf("metadata: {annotations: {flink-guard.io/acknowledge: '%s: it ran on staging'}}", id)
	}
	var page strings.Builder
	for _, c := range []struct {
		name, patch string
		created     bool
		change      func(*ranJob)
		want        string
		runs        int
	}{
		{name: "a class is missing", change: mainFails(missing, false), want: "deny job-fails", runs: 1},
		{name: "the same, acknowledged", patch: acknowledged("job-fails"), change: mainFails(missing, false), want: "warn job-fails"},
		{name: "the same, in a suspended job", patch: flinktest.Job("state: suspended"), change: mainFails(missing, false)},
		{name: "main throws, and the old one runs", change: mainFails(threw, true), want: "deny job-fails", runs: 2},
		{name: "the old one throws too", change: mainFails(threw, false), want: "warn not-checked", runs: 2},
		{name: "there is no old one", created: true, change: mainFails(threw, true), want: "warn not-checked", runs: 1},
		{name: "a Secret explains it", want: "warn not-checked", runs: 1, change: func(j *ranJob) {
			f := threw
			f.Doubt = "it reads the variable TOKEN, which only the pod may have"
			mainFails(f, true)(j)
		}},
		{name: "a sink will miss a class", change: failsLater, want: "deny job-fails", runs: 2},
		{name: "as it did before", want: "warn job-fails", change: func(j *ranJob) {
			failsLater(j)
			j.old.Failures = j.tried.Failures
		}},

		{name: "a type has changed", change: retyped, want: "deny state-type", runs: 1},
		{name: "the same, acknowledged too", patch: acknowledged("state-type"), change: retyped, want: "warn state-type"},
		{name: "the same, with only a snapshot given", created: true, change: retyped, want: "deny state-type"},
		{name: "the same, in doubt", want: "warn state-type", change: func(j *ranJob) {
			retyped(j)
			j.tried.Misfits[0].Doubt = `the volume "jars" may add jars`
		}},
		{name: "a descriptor is renamed", want: "warn unclaimed-state", change: func(j *ranJob) {
			j.tried.Unclaimed = []trial.Unclaimed{{States: count(j), Fresh: []string{"sum"}}}
		}},
		{name: "some is left out", want: "note job-fails, warn not-checked", change: func(j *ranJob) {
			const why = "it uses the network as it starts, which is blocked here"
			j.tried.Gaps = []trial.Gap{
				{States: count(j), Why: why, Fix: "have open() declare its state first"},
				{States: trial.States{Operator: j.node(0)}, Why: why},
				{States: trial.States{Operator: j.node(2)}, Why: why, Minor: true},
			}
		}},

		{name: "to Flink 2, where all fits", patch: toFlink2, change: func(*ranJob) {}},
		{name: "to Flink 2, with Kryo", patch: toFlink2, change: func(j *ranJob) { j.tried.Kryo = []trial.States{count(j)} }, want: "warn flink-upgrade"},
		{name: "to Flink 2, which refuses", patch: toFlink2, change: retyped, want: "deny state-type, warn flink-upgrade"},
		{name: "to Flink 2, with a gap", patch: toFlink2, want: "warn flink-upgrade, warn not-checked", change: func(j *ranJob) {
			j.tried.Gaps = []trial.Gap{{What: "the types of the state", Why: "a file is missing"}}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			job := newRanJob()
			c.change(job)
			request := guard.Request{Object: flinktest.File(t, flinktest.Application), Sources: guard.Sources{Graphs: job, Snapshots: job}}
			if !c.created {
				stored := []string{
					flinktest.Application, flinktest.Stable(t, flinktest.Application),
					"status: {jobStatus: {state: RUNNING}, jobManagerDeploymentStatus: READY, reconciliationStatus: {state: DEPLOYED}}",
				}
				request.Operation, request.Old = rule.Update, flinktest.Stored(t, stored...)
				request.Object = flinktest.Stored(t, append(stored, "spec: {image: 'orders:2'}", c.patch)...)
			}
			verdict := only(review(t, request), "job-fails", "state-type", "unclaimed-state", "flink-upgrade", "not-checked")
			var got []string
			for _, f := range verdict.Findings {
				got = append(got, fmt.Sprint(f.Action, " ", f.Rule))
			}
			assert.Equal(t, c.want, strings.Join(slices.Sorted(slices.Values(got)), ", "), text(verdict))
			if c.runs > 0 {
				assert.Len(t, job.runs, c.runs)
			}
			fmt.Fprintf(&page, "# %s\n%s", c.name, text(verdict))
		})
	}
	assertGolden(t, "job-trial", page.String())
}
