package rules

import (
	"fmt"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var savepointRedeploy = rule.Rule{
	ID:      "savepoint-redeploy",
	Class:   rule.StateLoss,
	Summary: "a new savepointRedeployNonce rewinds the job",
	Why: "The job's current state is discarded and it starts from `initialSavepointPath`. That only warns, unless the policy names this rule. " +
		"It denies when it looks like an accident: a nonce that goes down, as after a `git revert`, or a path that the job was already deployed with. `preflight` says how far back it goes.",
	Fix:  "Keep the nonce as it is, or remove it. For a plain restart use `restartNonce`.",
	On:   workload.Jobs,
	When: rule.OnChange,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if !s.Change.Redeploys() || !s.Spec.Job.HasInitialSavepoint() || !s.Change.Old.Is(workload.Jobs) {
			return
		}
		held, job, old := upgrade.Held(s.Change.Old), s.Spec.Job, s.Change.Old
		if !held.Own() {
			return
		}
		deployed := old.History().Reconciled().Spec.Job.SavepointRedeployNonce
		before, hadOne := deployed.Int()
		nonce, isNumber := job.SavepointRedeployNonce.Int()
		const problem = "%s discards the job's current state and rewinds it %s"
		by, known := howFar(s)
		path, lost := by+"to "+redact.Quote(job.InitialSavepointPath), held.Where == upgrade.Unreachable
		switch {
		case upgrade.SameSnapshot(held.Path, job.InitialSavepointPath) && by == "": // that is its current state
		case hadOne && isNumber && nonce < before:
			r.At("job.savepointRedeployNonce").If(held.Exists).SetTo(before).
				Problem(problem, fmt.Sprintf("the nonce goes back from %d to %d, which", before, nonce), path).
				Fix("keep it at %d, or remove it; a revert does not undo a redeploy", before)
		case by == "" && ((lost && s.Change.State().Own()) || (known && !old.History().Job.Running())): // the way back for a job that is down
		case lost && by == "":
			r.At("job.savepointRedeployNonce").Unsure().Problem("the job starts from %s", redact.Quote(job.InitialSavepointPath)).
				Fix("check that this is its latest checkpoint or savepoint%s", andItsMaxParallelism(s))
		case alreadyUsed(old, job.InitialSavepointPath) && (held.Stopped || old.History().Job.Running()):
			r.At("job.savepointRedeployNonce").If(held.Exists).Problem(problem+", the path that it was already deployed with", "this", path).
				Fix("set initialSavepointPath to the snapshot that you mean; to restart with the current state, change restartNonce instead")
		default:
			r.At("job.savepointRedeployNonce").If(held.Exists).WarnByDefault().Problem(problem, "this", path).
				Fix("check the path%s; to restart with the current state, change restartNonce instead", andItsMaxParallelism(s))
		}
	},
}

// howFar says how much older the path is than the job's latest snapshot, as in "by 3h 20min ". It is "" if it is known to be
// that snapshot, and if the storage cannot tell.
func howFar(s *rule.Subject) (by string, known bool) {
	if !s.Evidence.Has(lookup.Stores) {
		return "", false
	}
	start, _ := store.StartingPoint(s.Change)
	if start == nil {
		return "", false
	}
	switch latest, _ := store.LatestOf(s.Workload, time.Time{}); {
	case latest == nil || latest.Snapshot == nil:
		return "", false
	case latest.Snapshot.Written.After(start.Written):
		return "by " + store.Between(start, latest.Snapshot) + " ", true
	default:
		return "", latest.Proof != store.ByManifest
	}
}

// alreadyUsed reports whether the path was in the spec when the job was last deployed. One that was set since is fresh.
func alreadyUsed(old *workload.Workload, path string) bool {
	h := old.History()
	if old.Resource.Kind == api.KindBlueGreen && upgrade.SameSnapshot(old.Spec.Job.InitialSavepointPath, path) && h.Holder.RunSpec().Job != nil &&
		!upgrade.SameSnapshot(h.Holder.RunSpec().Job.InitialSavepointPath, path) {
		return true // a transition since has put its own savepoint into the child
	}
	return upgrade.SameSnapshot(h.Reconciled().Spec.Job.InitialSavepointPath, path)
}

func andItsMaxParallelism(s *rule.Subject) string {
	n, set := s.ExplicitMaxParallelism()
	if state := s.Change.State(); !set || state.Own() || state.MaxParallelism().Known() {
		return ""
	}
	return fmt.Sprintf(", and that it has the max parallelism of %d that the spec sets", n)
}
