package guard

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/rule"
)

// underStricterPolicy runs a rule whose findings may protect other namespaces. Each finding gets the action of the
// subject's policy or of a protected namespace's, whichever is stricter, so that a lenient
// override for development does not put production at risk.
func (e *evaluation) underStricterPolicy(c check) []rule.Finding {
	own := c.action
	c.action = rule.Deny
	findings := e.ratcheted(c)
	for i := range findings {
		f := &findings[i]
		theirs := rule.Ignore
		for _, namespace := range f.Protects {
			theirs = theirs.AtLeast(e.guard.Strongest(c.Rule, e.guard.policy.For(namespace, e.subject.Evidence), e.request.WholeCommit))
		}
		// Protects is kept only where it holds the denial up against the subject's warn mode.
		if f.Action = f.Action.AtMost(own.AtLeast(theirs)); theirs != rule.Deny {
			f.Protects = nil
		}
	}
	return slices.DeleteFunc(findings, func(f rule.Finding) bool { return !e.wanted(f.Action) })
}
