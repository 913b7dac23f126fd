// Package policy judges a Flink resource: the resource, its old version, its
// surroundings and a policy go in, and findings come out. It does no I/O, and of
// the project it imports only pkg/flink.
package policy

import (
	"cmp"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

// Action is what becomes of a finding.
type Action string

// The actions, worst first.
const (
	Deny   Action = "deny"
	Warn   Action = "warn"
	Note   Action = "note"
	Ignore Action = "ignore"
)

func (a Action) severity() int {
	switch a {
	case Deny:
		return 3
	case Warn:
		return 2
	case Note:
		return 1
	default:
		return 0
	}
}

// atMost is the milder of two actions.
func (a Action) atMost(limit Action) Action {
	if limit.severity() < a.severity() {
		return limit
	}
	return a
}

// Class is the kind of harm that a rule guards against.
type Class string

// The classes.
const (
	Invalid   Class = "invalid"
	Unsafe    Class = "unsafe"
	StateLoss Class = "state-loss"
	Readiness Class = "readiness"
	Advice    Class = "advice"
)

// Classes lists the classes, worst first.
var Classes = []Class{Invalid, Unsafe, StateLoss, Readiness, Advice}

// Actions holds an action for each profile.
type Actions struct{ Minimal, Standard, Strict Action }

// Actions are those that the class's rules take unless they have their own.
func (c Class) Actions() Actions {
	switch c {
	case Invalid:
		return Actions{Minimal: Deny, Standard: Deny, Strict: Deny}
	case Unsafe, StateLoss:
		return Actions{Minimal: Warn, Standard: Deny, Strict: Deny}
	case Readiness:
		return Actions{Minimal: Ignore, Standard: Warn, Strict: Deny}
	default:
		return Actions{Minimal: Ignore, Standard: Note, Strict: Warn}
	}
}

func (a Actions) under(profile Profile) Action {
	switch profile {
	case Minimal:
		return a.Minimal
	case Strict:
		return a.Strict
	default:
		return a.Standard
	}
}

// Always takes one action in every profile.
func Always(action Action) Actions { return Actions{Minimal: action, Standard: action, Strict: action} }

// Occasion is what a rule looks at.
type Occasion int

// The occasions.
const (
	// AnySpec rules judge one spec. On an update they deny only what the old spec did not have.
	AnySpec Occasion = iota
	// OnUpdate rules judge a change, so Subject.Change has an old workload.
	OnUpdate
	OnDelete
	// OnSubmit rules see a new object before it is given its defaults. They can only warn.
	OnSubmit
)

// Rule is one check together with its manual entry.
type Rule struct {
	ID    string
	Class Class
	// Summary is one line. Why and Fix are short paragraphs of Markdown.
	Summary, Why, Fix string

	// On is the set of shapes that the rule applies to; zero is all.
	On   flink.Shape
	When Occasion
	// StreamingOnly skips batch jobs.
	StreamingOnly bool
	// Inherited also judges an update of a session cluster, once for each stateful job on it.
	Inherited bool
	// Actions replace the class's, where they are not empty.
	Actions Actions

	Check func(*Subject, *Reporter)
}

// Action is what the rule's findings get under a profile.
func (r *Rule) Action(profile Profile) Action {
	return cmp.Or(r.Actions.under(profile), r.Class.Actions().under(profile))
}

// runsFor reports whether the request is the rule's occasion.
func (r *Rule) runsFor(s *Subject) bool {
	switch s.Operation {
	case Delete:
		return r.When == OnDelete
	case Submit:
		return r.When == OnSubmit
	default:
		return r.When == AnySpec || (r.When == OnUpdate && s.Change.Old != nil)
	}
}

func (r *Rule) appliesTo(w *flink.Workload) bool {
	return (r.On == 0 || w.Is(r.On)) && (!r.StreamingOnly || !w.Batch())
}
