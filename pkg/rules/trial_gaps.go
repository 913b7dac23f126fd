package rules

import (
	"errors"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// noteGaps has not-checked say what a trial left out, once for each reason. It leaves out the minor gaps.
func noteGaps(s *rule.Subject, gaps []trial.Gap) {
	for _, alike := range byReason(gaps, false) {
		s.Evidence.Note(lookup.Failure{What: describeGaps(alike), Err: errors.New(alike[0].Why), Fix: alike[0].Fix})
	}
}

// reportGaps also makes notes of the minor ones. Many sound functions connect as they open, and would be warned of for ever.
func reportGaps(s *rule.Subject, r *rule.Reporter, gaps []trial.Gap) {
	noteGaps(s, gaps)
	for _, alike := range byReason(gaps, true) {
		r.At(jobCode).About(alike[0].Why).Minor().Problem("could not check %s: %s", describeGaps(alike), alike[0].Why)
	}
}

func byReason(gaps []trial.Gap, minor bool) (groups [][]trial.Gap) {
	for _, gap := range gaps {
		switch i := slices.IndexFunc(groups, func(group []trial.Gap) bool { return group[0].Why == gap.Why }); {
		case gap.Minor != minor:
		case i < 0:
			groups = append(groups, []trial.Gap{gap})
		default:
			groups[i] = append(groups[i], gap)
		}
	}
	return groups
}

func describeGaps(gaps []trial.Gap) string {
	var parts []string
	for _, gap := range gaps {
		switch {
		case gap.Operator == nil:
			return gap.What
		case len(gap.Names) == 0:
			parts = append(parts, describeNode(gap.Operator))
		default:
			parts = append(parts, describeStates(gap.States))
		}
	}
	return listed(parts)
}
