package guard

import (
	"sync"

	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// admitAnyway lowers denials to warnings for an update that leaves the spec as it is, and in warn mode.
func (e *evaluation) admitAnyway() {
	unchanged := e.subject.Change.Old != nil && e.subject.Change.SameSpec()
	if !unchanged && e.settings.Mode != policy.ModeWarn {
		return
	}
	enforced := sync.OnceValue(e.findingsIfEnforced)
	for i := range e.verdict.Findings {
		switch f := &e.verdict.Findings[i]; {
		case !f.Denies():
		case unchanged && (f.Class == rule.Custom || f.Field.Path != "metadata.annotations"): // our own annotations are judged by themselves
			f.Action = rule.Warn
		case e.settings.Mode == policy.ModeWarn && f.Protects == nil:
			f.WouldDeny = enforced()[[2]string{f.Rule, f.Identity}]
			f.Action = rule.Warn
		}
	}
}

// findingsIfEnforced gives the denials that enforcement would make, by rule and identity.
// Warn mode fills nothing in, so it finds some faults that enforcement would mend by itself.
func (e *evaluation) findingsIfEnforced() map[[2]string]bool {
	enforcing, findings := *e.settings, e.verdict.Findings
	enforcing.Mode = policy.ModeEnforce
	if operation := e.request.Operation; (operation == rule.Create || operation == rule.Update) && !e.request.NoDefaults {
		if plan := e.planDefaults(&enforcing); len(plan.Fills) > 0 {
			req := e.request
			req.Object = plan.Apply(req.Object)
			filled := e.guard.begin(e.ctx, req)
			filled.applyRules()
			findings = filled.verdict.Findings
		}
	}
	denials := map[[2]string]bool{}
	for _, f := range findings {
		if f.Denies() {
			denials[[2]string{f.Rule, f.Identity}] = true
		}
	}
	return denials
}
