package guard

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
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
	// Unchecked are the look-ups that failed, whatever the policy makes of that.
	Unchecked []lookup.Failure
	// Bypassed are the denials that break-glass has lifted.
	Bypassed []rule.Finding
	Failures []Failure
	// Rehearsal is nil unless one was asked for.
	Rehearsal *rehearsal.Outcome
	// Contact is the policy's line on whom to ask about a denial.
	Contact string
}

// Allowed reports whether nothing is denied.
func (v Verdict) Allowed() bool { return !slices.ContainsFunc(v.Findings, rule.Finding.Denies) }

// final carries out break-glass, and puts the most severe findings first.
func (v Verdict) final(breakGlass bool) Verdict {
	slices.SortStableFunc(v.Findings, func(a, b rule.Finding) int { return b.Action.Severity() - a.Action.Severity() })
	for i, f := range v.Findings {
		if breakGlass && f.Denies() {
			v.Bypassed = append(v.Bypassed, f)
			v.Findings[i].Action, v.Findings[i].Message = rule.Warn, "admitted only by break-glass: "+f.Message
		}
	}
	return v
}
