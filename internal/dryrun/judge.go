package dryrun

import (
	"slices"

	"github.com/flink-guard/flink-guard/internal/report"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// Judge gives a verdict on each step, then on each removal. slow, which may be nil, adds the sources that take
// long, such as images and buckets. They are asked only about resources that change, unless Options.All is set.
func (r *Run) Judge(slow func(*guard.Sources)) []report.Result {
	r.waits = slow != nil
	renames := r.findRenames()
	results := Each(r, r.Steps, func(s *Step) report.Result {
		changes := s.changes()
		sources := r.sources(s.Old != nil, changes || r.options.All)
		if changes || r.options.All {
			if sources.Predecessors = renames; slow != nil {
				slow(&sources)
				s = r.measured(s, sources)
			}
		}
		result := report.Result{Ref: s.Resource.Ref(), Document: s.Document, Fills: s.Plan.Fills, Before: s.baseline}
		request := s.Request()
		request.Sources = sources
		if changes && r.Compared() {
			request.Histories, result.Plan = r.histories(s), r.planOf(s, renames)
		}
		result.Verdict = r.validate(request)
		return result
	})
	return append(results, Each(r, r.removed, func(s *Step) report.Result { return r.judgeRemoval(s, renames) })...)
}

// Audit judges each step's object as it stands.
func (r *Run) Audit() []report.Result {
	return Each(r, r.Steps, func(s *Step) report.Result {
		return report.Result{Ref: s.Resource.Ref(), Document: s.Document, Verdict: r.options.Guard.Review(r.ctx, r.audit(s.Object))}
	})
}

func (r *Run) audit(object *api.Resource) guard.Request {
	return guard.Request{Operation: rule.Audit, Object: object, Sources: r.sources(false, true), Now: r.options.Now}
}

// validate judges a session job after its cluster's change or, if that is denied, before it. The
// cluster's own verdict covers the second order, but only for the rules that it inherits.
func (r *Run) validate(request guard.Request) guard.Verdict {
	verdict := r.options.Guard.Validate(r.ctx, request)
	if verdict.Allowed() || request.Old == nil || request.Object.Kind != api.KindSessionJob || !r.inheritedDenialsOnly(verdict) {
		return verdict
	}
	request.Sources.Fleet = notYetChanged{request.Sources.Fleet, r.replaced}
	if first := r.options.Guard.Validate(r.ctx, request); first.Allowed() {
		return first
	}
	return verdict
}

func (r *Run) inheritedDenialsOnly(verdict guard.Verdict) bool {
	return !slices.ContainsFunc(verdict.Findings, func(f rule.Finding) bool {
		return f.Denies() && !slices.ContainsFunc(r.options.Guard.Rules(), func(r rule.Rule) bool { return r.ID == f.Rule && r.Inherited })
	})
}

func (r *Run) judgeRemoval(s *Step, renames *renames) report.Result {
	ref := s.Resource.Ref()
	request := guard.Request{Operation: rule.Delete, Old: s.Object, Sources: r.before.sources(false, true), WholeCommit: true, Now: r.options.Now}
	result := report.Result{Ref: ref, Document: s.Document, Removed: true, Verdict: r.options.Guard.Review(r.ctx, request)}
	result.Plan = &report.Plan{Action: report.Delete, Effect: "it is deleted", Before: sizeOf(r.before.Resolve(s.Object)), After: &report.Size{}}

	why := " (it is gone from the new files)"
	if successor, renamed := renames.successors[ref]; renamed {
		why = " (it seems to be renamed to " + successor.String() + ")"
	}
	for i := range result.Findings {
		result.Findings[i].Message += why
	}
	return result
}
