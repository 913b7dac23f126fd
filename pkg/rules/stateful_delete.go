package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

const savepointOnDeletion config.Setting = "kubernetes.operator.job.savepoint-on-deletion"

var statefulDelete = rule.Rule{
	ID:      "stateful-delete",
	Class:   rule.StateLoss,
	Summary: "deleting a stateful job without a savepoint",
	Why: "The operator cancels the job and deletes its HA metadata. If that leaves a checkpoint, this only warns and says where it is, unless the policy names the rule. " +
		"If it destroys the only copy of the state, it denies. `savepoint-on-deletion` takes no savepoint of a job that is not running, in a foreground delete " +
		"such as Argo CD's prune, or when a session cluster is deleted under its jobs. " +
		"An acknowledgement must be on the object before it is deleted. The deletion of a namespace is never held up.",
	Fix:  "First suspend the job with `upgradeMode: savepoint`. `" + string(savepointOnDeletion) + "` passes too, but with it a foreground delete never ends.",
	On:   workload.Runnable,
	When: rule.OnDelete,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		switch {
		case s.Is(workload.SessionCluster):
			checkClusterDelete(s, r)
		case s.Stateful() && !namespaceMayBeGoing(s):
			checkJobDelete(s, r)
		}
	},
}

func checkJobDelete(s *rule.Subject, r *rule.Reporter) {
	held := upgrade.Held(s.Workload)
	matters := min(held.Exists, isActiveSide(s))
	if matters == truth.No || !held.Own() || held.Where == upgrade.Savepoint {
		return
	}
	// Without its cluster a session job is gone already, and refusing would only hold up the cluster's deletion.
	orphaned := s.Is(workload.SessionJob) && (s.ClusterPresence == lookup.Absent || (s.Cluster != nil && s.Cluster.Terminating()))
	runs := !held.Stopped && held.Path == "" && held.Where != upgrade.Unreachable
	foreground := s.Foreground && s.Is(workload.Application)
	canSave := runs && s.History().Job.Running() && !foreground && !orphaned && !s.Resource.Canary()
	setting := upgrade.Plan(s.Workload, s.Workload).OperatorSetting(savepointOnDeletion)
	if canSave && setting.Is("true") {
		return
	} else if canSave && setting.IsUnknown() {
		matters = min(matters, truth.Maybe)
	}

	destroyed, why := truth.No, ""
	if runs && !orphaned {
		// In a foreground delete the operator's cancel races the JobManager's end. One that waits for a savepoint first always loses.
		cancelled := truth.Yes
		if foreground {
			cancelled = min(truth.Maybe, truth.Of(!setting.Is("true")))
		}
		destroyed, why = onlyCopy(held, cancelled)
	}
	reportDelete(s, r.At("job.upgradeMode").If(matters).Fix("%s", howToKeep(s, runs && !orphaned)), describeDelete(s, runs), destroyed, why)
}

func reportDelete(s *rule.Subject, report rule.Report, deleting string, destroyed truth.Value, why string) {
	// Refusing saves nothing if the savepoint that the fix asks for would be lost too.
	if dir := s.Config.AsOperatorReads(config.SavepointDir); destroyed == truth.Yes && dir.IsGiven() && upgrade.GoesWithAPod(s.Workload, dir.Text) {
		report.Unsure().Fix("to keep it, first take a savepoint to a bucket with a FlinkStateSnapshot")
	}
	switch destroyed {
	case truth.Yes:
		report.Problem("%s takes no savepoint and destroys the only copy of its state, as it %s", deleting, why)
	case truth.Maybe:
		report.WarnByDefault().Problem("%s takes no savepoint and may destroy the only copy of its state, as it %s", deleting, why)
	default:
		report.WarnByDefault().Problem("%s takes no savepoint, and leaves its state only in %s", deleting, upgrade.Held(s.Workload).LastSnapshot())
	}
}

func describeDelete(s *rule.Subject, runs bool) string {
	switch {
	case !s.Foreground || !s.Is(workload.Application):
		return "deleting this stateful job"
	case runs && s.Config.Bool(savepointOnDeletion) == truth.Yes:
		return "a foreground delete of this stateful job never ends, as it removes the JobManager before the savepoint is taken. It"
	}
	return "a foreground delete of this stateful job"
}

