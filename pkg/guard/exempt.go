package guard

import (
	"github.com/flink-guard/flink-guard/pkg/policy"
)

func (e *evaluation) noteExemption(exemption policy.Exemption, id string) {
	exemption.Rules = []string{id}
	e.verdict.Exempted = append(e.verdict.Exempted, exemption)
}

// noteRaisedLimits counts an exemption that raises limits as used only if the resource needs it.
func (e *evaluation) noteRaisedLimits(c check) {
	unraised := e.subject.With(e.subject.Change)
	unraised.Limits = &e.settings.Limits
	if len(e.run(c, unraised)) > len(e.run(c, e.subject)) {
		e.noteExemption(e.raisedBy[0], c.ID)
	}
}
