package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var policyLimits = rule.Rule{
	ID:      "policy-limits",
	Class:   rule.Unsafe,
	Summary: "a resource outside the limits that the policy sets",
	Why: "The policy can limit the checkpoint interval, the number of TaskManagers, total CPU and memory, and where state is stored and restored from. " +
		"With the autoscaler on, the limits apply to the largest size that it may give the job. " +
		"A job that is already over a limit can still be changed, unless the change takes it further over.",
	Fix: "Stay within the limit, or ask the platform team for an exemption.",
	On:  workload.Runnable,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		checkIntervalLimits(s, r)
		checkSizeLimits(s, r)
		checkAutoscalerLimits(s, r)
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
			slots, _ := s.Slots()
			field, fix := s.ParallelismField(s.WidestParallelism()), fmt.Sprintf("lower the parallelism to %d or less, or add slots", limits.MaxTaskManagers*slots)
			if s.Spec.TaskManager.Replicas.Set {
				field, fix = s.Field("taskManager.replicas"), fmt.Sprintf("use at most %d replicas", limits.MaxTaskManagers)
			}
			r.AtField(field).About("pods").Measure(float64(pods)).
				Problem("this takes %d TaskManager pods, above the policy's limit of %d", pods, limits.MaxTaskManagers).Fix("%s", fix)
		}
	}
	field := "taskManager"
	if s.Is(workload.SessionJob) {
		field = "job.parallelism"
	}
	if limits.MaxCPU > 0 {
		if cores, known := s.TotalCPU(); known && cores > limits.MaxCPU*(1+1e-9) { // allow for rounding in the sum
			r.At(field).About("cpu").Measure(cores).Problem("all pods together request %.6g CPUs, above the policy's limit of %g", cores, limits.MaxCPU).
				Fix("use fewer or smaller TaskManagers")
		}
	}
	if limits.MaxMemory > 0 {
		if bytes, known := s.TotalMemory(); known && bytes > float64(limits.MaxMemory) {
			r.At(field).About("memory").Measure(bytes).
				Problem("all pods together request %s of memory, above the policy's limit of %s",
					value.RoughMemory(int64(min(bytes, 1<<62))), value.RoughMemory(limits.MaxMemory)).
				Fix("use fewer or smaller TaskManagers")
		}
	}
}

func checkStorageLimits(s *rule.Subject, r *rule.Reporter) {
	namespace := s.Resource.Metadata.Namespace
	if len(s.Limits.StoragePrefixes) == 0 || s.Resource.Unresolved(namespace) {
		return
	}
	prefixes := make([]string, len(s.Limits.StoragePrefixes))
	for i, prefix := range s.Limits.StoragePrefixes {
		prefixes[i] = strings.ReplaceAll(prefix, "{namespace}", namespace)
	}
	check := func(text string, at func() rule.Report) {
		path := strings.TrimSpace(text) + "/"
		if strings.Contains(path, "/../") || !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path, prefix) }) {
			at().OfValue(text).Problem("%s is outside the storage that the policy allows", redact.Quote(text)).
				Fix("use a directory under %s", redact.Plain(strings.Join(prefixes, " or ")))
		}
	}
	for _, dir := range append(slices.Clip(s.StateDirs()), s.Config.Get(config.RestorePath)) {
		if dir.IsGiven() && dir.Origin != config.FromSessionCluster {
			check(dir.Text, func() rule.Report { return r.AtValue(dir) })
		}
	}
	if job := s.Spec.Job; job != nil && job.HasInitialSavepoint() && !s.Resource.Unresolved(job.InitialSavepointPath) {
		check(job.InitialSavepointPath, func() rule.Report { return r.At("job.initialSavepointPath") })
	}
}
