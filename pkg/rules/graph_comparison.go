package rules

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// comparison is the new job's graph held against the state that it would start from.
type comparison struct {
	snapshot.Restore
	graph    *snapshot.Graph
	state    upgrade.State
	saved    *snapshot.Snapshot
	problems []snapshot.Problem
	// surelyFromHA is false on files, which do not show whether the operator would cancel the job instead.
	surelyFromHA bool
}

// compareWithState is nil unless there is both a graph and a snapshot.
func compareWithState(s *rule.Subject) *comparison {
	if isOldSpec(s) {
		return nil
	}
	graph := jobGraph(s, 1)
	if graph == nil {
		return nil
	}
	c := &comparison{graph: graph, state: s.Change.State()}
	if c.state.Restores() == truth.No {
		return nil
	}
	if c.saved, _ = c.state.Snapshot(); c.saved == nil {
		return nil
	}
	c.surelyFromHA = c.state.Where == upgrade.HAMetadata && !c.state.Assumed()
	c.Restore = snapshot.Restore{
		AllowNonRestoredState: c.graph.AllowNonRestoredState || s.Spec.Job.AllowNonRestoredState.Text == "true" || s.Config.Get(config.IgnoreUnclaimed).Is("true"),
		Reactive:              s.Reactive(),
		FromHA:                c.state.Where == upgrade.HAMetadata || (isGiven(c.state) && s.UpgradeMode() == api.ModeLastState),
	}
	c.problems = slices.DeleteFunc(c.Problems(c.saved, c.graph), func(p snapshot.Problem) bool {
		// A checkpoint stands in for the savepoint that is still to be taken, and has more in it.
		return c.state.Where == upgrade.Savepoint && c.saved.Kind == snapshot.Checkpoint && p.Cause == snapshot.Unmapped && !p.Saved.HasOwnState()
	})
	return c
}

// with lists the problems that have one of the causes.
func (c *comparison) with(causes ...snapshot.Cause) []snapshot.Problem {
	if c == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.problems), func(p snapshot.Problem) bool { return !slices.Contains(causes, p.Cause) })
}
