package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var checkpointInterval = rule.Rule{
	ID:            "checkpoint-interval",
	Class:         rule.Readiness,
	Summary:       "no checkpoint interval",
	Why:           "Without checkpoints a failure loses all progress, and by default the job does not even restart. The code may set an interval, which a manifest cannot show.",
	Fix:           "Set the interval to the most work that you can afford to replay.",
	On:            workload.Jobs,
	StreamingOnly: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		v := s.Config.Get(config.CheckpointInterval)
		if saysStateless(s.Workload) || (!v.IsUnset() && s.Operation != rule.Audit) {
			return
		}
		// What counts for a job that goes on running is how it was deployed.
		var now upgrade.Checkpoints
		stored := storedJob(s)
		restarts := stored == nil || (s.Operation != rule.Audit && s.Change.Effect() == upgrade.Restart)
		if stored != nil && (!restarts || s.UpgradeMode() != api.ModeLastState) && !upgrade.Held(stored).Stopped {
			now = upgrade.Held(stored).Checkpoints()
		}
		measured, lastState := now.Source == upgrade.Measured, s.UpgradeMode() == api.ModeLastState
		switch {
		case measured && now.Taken == truth.No && v.IsUnset():
			r.AtValue(v).UnsureUnless(!lastState).Problem("is not set, and the running job takes no checkpoints").Fix("set it, for example to 1min%s", whileSafe(s))
		case measured && now.Taken == truth.No && stored.Running().Config.Get(config.CheckpointInterval).IsGiven():
			r.AtValue(v).Unsure().Problem("is set, but the running job takes no checkpoints").Fix("find where the job's code turns them off")
		case !v.IsUnset() || (measured && now.Interval != workload.LastStateInterval): // the code sets it
		case !lastState:
			r.AtValue(v).Problem("is not set, so unless the code sets it the job takes no checkpoints").Fix("set it, for example to 1min")
		case now.Taken == truth.Maybe:
			r.AtValue(v).Unsure().Fix("set it, for example to 1min%s", whileSafe(s)).
				Problem("is not set, and the operator's default applies only to a job that was deployed under last-state, so this one may take no checkpoints")
		default:
			r.AtValue(v).Minor().Problem("is not set, so the operator uses %s", value.FormatDuration(workload.LastStateInterval)).Fix("set it, for example to 1min")
		}
	},
}
