package health

import (
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// WayBack says what to do about a deploy that has failed. It is empty if no change to the spec would help.
func WayBack(w *workload.Workload, v Verdict) string {
	const undo = "undo or correct the change"
	h, held := w.History(), upgrade.Held(w)
	switch {
	case w.Resource.Terminating():
		return ""
	case v.Reason == startedEmpty:
		return "redeploy from a snapshot that was taken before this deploy, if there is one: flink-guard fix --restore --before TIME finds it"
	case w.Cluster != nil && w.Cluster.Status.JobManager != "READY":
		return undo + " to its session cluster"
	case h.OtherChild != nil:
		return blueGreenWayBack(w)
	case stuck(w):
		return held.WayOut()
	case bool(h.Reconciliation.RollsBack):
		return undo + "; until then the operator runs the last stable spec"
	case upgrade.Plan(w, w).StrandedChild() != nil && w.Stateful():
		return undo + ", and in the same update set initialSavepointPath to " + held.LastSnapshot()
	case h.EverStable != truth.Yes:
		return "correct the spec and apply it again"
	case w.Stateful():
		return undo + "; the job then starts from " + held.String()
	}
	return undo
}

// blueGreenWayBack is for a deployment that has both children. The new one must not be resumed later, from the savepoint that it was given.
func blueGreenWayBack(w *workload.Workload) string {
	other := w.History().OtherChild
	if statusOf(w.Resource).Job.State == "FAILING" {
		return "run kubectl delete flinkdeployment " + redact.Plain(other.Metadata.Name) + " --namespace " + redact.Plain(other.Metadata.Namespace) +
			", which leaves the running side alone, and then undo or correct the change"
	}
	return "the old side stays until the new one runs; undo or correct the change"
}
