package rules

import (
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var checkpointMissing = rule.Rule{
	ID:      "checkpoint-missing",
	Class:   rule.StateLoss,
	Summary: "an upgrade from a checkpoint that the running job does not take or keep",
	Why: "A `last-state` upgrade stops the job under the settings that it is running with, so an interval or a retention in the new spec comes too late. " +
		"Without a checkpoint the job starts empty, or from its last savepoint, and the operator reports it as stable. " +
		"Code can set an interval, so a missing one denies if the job itself says so, or if it runs and does not answer. " +
		"It only warns for a job that is failing or has stopped checkpointing, as the change may be the cure. An audit reports such a stalled job.",
	Fix:           "Make this one upgrade with `upgradeMode: savepoint`.",
	On:            workload.Jobs,
	StreamingOnly: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if s.Operation == rule.Audit {
			reportStalled(s, r)
			return
		}
		state := s.Change.State()
		if state.DeletesOwnPath() {
			r.At("job.initialSavepointPath").If(state.Restores()).Fatal().
				Problem("the redeploy first cancels the job, which does not retain its checkpoints, so this one is deleted").
				Fix("copy the job's checkpoint directory elsewhere and redeploy from the copy, or take a savepoint")
		}
		if !state.NeedsCheckpoint() || s.Change.Effect() != upgrade.Restart {
			return
		}
		c, runs := state.Checkpoints(), s.Change.Old.History().Job.Running()
		maxAge, bounded := s.Config.Duration(config.MaxCheckpointAge)
		if bounded && runs && c.Source == upgrade.Measured && c.Age > maxAge {
			return // the operator takes a savepoint instead
		}
		healthy := runs && (c.Healthy || c.Source != upgrade.Measured)
		at := func(kind string) rule.Report {
			return fixViaSavepoint(s, r.At("job.upgradeMode").About(kind).If(state.Restores()))
		}
		switch {
		case c.Taken == truth.No:
			at("none").UnsureUnless(healthy).
				Problem("the running job takes no checkpoints, so this upgrade loses all that it has done in the %s since it started", roughly(c.Unsaved))
		case state.Stop == upgrade.Cancel && (c.Retention != running.RetainOnCancellation || c.InJobManager):
			why := "runs with the retention " + string(c.Retention)
			if c.InJobManager {
				why = "keeps its checkpoints in the JobManager's memory"
			}
			report := at("deleted").Fatal().
				Problem("this upgrade cancels the job, which %s, so the checkpoint that it would start from is deleted", why)
			if !runs || c.Stalled {
				report.Fix("copy its latest checkpoint elsewhere, and redeploy from the copy with initialSavepointPath and a new savepointRedeployNonce")
			}
		case c.Taken == truth.Maybe:
			report := at("none").If(c.Absent()).
				Problem("the job was deployed without a checkpoint interval, so unless its code sets one this upgrade loses all that it has done since")
			if c.Silent {
				report.Fix("the job did not say whether it does, so try again, or %s", viaSavepoint(s))
			}
		case c.Stalled:
			r.At("job.upgradeMode").About("stalled").Unsure().
				Problem("the running job has completed no checkpoint for %s, so this upgrade rewinds it by %s", roughly(c.Age), roughly(c.Unsaved)).
				Fix("go ahead if this may be the cure, as a savepoint would likely fail like the checkpoints")
		case c.Source == upgrade.Measured && !c.Completed && healthy:
			at("late").Unsure().Problem("the job's first checkpoint is still to come, so this upgrade rewinds it by %s", roughly(c.Unsaved)).
				Fix("wait for a checkpoint, or %s", viaSavepoint(s))
		case c.Source == upgrade.Measured && c.Completed && c.Unsaved > max(lateAfter*c.Interval, time.Minute):
			r.At("job.upgradeMode").About("late").Unsure().Problem("the job's last checkpoint is late, so this upgrade rewinds it by %s", roughly(c.Unsaved)).
				Fix("wait for a checkpoint, or go ahead if the job can repeat that much")
		}
	},
}

func reportStalled(s *rule.Subject, r *rule.Reporter) {
	// A blue/green deployment's job is its child's, which is audited too.
	if saysStateless(s.Workload) || s.Resource.Kind == api.KindBlueGreen {
		return
	}
	// An age would move, and make a new event each time.
	if upgrade.Held(s.Workload).Checkpoints().Stalled {
		r.At("job").About("stalled").Unsure().Problem("the job has stopped checkpointing: it has completed none in more than ten intervals").
			Fix("find the cause under Checkpoints in Flink's web UI, as a failure or an upgrade rewinds the job by that much")
	}
}

// lateAfter is the number of intervals after which a checkpoint's age is worth a warning.
const lateAfter = 3

func roughly(d time.Duration) string {
	switch {
	case d >= 10*time.Hour:
		d = d.Round(time.Hour)
	case d >= 5*time.Minute:
		d = d.Round(time.Minute)
	}
	return value.FormatDuration(max(d.Round(time.Second), time.Second))
}
