package explain

import (
	"fmt"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

const tolerableFailures config.Setting = "execution.checkpointing.tolerable-failed-checkpoints"

func (p *page) state() {
	p.heading("State")
	if p.Is(workload.Jobs) {
		p.row("Upgrade mode", "%s", redact.Plain(string(p.UpgradeMode())))
	}
	p.row("HA", "%s", p.highAvailability())
	if p.Is(workload.Jobs) && p.Batch() {
		p.row("Checkpoints", "none in batch mode")
		return
	}
	p.row("Backend", "%s", p.backend())
	p.row("Checkpoints", "%s", p.checkpoints())
	if p.Is(workload.Jobs) {
		c := p.liveCheckpoints()
		if c.Source == upgrade.Measured {
			p.row("", "%s", measuredCheckpoints(c))
		}
		p.row("Key groups", "%s", p.keyGroups())
		p.replay(c)
	}
}

// liveCheckpoints are those of the job that runs now, whatever its upgrade mode.
func (p *page) liveCheckpoints() upgrade.Checkpoints {
	switch {
	case p.change.Old != nil:
		return upgrade.Held(p.change.Old).Checkpoints()
	case p.Resource.Deployed():
		return upgrade.Held(p.Workload).Checkpoints()
	}
	return upgrade.Checkpoints{}
}

// startState is the state that the job next starts from, also for a live job that is explained on its own.
func (p *page) startState() upgrade.State {
	if p.change.Old == nil && p.Resource.Deployed() {
		return upgrade.Plan(p.Workload, p.Workload).State()
	}
	return p.change.State()
}

func (p *page) highAvailability() string {
	switch ha := p.HA(); ha.Kind {
	case workload.HAUnknown:
		return unknown
	case workload.HAOff:
		return "off"
	case workload.HAInvalid:
		return ha.Type.String() + ", which Flink does not have"
	default:
		if dir := p.Host().Config.Get(config.HAStorageDir); dir.IsGiven() {
			return string(ha.Kind) + ", in " + dir.String()
		}
		return string(ha.Kind)
	}
}

func (p *page) backend() string {
	if measured := p.startState().Backend(); measured.FromCode {
		return string(measured.Kind) + " (measured: the job's code chooses it)"
	}
	switch backend, set := p.Backend(), p.Config.Get(config.StateBackend); {
	case set.IsUnknown():
		return unknown
	case set.IsUnset():
		return string(backend) + ", Flink's default, unless code chooses another"
	case backend == workload.BackendInvalid:
		return set.String() + ", which this Flink does not have"
	case backend == workload.BackendUnknown:
		return set.String()
	case backend != workload.BackendHeap && p.Config.Bool(config.Incremental) == truth.Yes:
		return string(backend) + ", incremental"
	default:
		return string(backend)
	}
}

func (p *page) checkpoints() string {
	interval, known := p.CheckpointInterval()
	set, dir := p.Config.Get(config.CheckpointInterval), p.Config.Get(config.CheckpointDir)
	var text string
	switch {
	case known && set.IsUnset():
		text = "every " + value.FormatDuration(interval) + ", the operator's default for last-state"
	case known:
		text = "every " + value.FormatDuration(interval)
	case set.IsUnset():
		text = "no interval, unless code sets one"
	default:
		text = "at an interval that " + unknown
	}
	if _, onHeap := p.CheckpointsInJobManager(); onHeap || dir.IsBlank() {
		return text + ", kept in the JobManager's memory"
	}
	if dir.Origin == config.FromNowhere {
		return text
	}
	return text + ", in " + dir.String()
}

func measuredCheckpoints(c upgrade.Checkpoints) string {
	if c.Taken == truth.No {
		return "the running job takes none (measured)"
	}
	if c.Stalled {
		return "the running job has stopped checkpointing: it has completed none for " + age(c) + " (measured)"
	}
	return fmt.Sprintf("the running job takes one every %s, with %s (measured)", value.FormatDuration(c.Interval), c.Retention)
}

func age(c upgrade.Checkpoints) string {
	if c.Age > 5*time.Minute {
		return value.FormatDuration(c.Age.Round(time.Minute))
	}
	return value.FormatDuration(c.Age.Round(time.Second))
}

// keyGroups says how evenly a job's keyed state spreads over its subtasks.
func (p *page) keyGroups() string {
	subtasks := p.WidestParallelism().N
	groups, pinned := p.ExplicitMaxParallelism()
	source, state := "", p.startState()
	switch m := state.MaxParallelism(); {
	case m.FromCode:
		groups, source = m.N, " (measured: the job's code sets it)"
	case pinned && (m.Source != upgrade.Measured || m.N != groups):
	case !pinned && (subtasks < 1 || !p.Config.Get(config.MaxParallelism).IsUnset()):
		return unknown
	case m.Known():
		groups, source = m.N, " (that of its state, "+m.Source.String()+")"
		if m.Source == upgrade.Estimated {
			source = " (an estimate of its state's)"
		} else if m.Uniform == truth.No {
			source = " (the lowest in its state, " + m.Source.String() + "; its operators differ)"
		}
	case m.Restored:
		return "as many as the state that it restores has"
	case state.Own():
		return unknown
	default:
		groups, source = workload.DefaultMaxParallelism(subtasks), " (Flink's choice, as nothing pins it)"
	}

	text := fmt.Sprint(groups, source)
	switch {
	case subtasks < 1:
		return text
	case subtasks > groups:
		return fmt.Sprintf("%s, too few for %d subtasks", text, subtasks)
	case groups%subtasks == 0:
		return fmt.Sprintf("%s, %d per subtask", text, groups/subtasks)
	}
	fewest := groups / subtasks
	return fmt.Sprintf("%s, %d or %d per subtask; the busiest hold %.0f%% more than the rest", text, fewest, fewest+1, 100/float64(fewest))
}

const replayLabel = "Replay"

// replay says how much work a failure repeats. What the job shows outranks its spec, unless the change restarts it.
func (p *page) replay(c upgrade.Checkpoints) {
	interval, known := p.CheckpointInterval()
	measured := c.Source == upgrade.Measured && (p.change.Old == nil || p.change.Effect() != upgrade.Restart)
	if measured {
		interval, known = c.Interval, true
	}
	pause, _ := p.Config.Duration(config.CheckpointMinPause)
	worst, condition := p.worstReplay(interval, pause)
	switch {
	case measured && c.Taken == truth.No:
		p.row(replayLabel, "everything since the job started, which is %s by now (measured)", age(c))
		return
	case measured && (c.Stalled || (worst > 0 && c.Age > worst)):
		p.row(replayLabel, "a failure now replays %s of work, and more until a checkpoint completes (measured)", age(c))
	case known:
		p.row(replayLabel, "a failure replays up to %s of work, plus the time that a checkpoint takes", value.FormatDuration(max(interval, pause)))
		if worst > 0 {
			p.row("", "at most %s, if %s", value.FormatDuration(worst), condition)
		}
	case p.Config.Get(config.CheckpointInterval).IsUnset():
		p.row(replayLabel, "everything since the job started, unless code turns checkpoints on")
		return
	default:
		p.row(replayLabel, unknown)
		return
	}
	if p.HA().On() == truth.No {
		p.row("", "without HA, losing the JobManager replays everything since the job was last deployed")
	}
}

// worstReplay is the age of the newest complete checkpoint just before the next one completes. It is 0 if there is no telling.
func (p *page) worstReplay(interval, pause time.Duration) (worst time.Duration, condition string) {
	timeout, known := p.Config.Duration(config.CheckpointTimeout)
	failures, _ := p.Config.Int(tolerableFailures)
	// In floating point, as these are the user's figures and may overflow.
	longest := float64(max(failures, 0)+1)*max(float64(interval), float64(timeout)+float64(pause)) + float64(timeout)
	if !known || longest >= float64(365*24*time.Hour) {
		return 0, ""
	}
	condition = "checkpoints run up to their timeout of " + value.FormatDuration(timeout)
	if failures > 0 {
		condition += fmt.Sprintf(" and %d in a row fail", failures)
	}
	return time.Duration(longest), condition
}
