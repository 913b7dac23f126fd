package rules

import (
	"fmt"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// storedJob is the version of s that has a status: the old one in an update, and s itself in an audit or a delete.
func storedJob(s *rule.Subject) *workload.Workload {
	if s.Operation == rule.Audit || s.Operation == rule.Delete {
		return s.Workload
	}
	return s.Change.Old
}

// askTheCluster ends the fix of a finding that files alone cannot make certain.
const askTheCluster = "files cannot tell, so check with --cluster"

// safeIfItNeverRan is the fix of a change that may be the revert of one that failed.
const safeIfItNeverRan = "this is safe only if the job has completed no checkpoint with %s"

// viaSavepoint says how to make a change that only a savepoint survives.
func viaSavepoint(s *rule.Subject) string {
	state, mode := s.Change.State(), savepointMode(s.Workload)
	switch {
	case s.Inherited && state.Stopped:
		return "first resume that job, and suspend it again under " + mode
	case s.Inherited:
		return "first suspend that job under " + mode
	case state.Stopped:
		return "resume the job as it is, then make this change under " + mode
	case !s.Change.Old.History().Job.Running():
		return "get the job running as it is, as only then can it take a savepoint; then make this change under " + mode
	default:
		return "make this change under " + mode
	}
}

// fixViaSavepoint adds that advice to a finding, as an edit where the upgrade mode is all it takes.
func fixViaSavepoint(s *rule.Subject, report rule.Report) rule.Report {
	if !s.Inherited && !s.Change.State().Stopped && s.Change.Old.History().Job.Running() && !s.Config.AsOperatorReads(config.SavepointDir).IsBlank() {
		report.Edit(rule.Edit{Field: s.Field("job.upgradeMode"), Value: string(api.ModeSavepoint)})
	}
	return report.Fix("%s", viaSavepoint(s))
}

// stateOf names the state in a message about its max parallelism or version.
func stateOf(state upgrade.State) string {
	if state.Where == upgrade.Path {
		return state.String()
	}
	return "the job's state"
}

// stateIn is stateOf, or the part of that state that an operator takes if there is one to name.
func stateIn(operator *snapshot.Node, state upgrade.State) string {
	if operator == nil {
		return stateOf(state)
	}
	return "the state of " + describeNode(operator)
}

func describeMaxParallelism(n int64, source upgrade.Source) string {
	return fmt.Sprintf("a max parallelism of %d", n) + map[upgrade.Source]string{upgrade.Estimated: " (an estimate)", upgrade.Measured: " (measured)"}[source]
}

func correctEstimate(m upgrade.MaxParallelism) string {
	if m.Source != upgrade.Estimated {
		return ""
	}
	return "; if the job's code sets another max parallelism, record that in the annotation " + api.AnnotationStateMaxParallelism
}

// isGuess reports whether a figure rests on files alone, which cannot show how the job was created.
func isGuess(state upgrade.State, m upgrade.MaxParallelism) bool {
	if !state.Assumed() || m.Source > upgrade.Estimated {
		return false
	}
	old := state.Writer().Resource
	return old.Annotations().StateMaxParallelism == "" || old.StateRecord().Source == upgrade.Estimated.String()
}

// saysStateless is true of a job whose owner has chosen to keep no state, and need not be told so.
func saysStateless(w *workload.Workload) bool {
	return w.Is(workload.Jobs) && w.Spec.Job.UpgradeMode == api.ModeStateless
}

// whileSafe ends the advice to change a setting, if a running job's last checkpoint may not carry it through that change.
func whileSafe(s *rule.Subject) string {
	stored := storedJob(s)
	if stored == nil || s.Inherited || s.UpgradeMode() != api.ModeLastState || s.Resource.Kind == api.KindBlueGreen {
		return ""
	}
	if held := upgrade.Held(stored); !held.Own() || held.Stopped {
		return ""
	}
	return "; make that one change under " + savepointMode(s.Workload) + ", as its last checkpoint may not carry the job through it"
}
