package report

import (
	"cmp"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/rule"
)

// StalledJob is the rule that reports, of a stored job, that it has stopped checkpointing.
const StalledJob = "checkpoint-missing"

// Emergency reports whether a finding on a stored resource is harm that is being done now. All others are risks.
func Emergency(f rule.Finding) bool {
	return (f.Rule == StalledJob || f.Rule == stuckJob) && f.Class != rule.Custom && f.Action.Severity() >= rule.Warn.Severity()
}

func actionRank(f rule.Finding) int {
	return slices.Index([]rule.Action{rule.Deny, wouldDeny, rule.Warn, exempt, rule.Note}, rule.Action(label(f)))
}

// ByUrgency orders findings on stored resources: emergencies first, then by action, then by class.
func ByUrgency(a, b rule.Finding) int {
	rank := func(f rule.Finding) (action, class int) {
		if Emergency(f) {
			return -1, 0
		}
		if class = slices.Index(rule.Classes, f.Class); class < 0 { // a policy's own
			class = slices.Index(rule.Classes, rule.Readiness)
		}
		return actionRank(f), class
	}
	actionA, classA := rank(a)
	actionB, classB := rank(b)
	return cmp.Or(actionA-actionB, classA-classB)
}
