package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var nodeCapacity = rule.Rule{
	ID:      "node-capacity",
	Class:   rule.Cluster,
	Summary: "no node takes the pods",
	Why: "The pods stay Pending if no node matches their selector, tolerates them or has room. What the old pods free is counted. " +
		"It only warns, because a cluster can grow.",
	Fix:     "Correct the selector or the tolerations, use smaller pods, or add nodes.",
	Needs:   lookup.Nodes,
	On:      workload.Clusters,
	Actions: rule.Always(rule.Warn),
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if !startsPods(s) || !replacesPods(s) {
			return
		}
		nodes, _ := namespace.AskNodes.Ask(s.Evidence, struct{}{})
		if len(nodes) == 0 {
			return
		}
		limits, _ := namespace.AskLimits.Ask(s.Evidence, s.Resource.Metadata.Namespace)
		fit, known := fitOf(s, limits.Ranges)
		if !known {
			return
		}
		var seen seenOnce
		for _, p := range fit.Place(nodes) {
			if built := pod.Of(s.Workload, p.Role); built.Incomplete || hasPlaceholders(s, built) {
				continue
			}
			switch template := pod.TemplatePath(s.Workload, p.Role); {
			case p.Selected == 0 && seen.first(template, "selector"):
				r.At(template).Problem("none of the %d nodes matches the %s's node selector and affinity", len(nodes), p.Role.Name).
					Fix("correct them, unless the cluster adds such nodes on demand")
			case p.Selected > 0 && p.Tolerated == 0 && seen.first(template, "taint"):
				r.At(template).Problem("every node that the %s may use has a taint that it does not tolerate, such as %s", p.Role.Name, redact.Quote(p.Taint.ToString())).
					Fix("add a toleration, or select other nodes")
			case p.Tolerated > 0 && p.Large == 0:
				wanted := namespace.Requests(p.Pod)[p.Short]
				r.AtField(sizeField(s, p.Role, p.Short)).Problem("no node that the %s may use is large enough for its %s of %s", p.Role.Name, &wanted, redact.Plain(string(p.Short))).
					Fix("use smaller pods, or add larger nodes")
			case p.Large > 0 && p.Placed < p.Count && seen.first("full"):
				report := r.At(p.Role.Field).Problem("the nodes have room for %d of the %d %s pods", p.Placed, p.Count, p.Role.Name).
					Fix("use fewer or smaller pods, unless the cluster adds nodes on demand")
				if s.Operation == rule.Audit { // a figure that moves would make a new event each time
					report.Problem("the nodes have no room for all %d %s pods", p.Count, p.Role.Name)
				}
			}
		}
	},
}
