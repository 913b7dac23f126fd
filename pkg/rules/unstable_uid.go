package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var unstableUID = rule.Rule{
	ID:      "unstable-uid",
	Class:   rule.Unsafe,
	Summary: "a stateful operator gets another id each time the job is started",
	Why: "A UID that is made from the time or a random number differs at the next start, so the job can never restore its own state. " +
		"So does the id of an operator without a UID, if the job is built in an order that varies. " +
		"The job is run a second time to find out, unless the state already has the id of every stateful operator.",
	Fix:           "Give the operator a constant UID.",
	Needs:         lookup.Graphs,
	On:            workload.Jobs,
	When:          rule.OnChange,
	StreamingOnly: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		graph := s.Change.Graph()
		if graph == nil || !s.Stateful() {
			return
		}
		m, unproven := s.Change.State().Mapping(), []*snapshot.Node{}
		for _, node := range graph.Nodes {
			// The node is looked up by its own id, as that is what the next snapshot will have.
			if node.Stateful && (m == nil || m.Saved.StateOf(&snapshot.Node{ID: node.ID}) == nil) {
				unproven = append(unproven, node)
			}
		}
		if len(unproven) == 0 {
			return
		}
		again := s.Change.SecondGraph()
		if again == nil {
			return
		}
		stable := map[snapshot.ID]bool{}
		for _, node := range again.Nodes {
			stable[node.ID] = true
		}
		var names []string
		for _, node := range unproven {
			if !stable[node.ID] {
				names = append(names, redact.Quote(node.Name))
			}
		}
		if len(names) > 0 {
			r.At(jobCode).Problem("two runs of the job gave different UIDs or ids to %s, so no upgrade can restore the state kept there", listed(names)).
				Fix("call uid() with a constant")
		}
	},
}
