package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var flinkDowngrade = rule.Rule{
	ID:      "flink-downgrade",
	Class:   rule.StateLoss,
	Summary: "a stateful job moves to an older Flink",
	Why: "Flink 1.16, 1.18, 2.0 and 2.1 each write a format that earlier versions refuse, so a downgrade past one of them is denied. " +
		"Any other, such as 1.20 to 1.19, restores a plain job's state, but Flink does not promise it, so it warns. The version that counts is the one that wrote the state, " +
		"so an upgrade that never ran can be taken back.",
	Fix:       "Stay on the version, or redeploy from a savepoint that the older version took.",
	On:        workload.Jobs,
	When:      rule.OnChange,
	Inherited: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		state := s.Change.State()
		if state.Restores() == truth.No || !s.Version.Known() || (state.Own() && state.Writer().Version.Compare(s.Version) <= 0) {
			return
		}
		wrote := state.Version()
		if !wrote.Known() || wrote.Compare(s.Version) <= 0 {
			return
		}
		report := r.At("flinkVersion").OfValue(s.Version.String()).If(state.Restores())
		if !upgrade.CannotRead(s.Version, wrote.Version) {
			report.WarnByDefault().Problem("Flink %s does not promise to read state that %s wrote", s.Version, wrote.Version).
				Fix("try the restore first, with flink-guard preflight --run-job")
			return
		}
		report.UnsureUnless(wrote.Source != upgrade.Estimated).Problem("Flink %s cannot read state that %s wrote", s.Version, wrote.Version)
		if wrote.Source == upgrade.Measured {
			report.Problem("Flink %s cannot read %s, whose format came with %s", s.Version, stateOf(state), wrote.Version)
		}
		switch {
		case wrote.Source == upgrade.Estimated || state.Where == upgrade.Unreachable:
			report.Fatal().Fix(safeIfItNeverRan, wrote.Version)
		case s.Inherited:
			report.Fatal().Fix("stay on %s, or start that job on another cluster from a savepoint that %s took", wrote.Version, s.Version)
		case state.Where == upgrade.Path:
			report.Fatal().Fix("use Flink %s or later, or start from a savepoint that %s took", wrote.Version, s.Version)
		default:
			report.Fatal().Fix("stay on %s, or go back to a savepoint that %s took", wrote.Version, s.Version)
		}
	},
}
