package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var incrementalCheckpoints = rule.Rule{
	ID:            "incremental-checkpoints",
	Class:         rule.Advice,
	Summary:       "RocksDB without incremental checkpoints",
	Why:           "Without incremental checkpoints, each checkpoint uploads the whole state instead of what has changed.",
	Fix:           "Set `execution.checkpointing.incremental`, or `state.backend.incremental` before Flink 1.20, to true.",
	On:            workload.Jobs,
	StreamingOnly: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if s.Backend() == workload.BackendRocksDB && s.Config.Bool(config.Incremental) == truth.No && !codeChoosesBackend(s) {
			r.AtValue(s.Config.Get(config.Incremental)).Problem("every checkpoint uploads the whole of RocksDB's state").Fix("set this to true")
		}
	},
}
