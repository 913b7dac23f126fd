package guard

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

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
	Findings     []rule.Finding
	Acknowledged []Acknowledgement
	// Exempted has one entry for each rule that an exemption silenced, with only that rule in Rules.
	Exempted []policy.Exemption
	Failures []Failure
	// Contact is the policy's line on whom to ask about a denial.
	Contact string
}

// Allowed reports whether nothing is denied.
func (v Verdict) Allowed() bool { return !slices.ContainsFunc(v.Findings, rule.Finding.Denies) }

// join adds another verdict on the same resource.
func (v *Verdict) join(other Verdict) {
	v.Findings = append(v.Findings, other.Findings...)
	v.Acknowledged = append(v.Acknowledged, other.Acknowledged...)
	v.Exempted = append(v.Exempted, other.Exempted...)
	v.Failures = append(v.Failures, other.Failures...)
	v.Sort()
}

// Sort puts the most severe findings first.
func (v *Verdict) Sort() {
	slices.SortStableFunc(v.Findings, func(a, b rule.Finding) int { return b.Action.Severity() - a.Action.Severity() })
}
