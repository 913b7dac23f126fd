package rules

import (
	"fmt"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var parallelismBeyondState = rule.Rule{
	ID:      "parallelism-beyond-state",
	Class:   rule.StateLoss,
	Summary: "more parallelism than the job's state can be split into",
	Why: "Without `pipeline.max-parallelism`, Flink chose one when the job first ran: 128 up to a parallelism of 85. A restore above it fails. " +
		"The limit is measured if the job can be asked, else recorded, else estimated from the old parallelism. An estimate denies too, except on files alone.",
	Fix:           "Stay within the state's limit. If the job's code sets another and the job cannot be asked, record it in the annotation `" + api.AnnotationStateMaxParallelism + "`.",
	On:            workload.Jobs,
	When:          rule.OnChange,
	StreamingOnly: true,
	Inherited:     true,
	SupersededBy:  []string{"parallelism-range"},
	Check: func(s *rule.Subject, r *rule.Reporter) {
		state := s.Change.State()
		o, found := state.Overrun()
		if !found {
			return
		}
		asked := describeParallelism(s.Workload, o.Asked)
		report, lower := atParallelism(s, r, o.Asked, o.Limit)
		switch {
		case !o.State.Known():
			report.Unsure().Problem("this job was created from a restore path, so it is unknown whether its state can be split into %s", asked).
				Fix("check that with flink-guard preflight, or with check --cluster while the job runs")
			return
		case isGuess(state, o.State):
			report.Unsure().Problem("%s may be more than the job's state can be split into, which depends on how the job was created", asked).Fix(askTheCluster)
			return
		case o.OfSource:
			report.UnsureUnless(o.State.SourceFollows).
				Problem("%s is too much for a source that is scaled with the job: without %s, Flink records its state with a max parallelism of %d", asked, config.MaxParallelism, o.Limit)
		default:
			report.Fatal().Problem("%s is more than %s can be split into: it has %s", asked, stateIn(o.Operator, state), describeMaxParallelism(o.Limit, o.State.Source))
		}
		report.About().Measure(float64(o.Asked.N)).If(state.Restores()).Fix("%s%s", lower, correctEstimate(o.State))
	},
}

// atParallelism begins a finding at whatever sets a parallelism, and says how to bring it down to a limit.
func atParallelism(s *rule.Subject, r *rule.Reporter, p workload.Parallelism, limit int64) (report rule.Report, lower string) {
	if !p.Known {
		return r.At(jobCode), fmt.Sprintf("lower its parallelism to %d or less, in the job's code or in %s", limit, config.VertexOverrides)
	}
	return r.AtField(s.ParallelismField(p)), lowerParallelism(s.Workload, p, limit)
}
