package admission

import (
	"cmp"
	"context"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// An outcome is what was decided about a request. The zero outcome admits it in silence.
type outcome struct {
	guard.Verdict
	fills []defaults.Fill
	patch []byte
	// notices are warnings that are not findings.
	notices []string
	// skipped says why a request that should have been judged was not.
	skipped string

	// breakGlassReason is set if the request broke glass.
	breakGlassReason string
	// repeats is true of an answer that another call gives too, and counts.
	repeats bool
}

func unjudged(why string) outcome {
	return outcome{skipped: why, notices: []string{"flink-guard let this through unchecked: " + why}}
}

// judge decides requests under one policy.
type judge struct {
	engine  *guard.Guard
	sources func() guard.Sources
}

// question turns req into a request for the guard.
func (j *judge) question(req *request) guard.Request {
	q := guard.Request{
		Operation: rule.Update, Object: req.object, Old: req.old, Sources: j.sources(), Now: time.Now(), SkipNotes: true, BreakGlass: req.breaksGlass,
	}
	switch req.Operation {
	case admissionv1.Create:
		q.Operation = rule.Create
	case admissionv1.Delete:
		q.Operation, q.Foreground = rule.Delete, req.Options.PropagationPolicy == metav1.DeletePropagationForeground
	}
	return q
}

func (j *judge) validate(ctx context.Context, req *request) outcome {
	o := j.judge(ctx, req, j.question(req))
	if req.breaksGlass {
		o.breakGlassReason = cmp.Or(oneLine(req.breakGlassReason()), "unknown")
		o.notices = append(o.notices, "break-glass was used, and has been logged; do not leave its annotation in Git")
	}
	return o
}

func (j *judge) judge(ctx context.Context, req *request, q guard.Request) outcome {
	switch {
	case req.oldErr != nil:
		// We cannot tell which problems are new, and this may be the write that fixes the object.
		return unjudged("the stored object cannot be read: " + req.oldErr.Error())
	case req.objectErr != nil:
		return outcome{Verdict: j.engine.Unreadable(ctx, q, req.Namespace, req.objectErr)}
	case req.isProbe() && q.Sources.Jobs != nil:
		return j.probe(ctx, q)
	case req.Operation == admissionv1.Delete:
		return outcome{Verdict: j.engine.Validate(ctx, q)}
	case req.Operation == scaling && req.replicas == req.oldReplicas && req.replicas != 0: // an old zero may mean unset
		return outcome{}
	case req.Operation == scaling:
		return outcome{Verdict: j.engine.Scale(ctx, q, req.ref(), req.replicas)}
	}
	// The validator sees the final object, so it is the one to announce the mutator's fills.
	fills := traceFills(req, &q)
	return outcome{Verdict: j.engine.Validate(ctx, q), fills: fills, notices: defaults.Plan{Fills: fills}.Warnings()}
}

// traceFills gives what the mutator has filled in, and tells q what was sent where that can be told.
func traceFills(req *request, q *guard.Request) []defaults.Fill {
	pass := defaults.BeginPass(req.object, req.old)
	if req.Operation == admissionv1.Create && (req.object.Annotations().Defaulted == "" || pass.Traceable()) {
		q.Sent = pass.Object
	}
	return pass.Filled
}
