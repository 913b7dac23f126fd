package rules_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

// ranJob is the evidence of preflight --run-job: a source, a keyed count and a sink, each in a chain of its own.
type ranJob struct {
	saved *snapshot.Snapshot
	graph *snapshot.Graph
	// again changes the graph for a second run.
	again   func(*snapshot.Graph)
	failure error
	// tried is the rest of the new job's trial, and old that of the old version's.
	tried, old trial.Result
	runs       []upgrade.JobRun
}

func newRanJob() *ranJob {
	j := &ranJob{saved: &snapshot.Snapshot{Format: 4, CheckpointID: 42, Kind: snapshot.Checkpoint}, graph: &snapshot.Graph{}}
	for i, name := range []string{"source", "count", "sink"} {
		n := graphNode(name)
		n.Keyed, n.Stateful = i == 1, i < 2
		saved := snapshot.Operator{ID: n.ID, Parallelism: 10, MaxParallelism: 128, HasKeyedState: n.Keyed, HasAnyState: n.Stateful}
		if n.Stateful {
			saved.Subtasks, saved.Size, saved.StateNames = 10, []int64{600, 3 << 30}[i], [][]string{{"SourceReaderState"}, nil}[i]
		}
		j.saved.Operators = append(j.saved.Operators, saved)
		j.graph.Chains = append(j.graph.Chains, snapshot.Chain{ID: n.ID, Parallelism: 10, Operators: []snapshot.Node{n}})
	}
	return j
}

func graphNode(name string) snapshot.Node {
	return snapshot.Node{ID: snapshot.IDOf(name), Name: name, UID: name}
}

func (j *ranJob) node(chain int) *snapshot.Node { return &j.graph.Chains[chain].Operators[0] }

func (j *ranJob) rename(chain int, uid string) {
	j.node(chain).UID, j.node(chain).ID = uid, snapshot.IDOf(uid)
}

func (j *ranJob) each(change func(*snapshot.Chain)) {
	for i := range j.graph.Chains {
		change(&j.graph.Chains[i])
	}
}

func (j *ranJob) Snapshot(context.Context, upgrade.SnapshotKey) (*snapshot.Snapshot, error) {
	if j.saved == nil {
		return nil, lookup.ErrUnknown
	}
	return j.saved, nil
}

func (j *ranJob) Try(_ context.Context, run upgrade.JobRun) (*trial.Result, error) {
	switch j.runs = append(j.runs, run); {
	case run.Purpose == upgrade.ToCompareMain || run.Purpose == upgrade.ToCompareOperators:
		return &j.old, nil
	case run.Purpose == upgrade.ToCompareIDs && j.again != nil:
		other := newRanJob().graph
		j.again(other)
		return &trial.Result{Graph: other}, nil
	}
	if n, set := run.Job.ExplicitMaxParallelism(); set && !run.NoMaxParallelism && j.saved != nil && j.graph != nil {
		j.each(func(c *snapshot.Chain) { c.MaxParallelism = cmp.Or(c.MaxParallelism, int(n)) })
	}
	j.tried.Graph, j.tried.Sampled = j.graph, run.State.Job != nil
	return &j.tried, j.failure
}

var graphRuleIDs = []string{
	"unmapped-state", "key-group-loss", "finished-operator", "max-parallelism-in-code", "unstable-uid", "missing-uid", "state-mapped",
	"max-parallelism-change", "parallelism-beyond-state", "not-checked",
}

