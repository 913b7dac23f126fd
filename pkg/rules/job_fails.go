package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var jobFails = rule.Rule{
	ID:      "job-fails",
	Class:   rule.Invalid,
	Summary: "the job's `main` method, or one of its operators, fails as it starts",
	Why: "The operator stops the running job before it learns this. A failure is denied if nothing that is missing here explains it: " +
		"a class or method that is not there, a function that cannot be serialized, SQL that does not parse or validate, no factory, or a jar that its server does not have. " +
		"Any other failure of `main` is denied if the old version's runs. One that a volume, a Secret or the network could explain is listed as not checked.",
	Fix:          "Correct what the finding names. `--run-job-log` has the stack trace. If the job does start, acknowledge the finding.",
	Needs:        lookup.Graphs,
	On:           workload.Jobs,
	When:         rule.OnChange,
	SupersededBy: []string{"entry-class"},
	Check: func(s *rule.Subject, r *rule.Reporter) {
		tried := s.Change.Trial()
		if tried == nil || (tried.Graph == nil && !tried.Failures[0].Certain) {
			return
		}
		for i, f := range tried.Failures {
			report := r.At(jobCode).About(f.Cause).UnsureUnless(f.Certain && s.Change.Starts())
			if rest := len(tried.Failures) - i; i == operatorsShown && rest > 1 {
				report.Problem("%d more classes or methods are missing", rest).Fix("see to those above, and run this again")
				break
			}
			if f.Stage == trial.InMain {
				report.CausedBy(s.Field("job.entryClass"))
			}
			report.Problem("%s", describeFailure(f)).Fix("%s", f.Fix)
		}
		reportGaps(s, r, tried.Gaps)
	},
}

// RestsOnTrial reports whether a finding goes by how a job fared outside its cluster. That can be wrong, so it can be acknowledged.
func RestsOnTrial(f rule.Finding) bool {
	// A rehearsal that is still running blames no field.
	return f.Class != rule.Custom && (f.Rule == jobFails.ID || f.Rule == stateType.ID || (f.Rule == RehearsalID && f.Field.Path != ""))
}

func describeFailure(f trial.Failure) string {
	who := "the job"
	if f.Operator != nil {
		who = describeNode(f.Operator)
	}
	switch {
	case f.Stage == trial.Fetching:
		return f.String()
	case f.OldRuns:
		return "the job's main method fails, and the old version's does not: " + f.String()
	case f.Stage == trial.InMain:
		return "the job's main method fails: " + f.String()
	case !f.Certain:
		return who + " may fail: " + f.String() + ". This is only a warning, as " + f.Doubt
	case f.Stage == trial.AtStart:
		return who + " fails as it starts: " + f.String()
	}
	return who + " will fail: " + f.String()
}
