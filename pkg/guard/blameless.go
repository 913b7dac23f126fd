package guard

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/rule"
)

// admitLostState lets a change through that loses no more state than any restart would. It may be the cure,
// and refusing it saves nothing.
func (e *evaluation) admitLostState() {
	losesState := func(f rule.Finding) bool { return f.Denies() && f.Class == rule.StateLoss }
	if slices.ContainsFunc(e.verdict.Findings, losesState) && e.subject.Change.LostAnyway() {
		admit(e.verdict.Findings, losesState, " (admitted, as any restart loses this job's state)")
	}
}