func TestRulesOfTheJobGraph(t *testing.T) {
	savepoint, allow := flinktest.Job("upgradeMode: savepoint"), flinktest.Job("allowNonRestoredState: true")
	const pinned = `pipeline.max-parallelism: "720"`
	// The hash of this id makes it the last that Flink looks at.
	addFilter := func(j *ranJob) {
		j.graph.Chains[1].Operators = append(j.graph.Chains[1].Operators, snapshot.Node{ID: snapshot.ID{15: 3}, Name: "filter"})
	}
	savedWith := func(j *ranJob, n int, operators ...int) {
		for _, i := range operators {
			j.saved.Operators[i].MaxParallelism = n
		}
	}
	var page strings.Builder
	for _, c := range []struct {
		name    string
		spec    []string
		created bool
		change  func(*ranJob)
		want    string
		runs    int
	}{
		{name: "unchanged", change: func(*ranJob) {}, want: "note state-mapped", runs: 1},
		{name: "a batch job", change: func(j *ranJob) { j.graph = &snapshot.Graph{Batch: true} }},
		{name: "the job cannot be run", change: func(j *ranJob) { j.graph, j.failure = nil, errors.New("there is no java") }, want: "warn not-checked", runs: 1},
		{name: "no state", created: true, change: func(j *ranJob) { j.saved = nil }, want: "note state-mapped", runs: 2},
		{name: "UID renamed", spec: []string{savepoint}, change: func(j *ranJob) { j.rename(1, "tally") }, want: "deny unmapped-state"},
		{name: "UID and name changed, from HA", want: "deny unmapped-state", change: func(j *ranJob) {
			j.rename(0, "input")
			j.node(0).Name = "input"
		}},
		{name: "UID renamed and allowed", spec: []string{savepoint, allow}, change: func(j *ranJob) { j.rename(1, "tally") }, want: "warn unmapped-state"},
		{name: "allowed in vain, from HA", spec: []string{allow}, change: func(j *ranJob) { j.rename(1, "tally") }, want: "deny unmapped-state"},
		{name: "stateless operator renamed, from HA", change: func(j *ranJob) { j.rename(2, "out") }, want: "deny unmapped-state", runs: 1},
		{name: "the same, with only a snapshot given", created: true, change: func(j *ranJob) { j.rename(2, "out") }, want: "note state-mapped, warn unmapped-state"},
		{name: "UID renamed, with only a snapshot given", created: true, change: func(j *ranJob) { j.rename(1, "tally") }, want: "deny unmapped-state"},
		{name: "a filled max parallelism is left out", created: true, want: "note state-mapped", change: func(j *ranJob) { savedWith(j, 256, 0, 1, 2) }},
		{name: "in-flight data is in no savepoint", spec: []string{savepoint}, want: "note state-mapped", change: func(j *ranJob) {
			j.rename(2, "out")
			j.saved.Operators[2].HasAnyState, j.saved.Operators[2].HasInFlightData, j.saved.Operators[2].Size = true, true, 900
		}},
		{name: "keyed no longer", change: func(j *ranJob) { j.node(1).Keyed = false }, want: "deny unmapped-state"},
		{name: "a hash hides state", change: func(j *ranJob) { j.node(1).UIDHash = &j.saved.Operators[2].ID }, want: "deny unmapped-state"},
		{name: "a hook is gone", change: func(j *ranJob) { j.saved.MasterStates = []string{"reader"} }, want: "warn unmapped-state"},
		{name: "many operators are gone", spec: []string{savepoint}, want: "deny unmapped-state", change: func(j *ranJob) {
			for i := range 50 {
				name := fmt.Sprint("join\n", i)
				j.saved.Operators = append(j.saved.Operators, snapshot.Operator{ID: snapshot.IDOf(name), Name: name, HasAnyState: true, HasKeyedState: true, Size: 1 << 20})
			}
		}},
		{name: "a query has changed", spec: []string{savepoint}, want: "deny unmapped-state, note missing-uid", change: func(j *ranJob) {
			*j.node(1) = snapshot.Node{ID: snapshot.ID{1}, Name: "GroupAggregate[4]", Keyed: true, Stateful: true, SQL: true}
		}},
		{name: "an operator joins a keyed chain", want: "deny key-group-loss", change: func(j *ranJob) {
			savedWith(j, 256, 0, 1, 2)
			addFilter(j)
		}},
		{name: "the same, where operators differ", want: "deny key-group-loss", change: func(j *ranJob) {
			savedWith(j, 256, 1)
			addFilter(j)
		}},
		{name: "the same, fixed", want: "note max-parallelism-in-code, note state-mapped", change: func(j *ranJob) {
			savedWith(j, 256, 1)
			addFilter(j)
			j.graph.Chains[1].MaxParallelism = 256
		}},
		{name: "an operator joins a finished chain", want: "deny finished-operator", change: func(j *ranJob) {
			j.saved.Operators[1].Finished, j.saved.Operators[1].Subtasks = true, 0
			addFilter(j)
		}},
		{name: "no UID", change: func(j *ranJob) { j.node(1).UID = "" }, want: "note state-mapped, warn missing-uid", runs: 1},
		{name: "a random UID", created: true, want: "deny unstable-uid, note state-mapped", runs: 2, change: func(j *ranJob) {
			j.saved, j.again = nil, func(g *snapshot.Graph) { g.Chains[1].Operators[0].ID = snapshot.ID{2} }
		}},
		{name: "the code sets another max parallelism", want: "deny max-parallelism-change, note max-parallelism-in-code", change: func(j *ranJob) {
			j.each(func(c *snapshot.Chain) { c.MaxParallelism = 720 })
		}},
		{name: "the key sets another", created: true, spec: []string{flinktest.Config(pinned)}, want: "deny max-parallelism-change", change: func(j *ranJob) {
			j.each(func(c *snapshot.Chain) { c.MaxParallelism = 720 })
		}},
		{name: "the code overrides a wrong key", created: true, spec: []string{flinktest.Config(pinned)}, want: "note max-parallelism-in-code, note state-mapped", change: func(j *ranJob) {
			j.each(func(c *snapshot.Chain) { c.MaxParallelism = 128 })
		}},
		{name: "the code scales past the state", change: func(j *ranJob) { j.graph.Chains[1].Parallelism = 200 }, want: "deny parallelism-beyond-state"},
		{name: "the spec scales past the code", want: "deny max-parallelism-in-code", change: func(j *ranJob) {
			savedWith(j, 8, 1)
			j.graph.Chains[1].MaxParallelism = 8
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			job, spec := newRanJob(), append([]string{flinktest.Application}, c.spec...)
			c.change(job)
			request := guard.Request{Object: flinktest.File(t, spec...), Sources: guard.Sources{Graphs: job, Snapshots: job}}
			if !c.created {
				status := []string{
					"status: {jobStatus: {state: RUNNING}, jobManagerDeploymentStatus: READY, reconciliationStatus: {state: DEPLOYED}}",
					flinktest.Stable(t, spec...),
				}
				request.Operation, request.Old = rule.Update, flinktest.Stored(t, slices.Concat(spec, status)...)
				request.Object = flinktest.Stored(t, slices.Concat(spec, status, []string{"spec: {image: 'orders:2'}"})...)
			}
			verdict := only(review(t, request), graphRuleIDs...)
			var got []string
			for _, f := range verdict.Findings {
				got = append(got, fmt.Sprint(f.Action, " ", f.Rule))
			}
			slices.Sort(got)
			assert.Equal(t, c.want, strings.Join(slices.Compact(got), ", "), text(verdict))
			if c.runs > 0 {
				assert.Len(t, job.runs, c.runs)
			}
			fmt.Fprintf(&page, "# %s\n%s", c.name, text(verdict))
		})
	}
	assertGolden(t, "job-graph", page.String())
}
