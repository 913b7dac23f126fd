package rules

import (
	"cmp"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// failuresShown keeps the answer short during an outage.
const failuresShown = 5

var notChecked = rule.Rule{
	ID:      "not-checked",
	Class:   rule.Invalid,
	Actions: rule.Always(rule.Warn),
	Summary: "something that the verdict depends on could not be read",
	Why: "The API server, a job, a registry or a bucket did not answer, or refused. The other rules then use what they do know. " +
		"A failed look-up lifts no denial that the rest of the evidence supports, but a fault that only it could show goes unseen. " +
		"`preflight` then exits 2. To fail a pipeline on everything that was not checked, set this rule to `deny` in that pipeline's policy.",
	Fix:  "Try again. If it keeps failing, fix what the message names.",
	When: rule.Last,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		failures := s.Evidence.Failures()
		for i, failure := range failures {
			report := r.AtField(api.Field{}).Fix("%s", cmp.Or(failure.Fix, "try again; if it lasts, tell whoever runs flink-guard"))
			if i == failuresShown {
				report.Problem("%d more look-ups failed", len(failures)-i)
				return
			}
			report.Problem("could not check %s: %v", failure.What, failure.Err)
		}
	},
}
