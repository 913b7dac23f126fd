package upgrade

import (
	"math"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Checkpoints is how a job takes checkpoints as it runs now, which a new spec does not change until after it has stopped.
type Checkpoints struct {
	// Source is Measured if the job has answered.
	Source Source
	// Silent says that the job was asked and gave no answer, though its status says that it runs.
	Silent bool
	// Taken is at most Maybe for a spec without an interval, as the code may set one.
	Taken     truth.Value
	Retention running.Retention
	// InJobManager says that they are in the JobManager's memory, and have no path.
	InJobManager bool

	// The rest is known only if it is Measured.
	Interval time.Duration
	// Age is the time since the last checkpoint, or since the job started. Unsaved is the work that
	// a restore would repeat, which is less if the job has been restored since.
	Age, Unsaved time.Duration
	// Completed says that there has been one, and Stalled that there has been none in many intervals.
	Completed, Stalled bool
	// Healthy says that all of the job's tasks are running.
	Healthy bool
}

// Checkpoints is the zero value for state that is not the job's Own.
func (s State) Checkpoints() Checkpoints {
	if s.writer == nil {
		return Checkpoints{}
	}
	if job := s.job(); job != nil {
		c := job.Checkpoints
		return Checkpoints{
			Source: Measured, Taken: truth.Of(c.Interval > 0), Retention: c.Retention, InJobManager: c.InJobManager,
			Interval: c.Interval, Age: job.SinceCheckpoint(), Unsaved: job.UnsavedWork(),
			Completed: c.Last != nil, Stalled: job.Stalled(intervalDuringBacklog(s.stored.Running())), Healthy: job.Healthy(),
		}
	}
	w := s.stored.Running()
	c := Checkpoints{Source: Declared, Taken: truth.Yes, Retention: running.RetainOnCancellation} // the operator's default
	for _, retention := range [...]running.Retention{running.NotRetained, running.DeleteOnCancellation} {
		if w.Config.Get(config.CheckpointRetention).Is(string(retention)) {
			c.Retention = retention
		}
	}
	_, c.InJobManager = w.CheckpointsInJobManager()
	c.InJobManager = c.InJobManager || w.Config.Get(config.CheckpointDir).IsBlank()
	if w.Config.Get(config.CheckpointInterval).IsUnset() && !deployedAsLastState(s.stored) {
		c.Taken = truth.Maybe
	}
	if s.live() && s.stored.History().Job.Running() {
		_, outcome := Running(s.stored)
		c.Silent = outcome == lookup.Failed
	}
	return c
}

// Absent reports whether the job takes no checkpoints. If its spec sets no interval, only
// the job can say that its code does, so its silence counts against it.
func (c Checkpoints) Absent() truth.Value {
	if c.Taken == truth.Maybe && c.Silent {
		return truth.Yes
	}
	return c.Taken.Not()
}

// intervalDuringBacklog is endless if the job takes no checkpoints at all while it catches up. The REST API does not show it.
func intervalDuringBacklog(w *workload.Workload) time.Duration {
	const setting = "execution.checkpointing.interval-during-backlog"
	if w.Config.Literal(setting).IsUnset() {
		return 0
	}
	if interval, err := value.Duration(w.Config.Literal(setting).Text, w.Version); err == nil && interval > 0 {
		return interval
	}
	return math.MaxInt64
}

// deployedAsLastState reports whether the operator gave the job its default interval. It does so only
// if the mode is last-state as it deploys the job, and a later change of mode restarts nothing.
func deployedAsLastState(w *workload.Workload) bool {
	h := w.History()
	switch deployed := h.Reconciled(); {
	case w.UpgradeMode() != api.ModeLastState:
		return false
	case h.Assumed || deployed.Spec.Job.UpgradeMode == api.ModeLastState:
		return true
	case deployed.Metadata.FirstDeployment:
		return h.Holder.Metadata.Generation <= 1
	default: // last-state cancels a session job, which is recorded as savepoint
		return deployed.Spec.Job.UpgradeMode == api.ModeSavepoint && isCheckpoint(h.Job.UpgradeSavepointPath)
	}
}
