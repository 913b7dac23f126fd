package policy

import (
	"slices"
	"sync"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

// forgive lowers to warnings the denials that an update does not introduce. Each
// must be new both to the old object and to the spec that last ran well, so that
// a change which never became stable can always be taken back.
func (e *evaluation) forgive(rule *Rule, action Action, findings []Finding) {
	if rule.When == AnySpec {
		hadBefore := e.hadIn(e.subject.Change.Old, rule, action)
		for i, f := range findings {
			if denied(f) && hadBefore(f) {
				findings[i].Action, findings[i].Message = Warn, f.Message+" (not new in this update, so admitted)"
			}
		}
	}
	if !slices.ContainsFunc(findings, denied) || e.lastStable().workload == nil {
		return
	}
	stable := e.lastStable()
	rollsBack := e.hadIn(stable.workload, rule, action)
	for i, f := range findings {
		if denied(f) && rollsBack(f) && stable.superseded() {
			findings[i].Action, findings[i].Message = Warn, f.Message+" (admitted as a rollback to the last stable spec)"
			if rule.When == OnUpdate { // its own fix would advise against the rollback
				findings[i].Fix = "This is safe unless the job has written state since"
			}
		}
	}
}

// hadIn gives a test for findings that would not be new had the update started from before.
func (e *evaluation) hadIn(before *flink.Workload, rule *Rule, action Action) func(Finding) bool {
	if rule.When == OnUpdate {
		stands := worstByProblem(e.check(rule, action, e.subject.with(flink.Plan(before, e.subject.Workload))))
		return func(f Finding) bool {
			_, ok := stands[f.about]
			return !ok
		}
	}
	had := worstByProblem(e.check(rule, action, e.subject.with(flink.Plan(nil, before))))
	return func(f Finding) bool {
		measure, ok := had[f.about]
		return ok && f.measure <= measure
	}
}

// stableVersion is the spec that last ran well. Reading and comparing it is the
// dearest part of a verdict, so each is put off until it can change one.
type stableVersion struct {
	workload *flink.Workload
	// superseded reports whether the old object had moved on from it.
	superseded func() bool
}

func (e *evaluation) lastStable() *stableVersion {
	if e.stable == nil {
		old := e.subject.Change.Old
		stable := old.LastStable()
		e.stable = &stableVersion{stable, sync.OnceValue(func() bool { return flink.Plan(stable, old).Effect() != flink.Nothing })}
	}
	return e.stable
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
