package guard

import (
	"context"
	"errors"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// Scale judges a write to the scale subresource, which carries only the number of TaskManagers.
// The request has no objects: they come from its Fleet. If that cannot give the deployment, the look-up has failed.
func (g *Guard) Scale(ctx context.Context, req Request, ref api.Ref, replicas int64) Verdict {
	evidence := req.Sources.Evidence(ctx)
	parent, read := workload.GetWhole(evidence, ref)
	var e *evaluation
	if parent != nil {
		if req.Operation, req.Old, req.Object = rule.Update, parent, parent.Scaled(replicas); !req.judged() {
			return Verdict{}
		}
		if e = g.confirm(ctx, req); read == lookup.Failed {
			// A summary can show that a scale does harm. What it has left out is no fault of the spec.
			e.verdict.Findings = slices.DeleteFunc(e.verdict.Findings, func(f rule.Finding) bool { return !f.Denies() })
		}
	} else {
		evidence.Note(lookup.Failure{What: ref.String(), Err: errors.New("it is not in sight")}) // unless its failure is noted
		req.Operation, req.Object = rule.Audit, &api.Resource{Kind: ref.Kind, Metadata: api.Metadata{Namespace: ref.Namespace, Name: ref.Name}}
		e = g.begin(ctx, req) // only the Last rules have anything to judge
	}
	e.subject.Evidence.Note(evidence.Failures()...)
	return e.conclude()
}

// UnreadableRule is the id of the one finding that no rule makes.
const UnreadableRule = "unreadable"

// Unreadable denies a write whose object cannot be decoded, since admitting it would be a way round every rule.
func (g *Guard) Unreadable(ctx context.Context, req Request, namespace string, cause error) Verdict {
	finding := rule.Finding{Rule: UnreadableRule, Action: rule.Deny, Message: cause.Error()}
	settings := g.policy.For(namespace, req.Sources.Evidence(ctx))
	if terminating := req.Old != nil && req.Old.Terminating(); terminating || settings.Mode == policy.ModeWarn {
		finding.Action, finding.WouldDeny = rule.Warn, !terminating
	}
	return Verdict{Findings: []rule.Finding{finding}, Contact: settings.Contact}.final(req.BreakGlass)
}
