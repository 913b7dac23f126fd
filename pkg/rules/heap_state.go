package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var heapState = rule.Rule{
	ID:            "heap-state",
	Class:         rule.Advice,
	Summary:       "all state must fit in the task heap",
	Why:           "The `hashmap` backend is fast, but the job fails when its state outgrows the heap.",
	Fix:           "Use `rocksdb` if the state can grow beyond the figure in the message.",
	On:            workload.Jobs,
	StreamingOnly: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if v := s.Config.Get(config.StateBackend); v.IsSet() && s.Backend() == workload.BackendHeap && s.Memory(workload.TaskManager).Sound() && !codeChoosesBackend(s) {
			r.AtValue(v).Problem("all state must fit into each TaskManager's %s of task heap", value.RoughMemory(s.Memory(workload.TaskManager).TaskHeap)).
				Fix("use rocksdb if it can grow beyond that%s", whileSafe(s))
		}
	},
}
