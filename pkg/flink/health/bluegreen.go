package health

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// blueGreen follows a transition to its end. The parent's status is not updated after that, so the child has the last word.
func (l look) blueGreen(w *workload.Workload) Verdict {
	s := statusOf(w.Resource)
	step, colour, _ := strings.Cut(strings.Replace(s.BlueGreenState, "_TO_", "_", 1), "_")
	switch gaveUp := s.Job.State == "FAILING"; {
	case w.Spec.Job.Suspended() && s.Job.State == "SUSPENDED":
		return Verdict{Phase: Suspended, Reason: "the job is suspended, as asked"}
	case step == "SAVEPOINTING":
		return progressing("the operator is taking a savepoint for the transition")
	case !actedOn(w, s) && gaveUp:
		// The error may be that of the previous spec, so only its lasting counts.
		return s.explain(failed("the operator does not start the transition", retrying))
	case !actedOn(w, s):
		return progressing(notSeen)
	case gaveUp:
		return s.explain(failed("the operator has given up on this spec", 0))
	case step != "ACTIVE" && step != "TRANSITIONING":
		return progressing(notSeen)
	}

	ref := api.Ref{Kind: api.KindDeployment, Namespace: w.Resource.Metadata.Namespace, Name: w.Resource.Metadata.Name + "-" + strings.ToLower(colour)}
	name := redact.Plain(ref.Name)
	child, outcome := workload.Get(w.Evidence, ref)
	var v Verdict
	switch outcome {
	case lookup.Found:
		v = l.at(workload.Resolve(child, w.Evidence))
		v.Reason = name + ": " + v.Reason
	case lookup.Absent:
		v = failed(name+" does not exist", retrying)
	default:
		v = l.byStatus(status{Status: s.Status, Lifecycle: "STABLE"}, "FlinkDeployment "+name+" cannot be read")
	}
	switch done := v.Phase == Healthy || v.Phase == Suspended; {
	case done && step == "TRANSITIONING":
		return Verdict{Reason: "the operator has yet to end the transition to " + name, steady: v.steady}
	case v.Phase == Suspended:
		return failed(name+" is suspended, and its parent is not", retrying)
	}
	return v
}

// actedOn stands in for the generation that a blue/green status lacks. It passes over edits that restart nothing.
func actedOn(w *workload.Workload, s status) bool {
	recorded, err := api.Decode([]byte(s.BlueGreenSpec))
	if err != nil || recorded.Spec == nil || recorded.Spec.Template.Spec == nil {
		return false
	}
	before := w.Edited(w.Resource.WithRunSpec(recorded.Spec.Template.Spec))
	return upgrade.Plan(before, w).EffectOfEdit() == upgrade.Nothing
}
