package rules

import (
	"fmt"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var policyLimits = rule.Rule{
	ID:      "policy-limits",
	Class:   rule.Unsafe,
	Summary: "a resource outside the limits that the policy sets",
	Why: "The policy can limit the checkpoint interval, the number of TaskManagers, total CPU and memory, and every path that a job or a FlinkStateSnapshot writes, deletes or restores from. " +
		"Sidecars count, and so do the TaskManagers that Flink keeps in reserve. " +
		"With the autoscaler on, the limits apply to the largest size that it may give the job. " +
		"A job that is already over a limit can still be changed, unless the change takes it further over.",
	Fix: "Stay within the limit, or ask the platform team for an exemption.",
	On:  workload.Runnable | workload.Snapshot,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if !s.Is(workload.Snapshot) {
			checkIntervalLimits(s, r)
			checkSizeLimits(s, r)
			checkAutoscalerLimits(s, r)
		}
		checkStorageLimits(s, r)
	},
}

func checkIntervalLimits(s *rule.Subject, r *rule.Reporter) {
	shortest, longest := s.Limits.MinCheckpointInterval, s.Limits.MaxCheckpointInterval
	if shortest+longest == 0 || s.Batch() {
		return
	}
	v, whose := s.Config.Get(config.CheckpointInterval), ""
	if v.IsUnset() {
		whose = ", which the operator gives a last-state job,"
	}
	switch interval, set := s.CheckpointInterval(); {
	case set && interval < shortest:
		r.AtValue(v).About("too often").Measure(-float64(interval)).
			Problem("%s%s is below the policy's minimum", value.FormatDuration(interval), whose).Fix("set it to at least %s", value.FormatDuration(shortest))
	case set && longest > 0 && interval > longest:
		r.AtValue(v).About("too seldom").Measure(float64(interval)).
			Problem("%s%s is above the policy's maximum", value.FormatDuration(interval), whose).Fix("set it to at most %s", value.FormatDuration(longest))
	}
}

func checkSizeLimits(s *rule.Subject, r *rule.Reporter) {
	limits := s.Limits
	if limits.MaxTaskManagers > 0 {
		if pods, _ := s.TaskManagers(); pods > limits.MaxTaskManagers {
			field, fix := howToUseFewer(s)
			r.AtField(field).About("pods").Measure(float64(pods)).
				Problem("this takes %d TaskManager pods, above the policy's limit of %d", pods, limits.MaxTaskManagers).Fix("%s", fix)
		}
	}
	field := "taskManager"
	if s.Is(workload.SessionJob) {
		field = "job.parallelism"
	}
	if limits.MaxCPU > 0 {
		if cores, known := pod.TotalCPU(s.Workload); known && cores > limits.MaxCPU*(1+1e-9) { // allow for rounding in the sum
			r.At(field).About("cpu").Measure(cores).Problem("all pods together request %.6g CPUs, above the policy's limit of %g", cores, limits.MaxCPU).
				Fix("%s", howToUseLess(s))
		}
	}
	if limits.MaxMemory > 0 {
		if bytes, known := pod.TotalMemory(s.Workload); known && bytes > float64(limits.MaxMemory) {
			r.At(field).About("memory").Measure(bytes).
				Problem("all pods together request %s of memory, above the policy's limit of %s",
					value.RoughMemory(int64(min(bytes, 1<<62))), value.RoughMemory(limits.MaxMemory)).
				Fix("%s", howToUseLess(s))
		}
	}
}

// howToUseFewer gives the place that asks for too many TaskManagers, and what to do there.
func howToUseFewer(s *rule.Subject) (api.Field, string) {
	limit := s.Limits.MaxTaskManagers
	needed, _ := s.NeededTaskManagers()
	slots, _ := s.Slots()
	switch least, by := s.LeastTaskManagers(); {
	case least > limit:
		return s.FieldOf(by), "lower it, or remove it"
	case needed <= limit:
		return s.FieldOf(s.Config.Get(workload.RedundantTaskManagers)), fmt.Sprintf("keep at most %d redundant ones", limit-needed)
	case s.Spec.TaskManager.Replicas.Set:
		return s.Field("taskManager.replicas"), fmt.Sprintf("use at most %d replicas", max(limit-s.RedundantTaskManagers(), 1))
	case s.Spec.Standalone() && s.Config.Literal(workload.StandaloneReplicas).IsSet():
		return s.ConfigField(workload.StandaloneReplicas), "remove it"
	}
	return s.ParallelismField(s.WidestParallelism()),
		fmt.Sprintf("lower the parallelism to %d or less, or add slots", max(limit-s.RedundantTaskManagers(), 1)*slots)
}

func howToUseLess(s *rule.Subject) string {
	for _, role := range workload.Roles {
		if pod.Merged(s.Workload, role).HasOtherContainers() {
			return "use fewer or smaller TaskManagers, or smaller sidecars and init containers"
		}
	}
	return "use fewer or smaller TaskManagers"
}
