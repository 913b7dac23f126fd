package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

const (
	adjustMode config.Setting = "job.autoscaler.scaling.key-group.partitions.adjust.mode"
	// widestStep is how many times its size a vertex may have to grow in one step. A power of two needs 2.
	widestStep = 4
)

var autoscalerSteps = rule.Rule{
	ID:      "autoscaler-steps",
	Class:   rule.Readiness,
	Summary: "a max parallelism that leaves the autoscaler few parallelisms to choose",
	Why: "The autoscaler rounds a keyed vertex's parallelism up to a divisor of the max parallelism. " +
		"127 has none but 1 and itself, so from operator 1.11 a vertex that needs 5 subtasks gets 127.",
	Fix:           "Set `" + string(adjustMode) + ": MAXIMIZE_UTILISATION`. A job that has no state yet can take a max parallelism such as 120 or 720.",
	On:            workload.Jobs,
	StreamingOnly: true,
	Actions:       rule.Actions{Strict: rule.Warn},
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if s.Config.Bool(config.AutoscalerEnabled) != truth.Yes || s.Config.Get(adjustMode).Is("MAXIMIZE_UTILISATION") || s.Operator.AtLeast(1, 11) == truth.No {
			return
		}
		groups, _ := s.ExplicitMaxParallelism()
		ceiling, _ := s.Config.Int(config.AutoscalerVertexMax)
		below := int64(1)
		for n := int64(2); n <= min(groups, ceiling); n++ {
			if groups%n != 0 {
				continue
			}
			if n > below*widestStep {
				r.AtValue(s.Config.Get(config.MaxParallelism)).Problem("%d has no divisor between %d and %d, so the autoscaler jumps from one to the other", groups, below, n).
					Fix("set %s: MAXIMIZE_UTILISATION; only a job that has no state yet can take another max parallelism, such as 120", adjustMode)
				return
			}
			below = n
		}
	},
}
