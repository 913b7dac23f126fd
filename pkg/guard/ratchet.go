package guard

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// ratcheted gives a rule's findings, of which only those that the update brings can deny.
func (e *evaluation) ratcheted(c check) []rule.Finding {
	findings := e.run(c, e.subject)
	switch old := e.subject.Change.Old; {
	case !slices.ContainsFunc(findings, rule.Finding.Denies):
	case c.Needs != 0 && c.Class != rule.StateLoss && e.subject.Spec.Job.Suspended():
		// What the pods would find around them never stands in the way of stopping a job.
		admit(findings, func(rule.Finding) bool { return true }, "")
	case old == nil:
	case c.Needs != 0 && e.subject.Change.Starts():
		// The old pods live only because they started before the image, the bucket or the namespace changed.
	case c.When == rule.OnChange:
		// A fault that has waited in a suspended job does its harm only now, and a redeploy that fails as the job did is no repair.
		if !e.subject.Change.Resumes() && !e.subject.Change.Redeploys() {
			admit(findings, e.hadIn(c, upgrade.Plan(old, old)), notNew)
		}
	case c.When == rule.AnySpec:
		admit(findings, e.hadIn(c, upgrade.Plan(nil, old)), notNew)
		if slices.ContainsFunc(findings, rule.Finding.Denies) && e.movedOnFromStable() {
			stableHad := e.hadIn(c, upgrade.Plan(nil, old.LastStable()))
			admit(findings, func(f rule.Finding) bool { return stableHad(f) && e.believes(c, f) }, rollback)
		}
	case c.When == rule.OnUpdate && c.Class == rule.Custom && e.movedOnFromStable(): // built-in rules go by what runs
		stands := e.hadIn(c, upgrade.Plan(old.LastStable(), e.subject.Workload))
		admit(findings, func(f rule.Finding) bool { return !stands(f) }, rollback)
	}
	return findings
}

// The reasons for admitting a denial. A change that never became stable can always be taken back.
const (
	notNew   = " (not new in this update, so admitted)"
	rollback = " (admitted as a rollback to the last stable spec)"
)

func admit(findings []rule.Finding, isOld func(rule.Finding) bool, because string) {
	for i, f := range findings {
		if f.Denies() && isOld(f) {
			findings[i].Action, findings[i].Message = rule.Warn, f.Message+because
		}
	}
}

// hadIn gives a test for the denials that another change has too, and at least as badly.
func (e *evaluation) hadIn(c check, other upgrade.Change) func(rule.Finding) bool {
	return among(e.run(c, e.subject.With(other)))
}

// among gives a test for the denials that are among some findings, and at least as bad there.
func among(findings []rule.Finding) func(rule.Finding) bool {
	had := worstByProblem(findings)
	return func(f rule.Finding) bool {
		badness, ok := had[f.Identity]
		return ok && f.Badness <= badness
	}
}

func (e *evaluation) movedOnFromStable() bool {
	if e.movedOn == nil {
		old := e.subject.Change.Old
		stable := old.LastStable()
		e.movedOn = new(stable != nil && upgrade.Plan(stable, old).EffectOfEdit() != upgrade.Nothing)
	}
	return *e.movedOn
}

// worstByProblem counts only denials: what was a mere suspicion before is new once it is certain.
func worstByProblem(findings []rule.Finding) map[string]float64 {
	worst := make(map[string]float64, len(findings))
	for _, f := range findings {
		if measure, seen := worst[f.Identity]; f.Denies() && (!seen || f.Badness > measure) {
			worst[f.Identity] = f.Badness
		}
	}
	return worst
}
