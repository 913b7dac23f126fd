package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// ifRefused settles a finding about a check that the operator makes itself, or may make. A doubt would only warn.
// But an operator that refuses a spec goes on from the one that it last acted on, whose upgradeMode says how the job
// last started. After a first deployment that is stateless, so the job's next failure restarts it empty.
// had reports whether another version of the job has the same problem.
func ifRefused(s *rule.Subject, report rule.Report, refused truth.Value, had func(*workload.Workload) bool) {
	old := s.Change.Old
	if refused != truth.Maybe || !fallsBackOnStateless(old) || had(old) || had(old.Running()) {
		report.If(refused)
		return
	}
	report.Add("; if the operator refuses the spec, it restarts this job empty after a failure",
		". If you are sure that the operator takes it, first suspend the job under "+savepointMode(s.Workload))
}

func fallsBackOnStateless(w *workload.Workload) bool {
	// A blue/green deployment hands a change that restarts it to a new child.
	if w == nil || !w.Stateful() || w.Batch() || w.Resource.Kind == api.KindBlueGreen {
		return false
	}
	h := w.History()
	recorded := h.Reconciled().Spec
	return !h.Assumed && h.EverStable == truth.Yes && recorded != nil && recorded.Job != nil &&
		!recorded.Job.Suspended() && !recorded.Job.UpgradeMode.Stateful()
}

// setsTheSame is the had of a finding about some settings of the autoscaler.
func setsTheSame(values ...config.Value) func(*workload.Workload) bool {
	return func(w *workload.Workload) bool {
		for _, v := range values {
			if w.Config.Get(config.Setting(v.Key)).Text != v.Text {
				return false
			}
		}
		return w.Config.Bool(config.AutoscalerEnabled) == truth.Yes
	}
}
