package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var stateBackendUnset = rule.Rule{
	ID:            "state-backend-unset",
	Class:         rule.Readiness,
	Summary:       "a stateful job that never chose a state backend",
	Why:           "The default keeps all state on the heap, and a later switch needs a canonical savepoint.",
	Fix:           "Choose `rocksdb` for state that may outgrow memory, else `hashmap`.",
	On:            workload.Jobs,
	StreamingOnly: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		v := s.Config.Get(config.StateBackend)
		if !s.Stateful() || !v.IsUnset() || codeChoosesBackend(s) {
			return
		}
		fix := "set it to hashmap to keep that, or to rocksdb for state that may outgrow memory"
		if s.Operation != rule.Create {
			fix += ", a switch that needs upgradeMode: savepoint"
		}
		r.AtValue(v).Problem("is not set, so unless the code chooses a backend all state lives on the heap").Fix("%s", fix)
	},
}

// codeChoosesBackend reports whether the running job shows that the setting has no say.
// Only an audit asks, as admission has no time to spend on advice.
func codeChoosesBackend(s *rule.Subject) bool {
	return s.Operation == rule.Audit && upgrade.Held(s.Workload).Backend().FromCode
}
