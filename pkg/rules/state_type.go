package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var stateType = rule.Rule{
	ID:      "state-type",
	Class:   rule.StateLoss,
	Summary: "Flink cannot read the saved state as the new job declares it",
	Why: "A state keeps the type that it was saved with. Flink restores each operator from the headers of its state and a few values, on the job's kind of backend, " +
		"and this rule reports what Flink refuses. The state of a source or sink is read with the new connector's own serializers.",
	Fix: "Keep the old type, and put the new one in a state of another name. To drop the state of one operator, give it a new UID and set `job.allowNonRestoredState: true`. " +
		"If the job does restore, acknowledge the finding.",
	Needs:         lookup.Graphs,
	On:            workload.Jobs,
	When:          rule.OnChange,
	StreamingOnly: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		tried := s.Change.Trial()
		if tried == nil {
			return
		}
		for i, m := range tried.Misfits {
			report := r.At(jobCode).About(m.Operator.ID.String()).If(s.Change.State().Restores()).UnsureUnless(m.Doubt == "" && s.Change.Starts())
			if rest := len(tried.Misfits) - i; i == operatorsShown && rest > 1 {
				report.Problem("the state of %d more operators cannot be read", rest).Fix("see to those above, and run this again")
				break
			}
			switch report.Fix("%s", m.Fix); {
			case m.Doubt != "":
				report.Problem("%s may not restore: %s. This is only a warning, as %s", describeStates(m.States), m.Cause, m.Doubt)
			case m.AtFirstUse:
				report.Problem("the job fails once it uses %s: %s", describeStates(m.States), m.Cause)
			default:
				report.Problem("%s cannot be restored: %s", describeStates(m.States), m.Cause)
			}
		}
		noteGaps(s, tried.Gaps)
	},
}
