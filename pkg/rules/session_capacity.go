package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var sessionCapacity = rule.Rule{
	ID:      "session-capacity",
	Class:   rule.Readiness,
	Summary: "a standalone session cluster with fewer slots than its jobs need",
	Why:     "A standalone cluster starts no TaskManagers on demand, so a job that finds no slots waits and then fails.",
	Fix:     "Raise the cluster's `taskManager.replicas`.",
	On:      workload.SessionCluster | workload.SessionJob,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		host := s.Host()
		if host == nil || !host.Spec.Standalone() {
			return
		}
		taskManagers, counted := host.TaskManagers()
		slots, known := host.Slots()
		needed := s.SlotsNeeded()
		if !counted || !known || (s.Is(workload.SessionJob) && needed == 0) {
			return
		}
		needed += s.SlotsNeededByOthers()
		enough := (needed + slots - 1) / slots
		if enough <= taskManagers {
			return
		}
		field, where := "taskManager.replicas", ""
		if s.Is(workload.SessionJob) {
			field, where = "job.parallelism", " on session cluster "+redact.Quote(s.Spec.DeploymentName)+" and apply that first"
		}
		// A job that is resumed asks for no more than it had, so it only gets a warning.
		r.At(field).Measure(float64(needed-taskManagers*slots)).UnsureUnless(!s.Change.Resumes()).
			Problem("the cluster's jobs need %d slots, and it has %d", needed, taskManagers*slots).
			Fix("raise taskManager.replicas to %d%s", enough, where)
	},
}
