package rules

import (
	"fmt"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var maxParallelismInCode = rule.Rule{
	ID:      "max-parallelism-in-code",
	Class:   rule.Invalid,
	Summary: "the job's code sets a max parallelism, or a parallelism above it",
	Why: "A value that the code sets overrides `pipeline.max-parallelism`, and no manifest shows it. That alone is a note. " +
		"If an operator's parallelism is above its max parallelism, Flink refuses the job, and the rule denies.",
	Fix:           "Keep the parallelism within the max parallelism. Raise the max parallelism only while the job has no state.",
	Needs:         lookup.Graphs,
	On:            workload.Jobs,
	When:          rule.OnChange,
	StreamingOnly: true,
	SupersededBy:  []string{"parallelism-range"},
	Check: func(s *rule.Subject, r *rule.Reporter) {
		graph := s.Change.Graph()
		if graph == nil {
			return
		}
		var inCode []string
		for i := range graph.Chains {
			chain := &graph.Chains[i]
			if chain.MaxParallelism > 0 && chain.Parallelism > chain.MaxParallelism && !s.Reactive() {
				report, lower := atParallelism(s, r, s.Change.ParallelismOf(chain), int64(chain.MaxParallelism))
				if s.Change.Old == nil && s.RestorePath(true) == "" && !s.Change.SetInCode(chain) { // the limit may be our own default
					lower = fmt.Sprintf("set %s to %d or more, as the job has no state yet, or %s", config.MaxParallelism, chain.Parallelism, lower)
				}
				report.Fix("%s", lower).
					Problem("%s would run at parallelism %d, above its max parallelism of %d, so Flink refuses the job", describeNode(chain.Head()), chain.Parallelism, chain.MaxParallelism)
				return
			}
			// Flink itself gives 1 to an operator that cannot run in parallel.
			if s.Change.SetInCode(chain) && chain.MaxParallelism > 1 {
				inCode = append(inCode, fmt.Sprintf("%s to %d", describeNode(chain.Head()), chain.MaxParallelism))
			}
		}
		if len(inCode) > 0 {
			r.At(jobCode).Minor().Problem("the job's code sets the max parallelism of %s, so %s has no effect there", listed(inCode), config.MaxParallelism)
		}
	},
}
