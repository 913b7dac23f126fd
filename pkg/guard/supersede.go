package guard

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// dropSuperseded leaves out each finding whose fault another rule has reported at least as strongly.
// It looks at the actions that the findings really got, so a rule that is ignored, exempted
// or only warns never silences a denial.
func (e *evaluation) dropSuperseded() {
	if len(e.verdict.Findings) < 2 {
		return
	}
	type report struct {
		rule  string
		field api.Field
	}
	severities := map[report]int{}
	for _, f := range e.verdict.Findings {
		if at := (report{f.Rule, f.Field}); f.Class != rule.Custom {
			severities[at] = max(severities[at], f.Action.Severity())
		}
	}
	e.verdict.Findings = slices.DeleteFunc(e.verdict.Findings, func(f rule.Finding) bool {
		return f.Class != rule.Custom && slices.ContainsFunc(e.guard.builtIn[f.Rule].SupersededBy, func(other string) bool {
			return severities[report{other, f.Cause}] >= f.Action.Severity()
		})
	})
}
