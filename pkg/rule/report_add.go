package rule

// Add appends to the problem and the fix that a finding has already.
func (r Report) Add(toProblem, toFix string) Report {
	r.finding.Message += toProblem
	r.finding.Fix += toFix
	return r
}
