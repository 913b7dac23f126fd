package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var restoredJob = rule.Rule{
	ID:      "restored-job",
	Class:   rule.StateLoss,
	Actions: rule.Always(rule.Warn),
	Summary: "a stateful job that has run before is created anew",
	Why: "An object from a backup still has the annotation `" + api.AnnotationDefaulted + "`, but not the status through which " +
		"the operator finds its state. It starts from `initialSavepointPath`, however old that is, or else empty.",
	Fix:  "Set `initialSavepointPath` to the job's latest savepoint or checkpoint.",
	On:   workload.Jobs,
	When: rule.OnChange,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if s.Operation != rule.Create || !s.Stateful() || s.Sent == nil || s.Sent.Annotations().Defaulted == "" {
			return
		}
		const problem = "this stateful job has run before, but is created anew and starts from %s"
		if report := r.At("job.initialSavepointPath"); s.Spec.Job.HasInitialSavepoint() {
			report.Problem(problem, redact.Quote(s.Spec.Job.InitialSavepointPath)).Fix("check that this is its latest savepoint or checkpoint")
		} else {
			report.Problem(problem, "empty state, even if its HA metadata has survived").Fix("set this to its latest savepoint or checkpoint")
		}
	},
}
