package rules

import (
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var restoredJob = rule.Rule{
	ID:      "restored-job",
	Class:   rule.StateLoss,
	Summary: "a stateful job that has run before is created anew",
	Why: "The operator finds a job's state through its status, which a new object does not have. So one from a backup starts from `initialSavepointPath`, " +
		"however old that is, or else empty. Without a path it is denied if it has plainly run: it has a status, the operator's finalizer, " +
		"a recorded job id or Velero's labels. The annotation `" + api.AnnotationDefaulted + "` alone only warns, as the output of a dry run has it too.",
	Fix:  "Set `initialSavepointPath` to the job's latest savepoint or checkpoint. `flink-guard fix --restore` [does that](lost-cluster.md).",
	On:   workload.Jobs,
	When: rule.OnChange,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if s.Operation != rule.Create || !s.Stateful() || s.Batch() {
			return
		}
		past := s.Resource.Past()
		problem := "this stateful job has run before (" + past.Sign + "), but is created anew and starts from %s"
		if past.Sign == "" {
			if s.Sent == nil || s.Sent.Annotations().Defaulted == "" {
				return
			}
			problem = "this stateful job seems to have run before, but is created anew and starts from %s"
		}
		state := s.Change.State()
		latest, _ := store.LatestOf(s.Workload, time.Time{})
		switch {
		case state.Where == upgrade.None:
			report := r.At("job.initialSavepointPath").UnsureUnless(past.Sign != "").Problem(problem, "empty state, even if its HA metadata has survived")
			fixByRestoring(s, report, latest)
		case state.Path == "", latest != nil && latest.Snapshot != nil: // newer-state compares the two
		default:
			r.At("job.initialSavepointPath").Unsure().Problem(problem, redact.Quote(state.Path)).Fix("check that this is its latest savepoint or checkpoint")
		}
	},
}
