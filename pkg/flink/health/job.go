package health

import (
	"errors"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

const (
	starting   = "the job is starting"
	restarting = "the job fails and restarts"
)

// job asks the job itself. The operator calls a spec stable the first time that it sees RUNNING,
// which a job that fails in a loop also shows.
func (l look) job(w *workload.Workload, s status) Verdict {
	key, askable := upgrade.RunningKey(w)
	if !askable {
		return l.byStatus(s, "its status has no job id")
	}
	job, err := l.jobs.RunningJob(l.ctx, key)
	switch {
	case errors.Is(err, lookup.ErrUnknown):
		return l.byStatus(s, "it has no Service, or --flink-rest-url is off")
	case errors.Is(err, running.ErrMayNotAsk):
		return l.byStatus(s, err.Error())
	case err != nil && !s.stable():
		return l.byStatus(s, err.Error())
	case err != nil: // Its JobManager may have died since the operator looked.
		return Verdict{Reason: "the status says RUNNING, but the job does not confirm it (--flink-rest-url sets how it is asked)", Cause: err.Error()}
	case job.State == running.Failed:
		return l.withException(failed("the job has failed", 0), key)
	case job.State == running.Failing, job.State == running.Restarting, job.State == running.Running && job.Restarted && job.Uptime < settling:
		return l.withException(failed(restarting, retrying), key)
	case !s.stable() || !job.Healthy():
		return progressing(starting)
	}
	return runs(w, job)
}

func (s status) stable() bool {
	return s.Lifecycle == "STABLE" && s.Job.State == string(running.Running)
}

func (l look) withException(v Verdict, key running.Key) Verdict {
	exception, err := l.jobs.LastException(l.ctx, key)
	if errors.Is(err, lookup.ErrAbsent) && v.Reason == restarting {
		return progressing("the job is rescaling")
	}
	v.Cause = redact.Message(exception)
	return v
}

// runs is for a job whose tasks are all running.
func runs(w *workload.Workload, job *running.Job) Verdict {
	v := Verdict{Phase: Healthy, Reason: "the job runs", Hold: max(settling-job.Uptime, 0), steady: job.Uptime >= settling}
	c := job.Checkpoints
	switch {
	case job.Batch:
		return v
	case c == nil:
		return progressing(starting)
	case c.Restored != nil:
		v.Reason = "the job has restored its state and runs"
	case w.Stateful() && w.History().Reconciled().Spec.Job.UpgradeMode.Stateful(): // the mode that it was started under
		v.empty, v.Caveat = true, "the upgrade restored no state, which is right only if the job had none"
	}
	switch {
	case c.Interval == 0:
		v.Reason += "; it takes no periodic checkpoints"
	case c.Last == nil || c.Last.Age >= job.Uptime || (c.Restored != nil && c.Last.Age >= c.Restored.Age):
		v.Phase, v.Hold = Progressing, 0
		if v.Reason += ", and has yet to complete a checkpoint; it takes one every " + c.Interval.String(); c.Failed != nil && c.Failed.Age < job.Uptime {
			v.Cause = "its last attempt failed"
		}
	default:
		v.Reason += ", and has completed a checkpoint"
	}
	return v
}

// byStatus is for a job that cannot be asked, and says why not.
func (l look) byStatus(s status, why string) Verdict {
	switch {
	case s.Job.State == string(running.Restarting) || s.Job.State == string(running.Failing):
		return failed(restarting, retrying)
	case !s.stable():
		return progressing(starting)
	}
	return Verdict{
		Phase: Healthy, Reason: "the operator says that the job runs", Hold: max(unasked-l.now.Sub(s.jobStateChanged()), 0),
		Caveat: "the job was not asked, so it may still fail in a loop or complete no checkpoint: " + why,
	}
}
