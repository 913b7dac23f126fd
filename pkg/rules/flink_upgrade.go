package rules

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/trial"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var flinkUpgrade = rule.Rule{
	ID:      "flink-upgrade",
	Class:   rule.StateLoss,
	Actions: rule.Always(rule.Warn),
	Summary: "a stateful job moves from Flink 1 to Flink 2",
	Why: "Flink does not promise that 2.x reads the state of 1.x. It often does, but not state that Kryo serialized. " +
		"Once the job has run on 2.x, there is no way back but an older savepoint. With `preflight --run-job`, the finding names the states at risk, and there is none if all fit.",
	Fix:       "Test the restore on a copy of the job first, and keep the savepoint that the upgrade takes.",
	On:        workload.Jobs,
	When:      rule.OnChange,
	Inherited: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		state := s.Change.State()
		if state.Restores() == truth.No || !s.Version.AtLeast(2, 0) || (state.Own() && state.Writer().Version.Major == s.Version.Major) {
			return
		}
		wrote := state.Version()
		if !wrote.Known() || wrote.Major >= s.Version.Major {
			return
		}
		tried := s.Change.Trial()
		if tried == nil || !tried.Sampled {
			tried = &trial.Result{Gaps: []trial.Gap{{}}}
		}
		const testFirst = "test the restore on a copy of the job first"
		refused, doubtful := atRisk(tried)
		if len(refused) > 0 {
			r.At("flinkVersion").About("refused").Problem("Flink %s cannot read %s", s.Version, listed(refused)).
				Fix("move that state to a type that both read while the job is still on Flink %d", wrote.Major)
		}
		if len(doubtful) > 0 {
			r.At("flinkVersion").About("kryo").Problem("Flink %s has another Kryo, which may not read %s", s.Version, listed(doubtful)).
				Fix("move that state to a POJO or Avro while the job is still on Flink %d, or %s", wrote.Major, testFirst)
		}
		if len(refused)+len(doubtful) == 0 && slices.ContainsFunc(tried.Gaps, func(g trial.Gap) bool { return !g.Minor }) {
			r.At("flinkVersion").Problem("Flink %s does not promise to read state that Flink %d wrote", s.Version, wrote.Major).Fix(testFirst)
		}
	},
}

// atRisk names the states that were refused, and the others that Kryo wrote. A few values that can be read do not vouch for the rest.
func atRisk(tried *trial.Result) (refused, doubtful []string) {
	for _, m := range tried.Misfits {
		refused = append(refused, describeStates(m.States))
	}
	for _, states := range tried.Kryo {
		if name := describeStates(states); !slices.Contains(refused, name) {
			doubtful = append(doubtful, name)
		}
	}
	return refused, doubtful
}
