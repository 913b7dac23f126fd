package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var legacyHeapSize = rule.Rule{
	ID:      "legacy-heap-size",
	Class:   rule.Invalid,
	Summary: "a heap size from before Flink 1.10, beside the pod's memory",
	Why: "The operator and a native TaskManager ignore `taskmanager.heap.size` once the memory is set. Flink's start scripts do not: " +
		"they take it for a standalone TaskManager's Flink memory, and `jobmanager.heap.size` for the JobManager's heap, and exit unless the sizes add up.",
	Fix: "Remove the key. `resource.memory` sizes the pod.",
	On:  workload.Clusters,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		for _, old := range [...]struct {
			role               *workload.Role
			key, unit, takenAs string
		}{
			{workload.JobManager, "jobmanager.heap.size", "", "jobmanager.memory.heap.size"},
			{workload.JobManager, "jobmanager.heap.mb", "m", "jobmanager.memory.heap.size"},
			{workload.TaskManager, "taskmanager.heap.size", "", "taskmanager.memory.flink.size"},
			{workload.TaskManager, "taskmanager.heap.mb", "m", "taskmanager.memory.flink.size"},
		} {
			v := s.Config.Literal(old.key)
			if !v.IsGiven() || v.Option == nil || !s.Config.Literal(old.role.ProcessSize).IsSet() {
				continue
			}
			if (old.role == workload.TaskManager && !s.Spec.Standalone()) || !s.Config.Literal(old.takenAs).IsUnset() {
				if v.Origin == config.FromManifest {
					r.AtValue(v).Unsure().Problem("has no effect, as the %s's memory is set elsewhere", old.role.Name).Fix("remove it")
				}
				continue
			}
			asTaken := s.Resource.WithConfiguration(s.Spec.FlinkConfiguration.With(old.takenAs, v.Text+old.unit))
			if s.Memory(old.role).Sound() && s.Edited(asTaken).Memory(old.role).Fault != nil {
				r.AtValue(v).UnsureUnless(s.ExactOptions() && old.unit == "").
					Problem("Flink's start script takes this for %s, which does not fit the %s's memory, and exits", old.takenAs, old.role.Name).Fix("remove it")
			}
		}
	},
}
