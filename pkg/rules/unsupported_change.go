package rules

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var unsupportedChange = rule.Rule{
	ID:      "unsupported-change",
	Class:   rule.Invalid,
	Summary: "a change that the operator cannot make to a deployed resource",
	Why: "The operator cannot turn an application into a session cluster or back, switch between native and standalone, " +
		"move a session job to another cluster, or change the Flink version of a job that was suspended under `last-state`. " +
		"A blue/green transition needs an active side that is running, and that has a savepoint dir if it has state.",
	Fix:  "Take a savepoint and create a new resource from it. For a version change, resume the job first.",
	On:   workload.Runnable,
	When: rule.OnUpdate,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if s.Resource.Kind == api.KindBlueGreen { // each transition makes a new child, so these do not apply
			checkTransition(s, r)
			return
		}
		checkKeptJobGraph(s, r)
		const recreate = "leave it as it was; to make the change, create a new resource and start it from a savepoint"
		if changes(s, func(spec *api.Spec) bool { return spec.Job != nil }) && s.Is(workload.Clusters) {
			r.At("job").Problem("the operator cannot turn an application into a session cluster, or back").Fix(recreate)
		}
		if changes(s, (*api.Spec).Standalone) && !s.Resource.Unresolved(s.Spec.Mode+s.Change.Old.Spec.Mode) {
			r.At("mode").Problem("the operator cannot switch a cluster between native and standalone").Fix(recreate)
		}
		if changes(s, func(spec *api.Spec) string { return spec.DeploymentName }) &&
			!s.Resource.Unresolved(s.Spec.DeploymentName+s.Change.Old.Spec.DeploymentName) {
			r.At("deploymentName").Problem("the operator cannot move a job to another session cluster").Fix(recreate)
		}
		if s.Is(workload.Application) && s.Stateful() && s.Version.Known() && s.Change.Old.Is(workload.Application) &&
			changes(s, func(spec *api.Spec) string { return spec.FlinkVersion }) {
			if held := upgrade.Held(s.Change.Old); held.Stopped && held.Where == upgrade.HAMetadata {
				r.At("flinkVersion").Problem("the job was suspended under last-state, and another Flink version cannot read its HA metadata").
					Fix("resume it on %s first, then change the version", redact.Plain(s.Change.Old.Running().Spec.FlinkVersion))
			}
		}
	},
}

// checkKeptJobGraph knows that operator 1.11 does not find Flink 2's job graph in the HA metadata, and so leaves it there.
// It only warns, as the restart does give the job new pods.
func checkKeptJobGraph(s *rule.Subject, r *rule.Reporter) {
	if s.Operator.Version() == release.V(1, 11) && s.Version.AtLeast(2, 0) && s.Is(workload.Application) && s.HA().Kind == workload.HAKubernetes &&
		s.Change.Starts() && s.Change.State().Where == upgrade.HAMetadata {
		r.At("job.upgradeMode").WarnByDefault().
			Problem("operator 1.11 leaves Flink 2's job graph in the HA metadata, so the job comes back with its old code, arguments and parallelism").
			Fix("%s, or use operator 1.12", viaSavepoint(s))
	}
}

// checkTransition looks at what a blue/green transition needs of the side that is running.
func checkTransition(s *rule.Subject, r *rule.Reporter) {
	old := s.Change.Old
	if active := strings.HasPrefix(old.Resource.Status.BlueGreenState, "ACTIVE_") || old.History().Assumed; !active || !s.Change.Transitions() {
		return
	}
	if !old.History().Job.Running() {
		r.AtField(api.Field{Path: "spec"}).Unsure().Problem("the operator starts no transition while the active side is not running, and does not try again later").
			Fix("make the change in place: suspend the job with it, then resume the job")
	}
	if dir := s.Config.AsOperatorReads(config.SavepointDir); s.Change.State().Stop == upgrade.TakeSavepoint && dir.IsGiven() &&
		old.Running().Config.AsOperatorReads(config.SavepointDir).IsBlank() {
		r.AtValue(dir).Problem("the transition needs a savepoint, and the side that is running has no directory for it").
			Fix("make the change in place: suspend the job with it under upgradeMode: savepoint, then resume the job")
	}
}

// changes reports whether this update takes some aspect of the spec away from what is deployed.
func changes[T comparable](s *rule.Subject, aspect func(*api.Spec) T) bool {
	if aspect(s.Spec) == aspect(s.Change.Old.Spec) {
		return false
	}
	deployed := s.Change.Old.History().Reconciled().Spec
	return deployed != nil && aspect(s.Spec) != aspect(deployed)
}
