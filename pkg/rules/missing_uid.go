package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var missingUID = rule.Rule{
	ID:      "missing-uid",
	Class:   rule.Readiness,
	Summary: "a stateful operator has no UID",
	Why: "Without a UID, an operator's id is a hash of its place in the job. Adding an operator before it, or changing how the job is chained, " +
		"changes the id, and its state no longer maps. Adding a UID changes the id too, so a job that has state needs `setUidHash` for that one upgrade.",
	Fix:           "Call `uid` on the operator. If the job has state, also call `setUidHash` with the old id.",
	Needs:         lookup.Graphs,
	On:            workload.Jobs,
	When:          rule.OnChange,
	StreamingOnly: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		graph := s.Change.Graph()
		if graph == nil || !s.Stateful() {
			return
		}
		var nodes []*snapshot.Node
		var sql []string
		for _, node := range graph.Nodes {
			switch {
			case !node.Stateful || node.UID != "":
			case node.SQL:
				sql = append(sql, describeNode(node))
			default:
				nodes = append(nodes, node)
			}
		}
		if len(sql) > 0 {
			r.At(jobCode).About("sql").Minor().Problem("the ids of %s follow from the query's plan, so a change to the query or to Flink may leave their state behind", listed(sql)).
				Fix("run preflight --run-job before each upgrade")
		}
		m := s.Change.State().Mapping()
		for i, node := range nodes {
			report := r.At(jobCode).About(node.ID.String())
			if i == operatorsShown && len(nodes) > i+1 {
				report.Problem("%d more stateful operators have no UID", len(nodes)-i).Fix("see to those above, and run this again")
				return
			}
			report.Problem("%s keeps state and has no UID, so its state is left behind when the job's shape changes", describeNode(node))
			switch {
			case node.UIDHash != nil || (m != nil && m.Saved.StateOf(node) == nil):
				report.Fix("call uid() on it")
			case m != nil:
				report.Fix("call uid() on it, and for that upgrade also setUidHash(%q), which keeps its state", node.ID)
			default:
				report.Fix("call uid() on it. If the job has run, also call setUidHash(%q) for that upgrade, which keeps its state", node.ID)
			}
		}
	},
}
