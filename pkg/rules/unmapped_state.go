package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var unmappedState = rule.Rule{
	ID:      "unmapped-state",
	Class:   rule.StateLoss,
	Summary: "state that no operator of the new job takes",
	Why: "Flink gives state to the operator with the same id, which is the hash of its UID or, without one, of its place in the job. " +
		"State that is left over fails the restore, or is dropped if `allowNonRestoredState` is on. " +
		"A last-state upgrade through HA metadata is stricter: it ignores `allowNonRestoredState`, and also fails if a stateless operator is gone.",
	Fix: "Give the operator its old UID back, or call `setUidHash` with its old id. " +
		"To drop the state, set `job.allowNonRestoredState: true` and use `upgradeMode: savepoint` for that upgrade.",
	Needs:         lookup.Graphs,
	On:            workload.Jobs,
	When:          rule.OnChange,
	StreamingOnly: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		m := s.Change.State().Mapping()
		for _, p := range m.With(snapshot.UnclaimedMasterState) {
			reportMasterState(r.At(jobCode).About("master state").If(m.State.Restores()), m, p)
		}
		problems := m.With(snapshot.Unmapped, snapshot.Shadowed, snapshot.NotKeyed)
		slices.SortStableFunc(problems, func(a, b snapshot.Problem) int { // denials first, and then by size
			return cmp.Or(cmp.Compare(truth.Of(isSure(m, b)), truth.Of(isSure(m, a))), cmp.Compare(b.Saved.Size, a.Saved.Size))
		})
		for i, p := range problems {
			report := r.At(jobCode).About(p.Saved.ID.String()).If(m.State.Restores()).UnsureUnless(isSure(m, p))
			if !p.Dropped {
				report.Fatal()
			}
			if rest := problems[i:]; i == operatorsShown && len(rest) > 1 {
				var lost snapshot.Snapshot
				for _, p := range rest {
					lost.Operators = append(lost.Operators, *p.Saved)
				}
				report.Problem("%d more operators, with %s of state, are missing from the new job", len(rest), describeSize(lost.Size())).
					Fix("list them with flink-guard state")
				return
			}
			reportUnmapped(report, m, p)
		}
	},
}

// isSure is false for a loss that the user has allowed, and for a failure that hangs on how the job is stopped.
func isSure(m *upgrade.Mapping, p snapshot.Problem) bool {
	switch {
	case p.Dropped:
		return !m.AllowNonRestoredState
	case m.SurelyFromHA:
		return true
	case m.FromHA && (m.AllowNonRestoredState || !p.Saved.HasAnyState):
		return false
	}
	// The checkpoint that the job stops with may have caught no records in flight.
	return p.Saved.HasOwnState() || !p.Saved.HasInFlightData || m.State.Path != "" || m.State.Where == upgrade.Path
}

func reportUnmapped(report rule.Report, m *upgrade.Mapping, p snapshot.Problem) {
	state, owner := describeState(p.Saved), describeSaved(m, p.Saved)
	switch {
	case p.Cause == snapshot.Shadowed:
		report.Problem("%s restores from its UID hash %s, so Flink silently drops the %s under its own id", describeNode(p.Node), p.Node.UIDHash, state).
			Fix("remove the call to setUidHash")
	case p.Cause == snapshot.NotKeyed:
		report.Problem("%s has the id of an operator with %s, but is not keyed, so Flink silently drops that state", describeNode(p.Node), state).
			Fix("give that id back to a keyed operator")
	case p.Dropped:
		report.Problem("%s has %s that no operator of the new job takes. It will be dropped, as allowNonRestoredState is on", owner, state).
			Fix("if that is not meant, %s", howToMap(m, p.Saved))
	case !p.Saved.HasAnyState:
		report.Problem("%s is not in the new job. It has no state, but a restore from HA metadata fails unless every operator is still there", owner).
			Fix("use upgradeMode: savepoint for this upgrade")
	case m.FromHA && m.AllowNonRestoredState:
		report.Problem("%s has %s that no operator of the new job takes, and a restore from HA metadata fails in spite of allowNonRestoredState", owner, state).
			Fix("to drop only this state, use upgradeMode: savepoint for this upgrade")
	default:
		drop := "set job.allowNonRestoredState: true"
		if m.FromHA {
			drop += " and upgradeMode: savepoint"
		}
		report.Problem("%s has %s that no operator of the new job takes, so the restore fails%s", owner, state, newcomers(m, p.Saved)).
			Fix("%s. To drop only this state, %s for this upgrade", howToMap(m, p.Saved), drop)
	}
}

// emptyNodes are the operators of the new job that could hold such state as saved has, and get none.
func emptyNodes(m *upgrade.Mapping, saved *snapshot.Operator) []*snapshot.Node {
	var nodes []*snapshot.Node
	for _, node := range m.Graph.Nodes {
		if node.Stateful && node.Keyed == saved.HasKeyedState && m.Saved.StateOf(node) == nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func newcomers(m *upgrade.Mapping, saved *snapshot.Operator) string {
	var names []string
	for _, node := range emptyNodes(m, saved) {
		names = append(names, describeNode(node))
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf(". No state goes to %s", listed(names))
}

func howToMap(m *upgrade.Mapping, saved *snapshot.Operator) string {
	nodes := emptyNodes(m, saved)
	if len(nodes) > 0 && !slices.ContainsFunc(nodes, func(n *snapshot.Node) bool { return !n.SQL }) {
		return "keep the query as it was, since a SQL operator's id follows from the plan"
	}
	if uid := savedUID(m, saved); uid != "" {
		return "give the operator that should have this state the UID " + redact.Quote(uid)
	}
	return fmt.Sprintf("give the operator that should have this state its old UID, or call setUidHash(%q) on it", saved.ID)
}

func reportMasterState(report rule.Report, m *upgrade.Mapping, p snapshot.Problem) {
	report.Fix("keep the source or function that the checkpoint hook belongs to")
	if names := redact.Plain(listed(m.Saved.MasterStates)); p.Dropped {
		report.Unsure().Problem("the snapshot has master state for more checkpoint hooks (%s) than the new job has, and the rest will be dropped", names)
	} else {
		report.Fatal().Problem("the snapshot has master state for more checkpoint hooks (%s) than the new job has, so the restore fails", names)
	}
}
