package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var stateBackend = rule.Rule{
	ID:      "state-backend",
	Class:   rule.Invalid,
	Summary: "a state backend that this Flink version lacks",
	Why: "Flink reads a name that it does not know as a class name, and the job fails. Flink 2 dropped `filesystem` and `jobmanager`, and added `forst`. " +
		"This rule accepts any class name.",
	Fix: "Use `hashmap` or `rocksdb`.",
	On:  workload.Runnable,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		v := s.Config.Get(config.StateBackend)
		if format := s.Config.Get(config.SavepointFormat); s.Backend() == workload.BackendForSt && s.UpgradeMode() == api.ModeSavepoint &&
			!format.Is("native") && !format.IsUnknown() {
			r.AtValue(format).Problem("forst cannot take the canonical savepoint that each upgrade asks for").Fix("set this to NATIVE").Unsure()
		}
		if s.Backend() != workload.BackendInvalid || v.Origin == config.FromSessionCluster {
			return
		}
		report := r.AtValue(v).OfValue(v.Text).Problem("%s has no state backend called %s", thisFlink(s.Workload), v).Fix("use hashmap or rocksdb")
		if v.Is("filesystem") || v.Is("jobmanager") {
			report.Fix("use hashmap, which reads the same checkpoints")
		} else if v.Is("forst") {
			report.Fix("use rocksdb, or move to Flink 2")
		}
		if !s.ExactOptions() || v.IsBlank() || s.OnVendor() {
			report.Unsure()
		}
	},
}
