package health

import (
	"strings"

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
		return "redeploy from a snapshot that was taken before this deploy, if there is one: flink-guard fix PATH --restore --cluster --before TIME finds it"
	case w.Cluster != nil && w.Cluster.Status.JobManager != "READY":
		return undo + " to its session cluster"
	case h.OtherChild != nil && strings.HasPrefix(w.Resource.Status.BlueGreenState, "ACTIVE"):
		// The next transition would resume it from the savepoint that it was given.
		leftover := h.OtherChild.Metadata
		return "run kubectl delete flinkdeployment " + redact.Plain(leftover.Name) + " --namespace " + redact.Plain(leftover.Namespace) +
			", which leaves the active side alone, and then " + undo
	case h.OtherChild != nil:
		return "the old side stays while the transition lasts. Let the operator give it up, at the end of its abort grace period, and run wait again for the next step"
	case stuck(w):
		return held.WayOut()
	case bool(h.Reconciliation.RollsBack):
		return undo + "; until then the operator runs the last stable spec"
	case upgrade.Plan(w, w).StrandedChild() != nil && w.Stateful():
		return undo + ", and in the same update set initialSavepointPath to " + held.LastSnapshot()
	case h.EverStable != truth.Yes:
		return "correct the spec and apply it again"
	case w.Stateful():
		return undo + "; the job then starts from " + upgrade.Plan(w, w).State().String()
	}
	return undo
}
