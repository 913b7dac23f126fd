package rules

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var stateMapped = rule.Rule{
	ID:      "state-mapped",
	Class:   rule.Advice,
	Actions: rule.Always(rule.Note),
	Summary: "the result of comparing the job graph with the state, when nothing is wrong",
	Why: "This note says that all state maps to an operator, or that there was no state to compare. " +
		"It also says whether Flink could read a sample of that state. That is no promise that the job runs: no source or sink is started, and no record is sent.",
	Fix:           "There is nothing to fix. If a part is listed as not checked, try a change to it on a copy of the job first.",
	Needs:         lookup.Graphs,
	On:            workload.Jobs,
	When:          rule.OnChange,
	StreamingOnly: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if s.Change.Graph() == nil {
			return
		}
		switch m := s.Change.State().Mapping(); {
		case m == nil && s.Change.Old != nil && s.Change.State().Restores() == truth.No:
			r.At(jobCode).Problem("the job builds its graph, and starts without state")
		case m == nil:
			r.At(jobCode).Problem("the job builds its graph, but there was no state to compare it with").
				Fix("if the job has state, pass --cluster or --state")
		case !slices.ContainsFunc(m.Problems, func(p snapshot.Problem) bool { return risksState(m, p) }):
			r.At(jobCode).Problem("all state maps to an operator (%s in checkpoint %d)%s", describeSize(m.Saved.Size()), m.Saved.CheckpointID, howItFits(s.Change.Trial()))
		}
	},
}

// howItFits leaves it to other findings to say what does not.
func howItFits(tried *trial.Result) string {
	if !tried.Sampled || len(tried.Misfits)+len(tried.Unclaimed) > 0 || slices.ContainsFunc(tried.Gaps, func(g trial.Gap) bool { return !g.Minor }) {
		return ""
	}
	return ", and Flink restores a sample of it"
}

// risksState is false only for the warning that a stateless operator is gone.
func risksState(m *upgrade.Mapping, p snapshot.Problem) bool {
	return p.Cause != snapshot.Unmapped || p.Saved.HasAnyState || isSure(m, p)
}
