package health

import (
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

const notSeen = "the operator has not carried out this spec yet"

// deployment judges a FlinkDeployment or a FlinkSessionJob by itself.
func (l look) deployment(w *workload.Workload) Verdict {
	s := statusOf(w.Resource)
	switch {
	case w.Spec.Job.Suspended() && stopped(w, s):
		return Verdict{Phase: Suspended, Reason: "the job is suspended, as asked"}
	case s.ObservedGeneration != w.Resource.Metadata.Generation:
		return pending(w, s)
	case bool(s.Reconciliation.RollsBack):
		return failed("the spec did not become stable, and the operator has rolled it back", 0)
	case s.Failure == api.ManualRestoreRequired && (s.Lifecycle == "FAILED" || s.Rollout.State == "UPGRADING"):
		return s.explain(failed("the operator cannot find the job's state", 0))
	case s.Rollout.State != "DEPLOYED" && s.Error != "":
		return s.explain(failed("the operator cannot deploy the spec", retrying))
	case s.Rollout.State != "DEPLOYED":
		return progressing("the operator is deploying the spec")
	}
	return s.dated(l.deployed(w, s))
}

// stopped does not go by the generation, as the operator leaves the edits of a suspended job until it is resumed.
func stopped(w *workload.Workload, s status) bool {
	if !w.Resource.Deployed() {
		return s.Error == ""
	}
	// A job that is suspended by a cancel stays UPGRADING.
	return s.Lifecycle == "SUSPENDED" || (s.Rollout.State == "UPGRADING" && s.Job.Ended() && upgrade.Held(w).Stopped)
}

// pending is for a status that tells of an earlier spec. A failure there says nothing of
// this one, unless it also keeps the operator from carrying this one out.
func pending(w *workload.Workload, s status) Verdict {
	const reason = "the job is down and the operator cannot find its state, so it does not carry out this spec"
	switch {
	case s.invalid():
		// The error may be that of the previous spec, and stay while the job is being stopped.
		return s.explain(failed("the operator refuses the spec", submitting))
	case !stuck(w) || upgrade.Plan(w, w).Redeploys():
	case s.Failure == api.ManualRestoreRequired:
		return s.explain(failed(reason, 0))
	case s.Failure == api.JobNotFound:
		return s.dated(s.explain(failed(reason, submitting)))
	}
	v := progressing(notSeen)
	if cause := s.cause(); cause != "" {
		v.Cause = "its last error, perhaps of an earlier spec: " + cause
	}
	return v
}

func stuck(w *workload.Workload) bool {
	return w.Stateful() && upgrade.Held(w).Where == upgrade.Unreachable
}

// deployed is for a spec that the operator has carried out.
func (l look) deployed(w *workload.Workload, s status) Verdict {
	switch hasJobManager := w.Resource.Kind == api.KindDeployment; {
	case s.Lifecycle == "FAILED":
		return s.explain(failed("the job has failed", 0))
	case s.JobManager == "ERROR":
		return s.explain(failed("the JobManager does not start", retrying))
	case w.Is(workload.Jobs) && s.Job.State == "FINISHED" && s.Lifecycle == "STABLE":
		return Verdict{Phase: Healthy, Reason: "the job has finished"}
	case s.JobManager == "MISSING":
		return s.explain(failed("the JobManager is gone", retrying))
	case hasJobManager && s.JobManager != "READY":
		return progressing("the JobManager is starting")
	case !w.Is(workload.Jobs) && s.Lifecycle == "STABLE":
		return Verdict{Phase: Healthy, Reason: "the session cluster is ready"}
	case !w.Is(workload.Jobs):
		return progressing("the JobManager is starting")
	case s.Job.Reconciling() && s.Failure == api.JobNotFound:
		// A main that takes a while looks the same as a job that could not be restored.
		return failed("the JobManager does not know the job", submitting)
	}
	return l.job(w, s)
}

// dated lets the fault of a spec that has never run well count from its deployment.
func (s status) dated(v Verdict) Verdict {
	if r := s.Reconciliation; !r.Stable() && r.Timestamp > 0 {
		v.since = time.UnixMilli(r.Timestamp)
	}
	return v
}

// sessionJob looks at the cluster too, as a session job's status stays RUNNING while its cluster is down.
func (l look) sessionJob(w *workload.Workload) Verdict {
	own, cluster := l.deployment(w), "its session cluster "+redact.Quote(w.Spec.DeploymentName)
	switch {
	case own.Phase == Suspended:
		return own
	case w.ClusterPresence == lookup.Absent && own.Phase == Progressing:
		return failed(cluster+" does not exist", submitting)
	case w.Host() == nil:
		return own
	}
	// A cluster whose own change was refused or rolled back still runs its jobs, and so does one whose deletion waits for them.
	v, ready := l.deployment(w.Host()), w.Cluster.Status.JobManager == "READY"
	if v.Phase == Healthy || (ready && (v.Phase == Failed || w.Cluster.Terminating())) {
		return own
	}
	v.Reason = cluster + ": " + v.Reason
	return v
}
