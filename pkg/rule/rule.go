// Package rule says what a rule is: the subject that it looks at, and the findings that it reports.
// It may import the packages under pkg/flink.
package rule

import (
	"cmp"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Class is the kind of harm that a rule guards against.
type Class string

// The classes.
const (
	Invalid   Class = "invalid"
	Unsafe    Class = "unsafe"
	StateLoss Class = "state-loss"
	// Cluster findings rest on another Kubernetes object, which the same sync may still change.
	// At admission they only warn, unless the policy names the rule.
	Cluster   Class = "cluster"
	Readiness Class = "readiness"
	Advice    Class = "advice"
	// Custom is the class of a policy's own rules. Their action is the same in every profile.
	Custom Class = "custom"
)

// Classes lists the classes, worst first.
var Classes = []Class{Invalid, Unsafe, StateLoss, Cluster, Readiness, Advice}

// Actions are those that the class's rules take unless they have their own.
func (c Class) Actions() Actions {
	switch c {
	case Invalid:
		return Actions{Minimal: Deny, Standard: Deny, Strict: Deny}
	case Unsafe, StateLoss, Cluster:
		return Actions{Minimal: Warn, Standard: Deny, Strict: Deny}
	case Readiness:
		return Actions{Minimal: Ignore, Standard: Warn, Strict: Deny}
	default:
		return Actions{Minimal: Ignore, Standard: Note, Strict: Warn}
	}
}

// Trigger says which requests a rule judges.
type Trigger int

// The triggers.
const (
	// AnySpec rules judge one spec. On an update they deny only what the old spec did not have.
	AnySpec Trigger = iota
	// OnUpdate rules judge a change, so Subject.Change has an old workload.
	OnUpdate
	// OnChange rules judge a create and an update alike, by the state that the job would start from.
	OnChange
	OnDelete
	// Last rules judge every request after all the others, and so see every look-up that those made.
	Last
)

// Rule is one check together with its manual entry.
type Rule struct {
	ID    string
	Class Class
	// Summary is one line. Why and Fix are short paragraphs of Markdown.
	Summary, Why, Fix string
	// Needs is the evidence that the findings rest on. The rule runs only if some of it is in use.
	// Such evidence changes while the spec does not, so a restart is denied for a fault that the old spec has too.
	Needs lookup.Kind

	// On is the set of shapes that the rule applies to; zero is all.
	On   workload.Shape
	When Trigger
	// StreamingOnly skips batch jobs.
	StreamingOnly bool
	// Inherited also judges an update of a session cluster, once for each stateful job on it.
	Inherited bool
	// Actions replace the class's, where they are not empty. A policy that names the rule overrides both.
	Actions Actions
	// SupersededBy names rules that word the same fault better. A finding of this rule is dropped
	// only if one of them reports its Cause with an action at least as strong.
	SupersededBy []string

	Check func(*Subject, *Reporter)
}

// Action is what the rule's findings get under a profile.
func (r *Rule) Action(profile Profile) Action {
	return cmp.Or(r.Actions.under(profile), r.Class.Actions().under(profile))
}

// RunsFor reports whether the request triggers the rule.
func (r *Rule) RunsFor(s *Subject) bool {
	switch {
	case r.Needs != 0 && !s.Evidence.Has(r.Needs):
		return false
	case r.When == Last:
		return true
	case s.Operation == Delete:
		return r.When == OnDelete
	default:
		return r.When == AnySpec || (r.When == OnChange && s.Operation != Audit) || (r.When == OnUpdate && s.Change.Old != nil)
	}
}

func (r *Rule) appliesTo(w *workload.Workload) bool {
	return (r.On == 0 || w.Is(r.On)) && (!r.StreamingOnly || !w.Batch())
}