func howToKeep(s *rule.Subject, runs bool) string {
	switch {
	case !runs:
		return "note that path if you need the state again, as nothing else will point at it"
	case !s.History().Job.Running():
		return "first get it running and suspend it with " + savepointMode(s.Workload)
	}
	return "first suspend it with " + savepointMode(s.Workload) + ", and wait until it has stopped"
}

// onlyCopy reports whether stopping a job without a savepoint leaves no checkpoint, and why.
// Retention acts on a job that is cancelled, and on one whose JobManager ends without HA.
func onlyCopy(held upgrade.State, cancelled truth.Value) (destroyed truth.Value, why string) {
	c, job := held.Checkpoints(), held.Writer()
	dir := workload.ParseLocation(job.Config.Get(config.CheckpointDir).Text)
	unretained, retention := c.Retention != running.RetainOnCancellation, "runs with the retention "+string(c.Retention)
	switch {
	case job.Batch():
		return truth.No, ""
	case c.Taken == truth.No:
		return truth.Yes, "takes no checkpoints"
	case c.InJobManager:
		return truth.Yes, "keeps its checkpoints in the JobManager's memory"
	case unretained && (cancelled == truth.Yes || job.HA().On() == truth.No):
		return truth.Yes, retention
	case job.Is(workload.Application) && dir.Path != "" && pod.DurabilityOf(job, workload.JobManager, dir) == pod.OnPodVolume:
		return truth.Yes, "keeps its checkpoints on a volume that goes with the pod"
	case c.Taken == truth.Maybe:
		if c.Silent {
			return c.Absent(), "was deployed without a checkpoint interval, and did not say whether its code sets one"
		}
		return c.Absent(), "was deployed without a checkpoint interval"
	case unretained && cancelled == truth.Maybe:
		return truth.Maybe, retention
	case c.Source == upgrade.Measured && !c.Completed:
		return truth.Maybe, "has completed no checkpoint"
	}
	return truth.No, ""
}

// checkClusterDelete judges a session cluster that goes before its jobs. By default the operator waits for those to be deleted.
func checkClusterDelete(s *rule.Subject, r *rule.Reporter) {
	const waitsForJobs = "kubernetes.operator.session.deletion.block-on-session-jobs"
	if (!s.Foreground && !upgrade.Plan(s.Workload, s.Workload).OperatorSetting(waitsForJobs).Is("false")) || namespaceMayBeGoing(s) {
		return
	}
	var kept, destroyed []string
	var refs []api.Ref
	for _, job := range s.StatefulJobs() {
		if held := upgrade.Held(job.Workload); stillRuns(job.Workload) != truth.No && held.Own() {
			name := redact.Quote(job.Resource.Metadata.Name)
			if lost, _ := onlyCopy(held, truth.Yes); lost == truth.Yes {
				destroyed, refs = append(destroyed, name), append(refs, job.Resource.Ref())
			} else {
				kept = append(kept, name)
			}
		}
	}
	const fix = "first suspend each such job with upgradeMode: savepoint, and wait until it has stopped"
	if spec := (api.Field{Path: "spec"}); destroyed != nil {
		r.AtField(spec).RestsOn(refs...).Problem("deleting the cluster takes no savepoints, and destroys the only copy of the state of %s", listed(destroyed)).Fix(fix)
	} else if kept != nil {
		r.AtField(spec).WarnByDefault().Problem("deleting the cluster takes no savepoints, and leaves the state of %s only in their checkpoint dirs", listed(kept)).Fix(fix)
	}
}

// isActiveSide is No for a blue/green child that its parent has replaced, or that is collected after its parent.
func isActiveSide(s *rule.Subject) truth.Value {
	if _, owned := s.Resource.BlueGreenParent(); !owned {
		return truth.Yes
	}
	parent, presence := workload.Get(s.Evidence, family(s.Resource))
	switch {
	case presence == lookup.Unknown || presence == lookup.Failed:
		return truth.Maybe
	case presence == lookup.Absent || parent.Terminating():
		return truth.No
	}
	holder := workload.Resolve(parent, s.Evidence).History().Holder
	return truth.Of(holder == parent || holder.Ref() == s.Resource.Ref())
}

// namespaceMayBeGoing is also true of a namespace that could not be read, so that no doubt holds up its deletion.
func namespaceMayBeGoing(s *rule.Subject) bool {
	namespace, outcome := workload.GetNamespace(s.Evidence, s.Resource.Metadata.Namespace)
	return namespace.Terminating || outcome == lookup.Failed || outcome == lookup.Absent
}
