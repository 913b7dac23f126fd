package workload

import (
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/memory"
	"github.com/flink-guard/flink-guard/pkg/flink/option"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
)

// Flink parses a value only when it needs it. These are the settings that it, or
// the operator, needs whatever the job does.
var (
	readForEveryJob = []config.Setting{
		config.CheckpointInterval, config.CheckpointTimeout, config.CheckpointMinPause, config.CheckpointMode, config.CheckpointRetention, config.RuntimeMode,
		config.MaxParallelism, config.VertexOverrides, config.AutoscalerEnabled, "execution.checkpointing.max-concurrent-checkpoints",
		"execution.checkpointing.tolerable-failed-checkpoints", "execution.checkpointing.unaligned",
		"pipeline.auto-generate-uids", "pipeline.auto-watermark-interval", "pipeline.object-reuse", "pipeline.operator-chaining",
	}
	readForEveryCluster = []config.Setting{
		config.TaskSlots, config.Scheduler, config.SchedulerMode, config.RESTExposure, config.RESTAnnotations, config.InternalTLS, config.RESTTLS, config.MergeArraysByName,
		"heartbeat.interval", "heartbeat.timeout", "jobmanager.rpc.port", "rest.port",
		"kubernetes.jobmanager.annotations", "kubernetes.jobmanager.labels", "kubernetes.taskmanager.annotations", "kubernetes.taskmanager.labels",
		config.Rollback, config.HealthCheck,
	}
)

// SureToRead reports whether a bad value here is certain to keep w from running.
func (w *Workload) SureToRead(v config.Value) bool {
	if !w.Config.Wins(v) || (!v.Option.Operator && !w.ExactOptions()) {
		return false
	}
	isThis := func(setting config.Setting) bool { return slices.Contains(v.Option.Spellings, string(setting)) }
	switch {
	case slices.ContainsFunc(readForEveryJob, isThis):
		return true
	case isThis("state.checkpoints.num-retained"):
		_, checkpointing := w.CheckpointInterval()
		return checkpointing
	case isThis(config.Incremental):
		return w.Backend() == BackendRocksDB
	case isThis(config.MaxCheckpointAge):
		return w.Is(Jobs) && w.Config.AsOperatorReads(config.SavepointDir).IsBlank()
	case strings.HasPrefix(v.Option.Key, "restart-strategy."):
		chosen := w.Config.Get(config.RestartStrategy)
		return chosen.IsSet() && strings.HasPrefix(v.Option.Key, "restart-strategy."+strings.ToLower(chosen.Text)+".")
	case isThis(config.DeploymentRecovery):
		return w.Is(Clusters) && w.Config.Bool(config.HealthCheck) == truth.Yes
	}
	return w.Is(Clusters) && (slices.ContainsFunc(readForEveryCluster, isThis) || w.memoryFailsOn(v.Key))
}

// ReadsItems reports whether w fails on a bad item of one of the options that option.CheckItems knows.
func (w *Workload) ReadsItems(v config.Value) truth.Value {
	switch {
	case v.Option.Key == option.ClassPaths && w.Is(Application) && w.Spec.Standalone() && w.Spec.Job.JarURI != nil:
		return truth.No // the operator puts the jar there
	case !w.Config.Wins(v) || !w.ExactOptions() || !w.Is(Jobs) || (v.Option.Key == option.ClassPaths && w.Is(SessionJob)):
		return truth.Maybe
	}
	return truth.Yes
}

func (w *Workload) memoryFailsOn(key string) bool {
	return slices.ContainsFunc(Roles[:], func(role *Role) bool {
		fault := w.Memory(role).Fault
		return fault != nil && fault.Class == memory.BadValue && fault.Key == key
	})
}
