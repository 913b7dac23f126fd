package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var overwrittenField = rule.Rule{
	ID:      "overwritten-field",
	Class:   rule.Readiness,
	Summary: "a part of a pod template that the pods do not get",
	Why: "Flink sets the labels `app`, `component` and `type`, the account, and the main container's image, command, CPU and memory, whatever the template says. " +
		"Before that, the operator merges a role's lists over the common ones by position, so the first variable of one replaces the first of the other.",
	Fix:     "Set the value where the message says, or remove it.",
	On:      workload.Clusters,
	Actions: rule.Actions{Strict: rule.Warn},
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if !podsInQuestion(s) || s.OnVendor() {
			return
		}
		var seen seenOnce
		for _, role := range workload.Roles {
			for _, loss := range pod.Overwritten(s.Workload, role) {
				if seen.first(loss.Field.String(), loss.Problem) {
					r.AtField(loss.Field).Problem("%s", loss.Problem).Fix("%s", loss.Fix)
				}
			}
		}
	},
}
