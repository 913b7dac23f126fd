package admission

import (
	"context"
	"slices"
	"time"

	"github.com/flink-guard/flink-guard/pkg/defaults"
)

func (j *judge) mutate(ctx context.Context, req *request) outcome {
	// The API server checks the schema next, and explains a mistyped field better than we could.
	if req.object == nil || req.Operation == scaling || req.oldErr != nil {
		return outcome{}
	}
	pass := defaults.BeginPass(req.object, req.old)
	q := j.question(req)
	q.Object = pass.Object
	m := j.engine.Mutate(ctx, q)
	result := pass.Finish(m.Plan)
	result.Metadata.Annotations.LastBreakGlass = req.lastBreakGlass(q.Now)

	o := outcome{fills: m.Plan.Fills, patch: defaults.Patch(req.object, result)}
	// A later webhook may yet make a fill wrong, and a warning cannot be taken back. So the validator,
	// which sees the final object, announces new fills wherever it can tell them from the user's values.
	if slices.ContainsFunc(o.fills, defaults.Fill.IsNew) && pass.Traceable() {
		o.fills = slices.DeleteFunc(slices.Clone(o.fills), defaults.Fill.IsNew)
	}
	o.notices = defaults.Plan{Fills: o.fills, Withdrawn: m.Plan.Withdrawn}.Warnings()
	return o
}

// lastBreakGlass is what the annotation of that name must hold. Whatever a client wrote there is replaced.
func (req *request) lastBreakGlass(now time.Time) string {
	switch {
	case req.breaksGlass:
		return oneLine(now.UTC().Format(time.RFC3339) + " by " + req.UserInfo.Username + ": " + req.breakGlassReason())
	case req.old != nil:
		return req.old.Annotations().LastBreakGlass
	}
	return ""
}
