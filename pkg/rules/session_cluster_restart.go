package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var sessionClusterRestart = rule.Rule{
	ID:      "session-cluster-restart",
	Class:   rule.StateLoss,
	Summary: "a session cluster restarts in a way that its running jobs do not survive",
	Why: "The operator recreates the cluster without taking savepoints, and leaves it to HA to bring the jobs back. Without HA the stateful ones are stuck. " +
		"With HA, the new JobManager cannot recover jobs from another Flink version or another `high-availability.storageDir`, which can keep the whole cluster down. " +
		"A job that takes no checkpoints comes back without its state.",
	Fix:  "Suspend the jobs, change the cluster, then resume them.",
	On:   workload.SessionCluster,
	When: rule.OnUpdate,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		old := s.Change.Old
		if !old.Is(workload.SessionCluster) || s.Change.Effect() != upgrade.Restart || old.LastStable() == nil {
			return
		}
		// The jobs were submitted to the cluster that last ran well. If a later one has failed, they are down already.
		ran, stillUp := old.LastStable(), truth.Yes
		if ran != old.Running() {
			stillUp = truth.Maybe
		}
		dir, oldDir := s.Config.Get(config.HAStorageDir), ran.Config.Get(config.HAStorageDir)
		switch {
		case ran.HA().On() == truth.No:
			reportJobs(s, r, api.Field{Path: "spec"}, "this change restarts the cluster, and without high availability that loses the state of %s",
				func(job *workload.Workload) truth.Value { return min(truth.Of(job.Stateful()), stillUp) })
		case ran.HA().On() != truth.Yes || s.HA().On() != truth.Yes:
		case ran.Version.Known() && s.Version.Known() && ran.Version != s.Version:
			// Flink 2 finds none of Flink 1's jobs, and the operator submits the stateless ones again.
			reportJobs(s, r, s.Field("flinkVersion"), "another Flink version cannot recover %s from the cluster's HA metadata",
				func(job *workload.Workload) truth.Value {
					return truth.Of(job.Stateful() || ran.Version.Major == s.Version.Major)
				})
		case dir.IsGiven() && oldDir.IsGiven() && !ran.SameDirectory(oldDir.Text, dir.Text):
			reportJobs(s, r, s.ConfigField(dir.Key), "the JobManager would not start, as the jars of %s are under the old directory",
				func(*workload.Workload) truth.Value { return truth.Yes })
		default:
			reportJobs(s, r, api.Field{Path: "spec"}, "this change restarts the cluster, and there is no checkpoint to recover the work of %s from", withoutCheckpoints)
		}
	},
}

func withoutCheckpoints(job *workload.Workload) truth.Value {
	if !job.Stateful() || job.Batch() || !job.Running().Config.Get(config.CheckpointInterval).IsUnset() {
		return truth.No
	}
	c := upgrade.Held(job).Checkpoints()
	return min(c.Absent(), max(truth.Of(c.Healthy || c.Silent), truth.Maybe))
}

// reportJobs reports the jobs that run on the cluster and would be harmed, if there are any.
func reportJobs(s *rule.Subject, r *rule.Reporter, field api.Field, problem string, harmed func(*workload.Workload) truth.Value) {
	var names []string
	var refs []api.Ref
	worst := truth.No
	for _, resource := range s.SessionJobs() {
		job := s.Change.Old.Hosting(resource)
		runs := stillRuns(job)
		if runs == truth.No {
			continue
		}
		if risk := min(runs, harmed(job)); risk != truth.No {
			names, refs, worst = append(names, redact.Quote(resource.Metadata.Name)), append(refs, resource.Ref()), max(worst, risk)
		}
	}
	if worst != truth.No {
		r.AtField(field).If(worst).RestsOn(refs...).Problem(problem, listed(names)).
			Fix("first set job.state: suspended on each such job, under upgradeMode: savepoint if it has state, and wait until it has stopped; then change the cluster and resume them")
	}
}

// stillRuns is Maybe for a job that was told to suspend, until the operator has done so.
func stillRuns(job *workload.Workload) truth.Value {
	held, h := upgrade.Held(job), job.History()
	switch {
	case job.Resource.Terminating() || !job.Is(workload.Jobs) || h.EverStable != truth.Yes || held.Stopped || held.Where == upgrade.Unreachable || h.Job.Ended():
		return truth.No
	case job.Spec.Job.Suspended():
		return truth.Maybe
	}
	return truth.Yes
}
