package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var keyGroupLoss = rule.Rule{
	ID:      "key-group-loss",
	Class:   rule.StateLoss,
	Summary: "keyed state would be read with another operator's max parallelism",
	Why: "Chained operators share one max parallelism. If none is set, Flink takes it from one of them, chosen by the hash of their ids, and a new operator brings the default. " +
		"Say that the state has 256, and a filter is added after the keyed operator at parallelism 4: the chain may get 128. " +
		"The job then fails with an obscure error, or runs on and has silently lost its keyed state.",
	Fix:           "Call `setMaxParallelism` with the state's value on the first operator of the chain, or keep the other operator out of the chain.",
	Needs:         lookup.Graphs,
	On:            workload.Jobs,
	When:          rule.OnChange,
	StreamingOnly: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		m := s.Change.State().Mapping()
		problems := m.With(snapshot.WrongKeyGroups)
		for _, p := range problems[:min(len(problems), operatorsShown)] {
			report := r.At(jobCode).About(p.Saved.ID.String()).If(m.State.Restores()).
				Problem("%s has %s with a max parallelism of %d, but its chain gets %d from %s, so the job fails or silently loses that state",
					describeNode(p.Node), describeState(p.Saved), p.Saved.MaxParallelism, p.MaxParallelism, describeNode(p.Other))
			// A value that is set must be that of every saved operator that it applies to.
			switch n := p.Saved.MaxParallelism; {
			case allSavedWith(m, n, m.Graph.Chains...):
				report.Fix("set pipeline.max-parallelism to %d", n)
			case allSavedWith(m, n, *p.Chain) && !p.Node.SQL:
				report.Fix("call setMaxParallelism(%d) on %s", n, redact.Quote(p.Chain.Head().Name))
			case !p.Node.SQL:
				report.Fix("call disableChaining() on %s", redact.Quote(p.Node.Name))
			default:
				report.Fix("keep the query as it was")
			}
		}
	},
}

// allSavedWith reports whether n is the saved max parallelism of every operator of the chains that set none.
func allSavedWith(m *upgrade.Mapping, n int, chains ...snapshot.Chain) bool {
	for chain, node := range (&snapshot.Graph{Chains: chains}).Nodes {
		if saved := m.Saved.StateOf(node); chain.MaxParallelism == 0 && (chain.Parallelism > n || (saved != nil && saved.MaxParallelism != n)) {
			return false
		}
	}
	return true
}
