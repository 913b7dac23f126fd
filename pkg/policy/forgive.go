package policy

import "github.com/flink-guard/flink-guard/pkg/flink"

// forgive lowers to warnings the denials that an update does not introduce. Each
// must be new both to the old object and to the spec that last ran well, so that
// a change which never became stable can always be taken back.
func (e *evaluation) forgive(rule *Rule, action Action, findings []Finding) {
	old := e.subject.Change.Old
	for _, before := range e.versionsBefore() {
		switch {
		case rule.When == AnySpec:
			had := worstByProblem(e.check(rule, action, e.subject.with(flink.Plan(nil, before))))
			for i, f := range findings {
				if measure, ok := had[f.about]; denied(f) && ok && f.measure <= measure {
					findings[i].Action, findings[i].Message = Warn, f.Message+" (not new in this update, so admitted)"
				}
			}
		case before != old:
			stands := worstByProblem(e.check(rule, action, e.subject.with(flink.Plan(before, e.subject.Workload))))
			for i, f := range findings {
				if _, ok := stands[f.about]; denied(f) && !ok {
					findings[i].Action, findings[i].Message = Warn, f.Message+" (admitted as a rollback to the last stable spec)"
					findings[i].Fix = "This is safe unless the job has written state since" // the rule's own would advise against it
				}
			}
		}
	}
}

func (e *evaluation) versionsBefore() []*flink.Workload {
	if e.before == nil {
		e.before = []*flink.Workload{e.subject.Change.Old}
		if stable := e.subject.Change.Old.LastStable(); stable != nil {
			e.before = append(e.before, stable)
		}
	}
	return e.before
}

// worstByProblem counts only denials: what was a mere suspicion before is new once it is certain.
func worstByProblem(findings []Finding) map[string]float64 {
	worst := make(map[string]float64, len(findings))
	for _, f := range findings {
		if measure, seen := worst[f.about]; denied(f) && (!seen || f.measure > measure) {
			worst[f.about] = f.measure
		}
	}
	return worst
}
