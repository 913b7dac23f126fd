package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var flinkUpgrade = rule.Rule{
	ID:        "flink-upgrade",
	Class:     rule.StateLoss,
	Actions:   rule.Always(rule.Warn),
	Summary:   "a stateful job moves from Flink 1 to Flink 2",
	Why:       "Flink does not promise that 2.x reads the state of 1.x. It often does, but not state that Kryo serialized. Once the job has run on 2.x, there is no way back but an older savepoint.",
	Fix:       "Test the restore on a copy of the job first, and keep the savepoint that the upgrade takes.",
	On:        workload.Jobs,
	When:      rule.OnChange,
	Inherited: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		state := s.Change.State()
		if state.Restores() == truth.No || !s.Version.AtLeast(2, 0) || (state.Own() && state.Writer().Version.Major == s.Version.Major) {
			return
		}
		if wrote := state.Version(); wrote.Known() && wrote.Major < s.Version.Major {
			r.At("flinkVersion").Problem("Flink %s does not promise to read state that Flink %d wrote", s.Version, wrote.Major).
				Fix("test the restore on a copy of the job first")
		}
	},
}
