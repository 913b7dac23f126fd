package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var fixedJobID = rule.Rule{
	ID:      "fixed-job-id",
	Class:   rule.Readiness,
	Summary: "a fixed job id that outlives the job's state",
	Why: "Checkpoints go to `<checkpoint dir>/<job id>/chk-<n>`, and the operator picks a new id whenever the numbering starts over. With a fixed id, " +
		"a job that restarts empty or is rewound runs into the checkpoints that it left, fails to write them, and mixes old state with new. " +
		"`execution.checkpointing.create-subdir: false` does the same, as it leaves the id out.",
	Fix:           "Remove `$internal.pipeline.job-id`. The operator then keeps the id only for as long as the state needs it.",
	On:            workload.Application, // the operator always picks a session job's id
	StreamingOnly: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		setting, both, keeps := s.Config.Get(config.FixedJobID), "have this id", "keeps this id"
		if s.FlatCheckpoints() {
			setting, both, keeps = s.Config.Get(config.CheckpointSubdir), "have no folder of their own", "gets no new folder"
		}
		if !setting.IsGiven() || !s.Config.Get(config.CheckpointDir).IsGiven() {
			return
		}
		remove := rule.Edit{Field: s.ConfigField(setting.Key), Remove: true}
		switch {
		case s.Resource.Kind == api.KindBlueGreen:
			r.AtValue(setting).Edit(remove).Problem("during a transition both sides %s, and write their checkpoints to the same directories", both).Fix("remove the key")
		case !s.Stateful() || s.Change.Redeploys():
			r.AtValue(setting).Edit(remove).Problem("the job %s when its state is discarded, so it runs into the checkpoints that it left", keeps).Fix("remove the key")
		}
	},
}
