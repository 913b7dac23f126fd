package flink

import (
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/memory"
)

// Flink parses a value only when it needs it. These are the settings that it, or
// the operator, needs whatever the job does.
var (
	readForEveryJob = []Setting{
		CheckpointInterval, CheckpointTimeout, CheckpointMinPause, CheckpointMode, CheckpointRetention, RuntimeMode,
		MaxParallelism, VertexOverrides, AutoscalerEnabled, "execution.checkpointing.max-concurrent-checkpoints",
		"execution.checkpointing.tolerable-failed-checkpoints", "execution.checkpointing.unaligned",
		"pipeline.auto-generate-uids", "pipeline.auto-watermark-interval", "pipeline.object-reuse", "pipeline.operator-chaining",
	}
	readForEveryCluster = []Setting{
		TaskSlots, Scheduler, SchedulerMode, RESTExposure, RESTAnnotations, InternalTLS, RESTTLS, MergeArraysByName,
		"heartbeat.interval", "heartbeat.timeout", "jobmanager.rpc.port", "rest.port",
		"kubernetes.jobmanager.annotations", "kubernetes.jobmanager.labels", "kubernetes.taskmanager.annotations", "kubernetes.taskmanager.labels",
		Rollback, HealthCheck,
	}
)

// SureToRead reports whether a bad value here is certain to keep w from running.
func (w *Workload) SureToRead(v Value) bool {
	if !w.Config.Wins(v) || (!v.Option.Operator && !w.ExactOptions()) {
		return false
	}
	isThis := func(setting Setting) bool { return slices.Contains(v.Option.Spellings, string(setting)) }
	switch {
	case slices.ContainsFunc(readForEveryJob, isThis):
		return true
	case isThis("state.checkpoints.num-retained"):
		_, checkpointing := w.CheckpointInterval()
		return checkpointing
	case isThis(Incremental):
		return w.Backend() == BackendRocksDB
	case isThis(MaxCheckpointAge):
		return w.Is(Jobs) && w.Config.AsOperatorReads(SavepointDir).IsBlank()
	case strings.HasPrefix(v.Option.Key, "restart-strategy."):
		chosen := w.Config.Get(RestartStrategy)
		return chosen.IsSet() && strings.HasPrefix(v.Option.Key, "restart-strategy."+strings.ToLower(chosen.Text)+".")
	case strings.HasPrefix(v.Option.Key, "job.autoscaler."):
		return w.Config.Bool(AutoscalerEnabled) == Yes && slices.ContainsFunc(AutoscalerRanges, func(r Range) bool {
			return isThis(r.Setting) && r.CheckedBy(w) == Yes
		})
	case isThis(DeploymentRecovery):
		return w.Is(Clusters) && w.Config.Bool(HealthCheck) == Yes
	}
	return w.Is(Clusters) && (slices.ContainsFunc(readForEveryCluster, isThis) || w.memoryFailsOn(v.Key))
}

func (w *Workload) memoryFailsOn(key string) bool {
	return slices.ContainsFunc(Roles[:], func(role *Role) bool {
		fault := w.Memory(role).Fault
		return fault != nil && fault.Class == memory.BadValue && fault.Key == key
	})
}
