package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var unclaimedState = rule.Rule{
	ID:      "unclaimed-state",
	Class:   rule.StateLoss,
	Actions: rule.Always(rule.Warn),
	Summary: "saved state that its operator no longer declares",
	Why: "Inside an operator, Flink finds a state by the name in its descriptor. If that name changes, the job restores without a word, " +
		"and the state starts empty. The old one stays in every later snapshot.",
	Fix:           "Give the descriptor its old name back. If the state is meant to go, there is nothing to do.",
	Needs:         lookup.Graphs,
	On:            workload.Jobs,
	When:          rule.OnChange,
	StreamingOnly: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		tried := s.Change.Trial()
		if tried == nil {
			return
		}
		for i, u := range tried.Unclaimed {
			report := r.At(jobCode).About(u.Operator.ID.String()).If(s.Change.State().Restores())
			if rest := len(tried.Unclaimed) - i; i == operatorsShown && rest > 1 {
				report.Problem("%d more operators have saved state that they no longer declare", rest).Fix("see to those above, and run this again")
				return
			}
			if len(u.Fresh) == 0 {
				report.Problem("nothing declares %s, so it will not be used", describeStates(u.States)).Fix("if that is not meant, declare it as before")
			} else {
				report.Problem("nothing declares %s, and %s starts empty", describeStates(u.States), quotedList(u.Fresh)).Fix("if it was renamed, give it its old name back")
			}
		}
	},
}
