package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var finishedOperator = rule.Rule{
	ID:      "finished-operator",
	Class:   rule.StateLoss,
	Summary: "a new or running operator is chained to a finished one, or comes before it",
	Why: "An operator finishes when all of its input is bounded and has been read, and a snapshot records that. " +
		"Flink refuses to restore a job in which a running operator shares a chain with a finished one, or sends records to it.",
	Fix:           "Leave the finished part of the job as it was, or add to it only downstream and in a new chain.",
	Needs:         lookup.Graphs,
	On:            workload.Jobs,
	When:          rule.OnChange,
	StreamingOnly: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		m := s.Change.State().Mapping()
		problems := m.With(snapshot.FinishedMixed, snapshot.FinishedAfterRunning)
		for _, p := range problems[:min(len(problems), operatorsShown)] {
			place := "comes before it"
			if p.Cause == snapshot.FinishedMixed {
				place = "is chained to it"
			}
			r.At(jobCode).About(p.Chain.ID.String()).If(m.State.Restores()).Fatal().
				Problem("%s had finished when the snapshot was taken, and %s, which had not, %s, so the restore fails", describeNode(p.Node), describeNode(p.Other), place).
				Fix("leave the finished part of the job as it was, or add to it only downstream, after startNewChain()")
		}
	},
}
