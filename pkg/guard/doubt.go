package guard

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// History is something that may have happened to a live job without leaving a trace in its old file.
type History struct {
	// Old is what the live object would then be.
	Old *api.Resource
	// Unless completes "this is denied unless ...", for a history that may explain a denial away.
	// If completes "this is denied if ...", for one that may bring a denial. One of the two is set.
	Unless, If string
	// Only limits the history to some rules, if it is not nil.
	Only []string
}

// doubt makes a warning of whatever the request's histories leave open.
func (e *evaluation) doubt() {
	if len(e.request.Histories) == 0 {
		return
	}
	denied := slices.ContainsFunc(e.verdict.Findings, rule.Finding.Blocks)
	for _, h := range e.request.Histories {
		switch {
		case denied && h.Unless != "":
			e.doubtDenials(h)
		case !denied && h.If != "":
			for _, f := range e.denialsAfter(h) {
				e.verdict.Findings = append(e.verdict.Findings, guess(f, "if "+h.If))
			}
		}
	}
}

func (e *evaluation) doubtDenials(h History) {
	others := e.denialsAfter(h)
	for i, f := range e.verdict.Findings {
		stands := slices.ContainsFunc(others, func(other rule.Finding) bool { return other.Rule == f.Rule && other.Identity == f.Identity })
		if f.Blocks() && !stands && (h.Only == nil || slices.Contains(h.Only, f.Rule)) {
			e.verdict.Findings[i] = guess(f, "unless "+h.Unless)
		}
	}
}

// denialsAfter judges the object, as it was sent, as an update of the history's.
func (e *evaluation) denialsAfter(h History) []rule.Finding {
	req := e.request
	req.Operation, req.Object, req.Old, req.Merges, req.Histories = rule.Update, req.Sent, h.Old, true, nil
	return slices.DeleteFunc(e.guard.Review(e.ctx, req).Findings, func(f rule.Finding) bool { return !f.Blocks() })
}

// guess drops the finding's own fix, which rests on the same guess and so could do harm.
func guess(f rule.Finding, when string) rule.Finding {
	f.Action, f.WouldDeny, f.Edits, f.Fix = rule.Warn, false, nil, "Check with --cluster, which can tell"
	f.Message += " (a guess: this is denied " + when + ")"
	return f
}
