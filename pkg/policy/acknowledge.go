package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

// acknowledge lets through the state loss that the request's author accepts, and
// tells them how to accept the rest.
func (e *evaluation) acknowledge() {
	if e.verdict.Allowed() {
		return
	}
	annotation := e.subject.Resource.Annotations().Acknowledge
	// One left in Git must not disarm later updates. A deletion can bring none of its own.
	stale := e.request.Operation == Update && annotation == e.request.Old.Annotations().Acknowledge
	accepted, reason := parseAcknowledgement(annotation)

	var needed []string
	for _, f := range e.verdict.Findings {
		if denied(f) && f.class == StateLoss && !slices.Contains(needed, f.Rule) {
			needed = append(needed, f.Rule)
			if !stale && slices.Contains(accepted, f.Rule) {
				e.verdict.Acknowledged = append(e.verdict.Acknowledged, Acknowledgement{Rule: f.Rule, Reason: reason})
			}
		}
	}
	for i := range e.verdict.Findings {
		switch f := &e.verdict.Findings[i]; {
		case !denied(*f) || f.class != StateLoss:
		case !stale && slices.Contains(accepted, f.Rule):
			f.Action, f.Message, f.Fix = Warn, f.Message+" (acknowledged)", ""
		case e.subject.Settings.Mode != ModeWarn:
			f.Fix += e.howToAcknowledge(needed, stale && slices.Contains(accepted, f.Rule))
		}
	}
}

func (e *evaluation) howToAcknowledge(rules []string, spent bool) string {
	line := fmt.Sprintf(`%s: "%s: <reason>"`, flink.AnnotationAcknowledge, strings.Join(rules, ","))
	switch {
	case e.request.Operation == Delete:
		return ". To do it on purpose, first add the annotation " + line
	case spent:
		return ". The acknowledgement on the object covered only the update that added it; to do this on purpose, give it a new reason: " + line
	}
	return ". To do it on purpose, add in the same update the annotation " + line
}

// parseAcknowledgement reads "rule-a,rule-b: reason". Without a reason it accepts nothing.
func parseAcknowledgement(text string) (rules []string, reason string) {
	list, reason, _ := strings.Cut(text, ":")
	if reason = strings.TrimSpace(reason); reason == "" {
		return nil, ""
	}
	return flink.SplitList(list), reason
}
