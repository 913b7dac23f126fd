package policy

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

// Finding is one problem, where it is and how to fix it.
type Finding struct {
	Rule    string
	Action  Action
	Field   flink.Field
	Message string
	Fix     string

	class Class
	// about tells a rule's findings apart across an update, and measure says how bad each is.
	about   string
	measure float64
}

// String is the finding on one line.
func (f Finding) String() string {
	line := f.Message
	if f.Field.Path != "" {
		line = f.Field.String() + ": " + line
	}
	if f.Fix != "" {
		line += ". " + f.Fix
	}
	return line + " [" + f.Rule + "]"
}

// Acknowledgement is a denial that its author chose to accept.
type Acknowledgement struct{ Rule, Reason string }

// Failure is a rule that panicked. It denies nothing.
type Failure struct {
	Rule  string
	Err   error
	Stack string
}

// Verdict is the answer to a Request.
type Verdict struct {
	// Findings come worst first.
	Findings     []Finding
	Acknowledged []Acknowledgement
	// Exempted has one entry for each rule that an exemption silenced, with only that rule in Rules.
	Exempted []Exemption
	Failures []Failure
}

// Allowed reports whether nothing is denied.
func (v Verdict) Allowed() bool { return !slices.ContainsFunc(v.Findings, denied) }

// Join adds another verdict on the same resource.
func (v *Verdict) Join(other Verdict) {
	v.Findings = append(v.Findings, other.Findings...)
	v.Acknowledged = append(v.Acknowledged, other.Acknowledged...)
	v.Exempted = append(v.Exempted, other.Exempted...)
	v.Failures = append(v.Failures, other.Failures...)
	v.sort()
}

func (v *Verdict) sort() {
	slices.SortStableFunc(v.Findings, func(a, b Finding) int { return b.Action.severity() - a.Action.severity() })
}

func denied(f Finding) bool { return f.Action == Deny }
