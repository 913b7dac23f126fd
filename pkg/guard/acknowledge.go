package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/pkg/rules"
)

// acknowledge lets through the state loss that the request's author accepts, and
// tells them how to accept the rest.
func (e *evaluation) acknowledge() {
	if e.verdict.Allowed() {
		return
	}
	annotation := e.subject.Resource.Annotations().Acknowledge
	// One left in Git must not disarm later updates. A deletion can bring none of its own.
	stale := e.request.Operation == rule.Update && annotation == e.request.Old.Annotations().Acknowledge
	accepted, reason := parseAcknowledgement(annotation)

	names := func(id string) bool { return slices.Contains(accepted, id) }

	var needed []string
	for _, f := range e.verdict.Findings {
		if f.Denies() && acknowledgeable(f) && !slices.Contains(needed, f.Rule) {
			needed = append(needed, f.Rule)
			if !stale && names(f.Rule) {
				e.verdict.Acknowledged = append(e.verdict.Acknowledged, Acknowledgement{Rule: f.Rule, Reason: reason})
			}
		}
	}
	for i := range e.verdict.Findings {
		switch f := &e.verdict.Findings[i]; {
		case !f.Denies() || !acknowledgeable(*f):
		case !stale && names(f.Rule):
			f.Action, f.Message, f.Fix, f.Edits = rule.Warn, f.Message+" (acknowledged)", "", nil
		case f.Fatal && e.request.Operation == rule.Create:
			f.Fix += ". To do without that state, leave initialSavepointPath out"
		case f.Fatal:
			f.Fix += howToStartOver
		case e.settings.Mode != policy.ModeWarn:
			f.Fix += e.howToAcknowledge(needed, stale && names(f.Rule), rules.RestsOnTrial(*f))
		}
	}
}

// acknowledgeable is true of a loss that the author may mean, and of a verdict that may be wrong.
func acknowledgeable(f rule.Finding) bool {
	return f.Class == rule.StateLoss || rules.RestsOnTrial(f)
}

// howToStartOver stands in for the acknowledgement where that would only leave the job dead.
const howToStartOver = ". To give up the state instead, restart the job with upgradeMode: stateless, " +
	"or redeploy it from another savepoint with initialSavepointPath and a new savepointRedeployNonce"

func (e *evaluation) howToAcknowledge(ids []string, spent, mayBeWrong bool) string {
	line := fmt.Sprintf(`%s: "%s: <reason>"`, api.AnnotationAcknowledge, strings.Join(ids, ","))
	switch {
	case e.request.Operation == rule.Delete:
		return ". To do it on purpose, first add the annotation " + line
	case spent:
		return ". The acknowledgement on the object covered only the update that added it; to do this on purpose, give it a new reason: " + line
	case mayBeWrong:
		return ". If the job does start, add in the same update the annotation " + line
	}
	return ". To do it on purpose, add in the same update the annotation " + line
}

// parseAcknowledgement reads "rule-a,rule-b: reason". Without a reason it accepts nothing.
func parseAcknowledgement(text string) (ids []string, reason string) {
	list, reason, _ := strings.Cut(text, ":")
	if reason = strings.TrimSpace(reason); reason == "" {
		return nil, ""
	}
	return api.SplitList(list), reason
}
