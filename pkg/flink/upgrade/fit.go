package upgrade

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Clash is a max parallelism that the new job insists on, held against a state that may not have it.
type Clash struct {
	// State is what the state has, and Wanted what the new job sets. Wanted is zero if the job stops setting one.
	State  MaxParallelism
	Wanted int64
	// Operator is one that is affected, and InCode says that the job's code sets Wanted. Only the graph shows these.
	Operator *snapshot.Node
	InCode   bool
}

// Clash compares the max parallelism that the new job sets with the state's. The job's graph has each operator's,
// of which the spec only gives the default.
func (s State) Clash() (clash Clash, found bool) {
	if mapping := s.Mapping(); mapping != nil {
		return mapping.clash()
	}
	w := s.change.New
	n, set := w.ExplicitMaxParallelism()
	before := s.pinned()
	dropped := before > 0 && s.Own() && w.Config.Get(config.MaxParallelism).IsUnset()
	if (set && n == before) || (!set && !dropped) || s.Restores() == truth.No {
		return clash, false
	}
	switch m := s.MaxParallelism(); {
	case m.FromCode || (!m.Known() && (!m.Restored || !s.Own())):
		return clash, false
	case set:
		return Clash{State: m, Wanted: n}, m.Accepts(n) != truth.Yes
	default:
		return Clash{State: m}, w.WidestParallelism().N <= m.N // more is an Overrun
	}
}

func (m *Mapping) clash() (clash Clash, found bool) {
	problems := m.With(snapshot.MaxParallelismDiffers)
	if len(problems) == 0 {
		return clash, false
	}
	// One setting is usually behind them all. An operator with state makes the better example.
	p := problems[max(slices.IndexFunc(problems, func(p snapshot.Problem) bool { return p.Saved.HasKeyedState }), 0)]
	n, uniform := p.Saved.MaxParallelism, true
	for chain, node := range m.Graph.Nodes {
		if saved := m.Saved.StateOf(node); saved != nil && chain.MaxParallelism == p.Chain.MaxParallelism {
			uniform = uniform && saved.MaxParallelism == n
			if m.Reactive {
				n, uniform = min(n, saved.MaxParallelism), true
			}
		}
	}
	return Clash{
		State: MaxParallelism{N: int64(n), Source: Measured, Uniform: truth.Of(uniform)}, Wanted: int64(p.MaxParallelism),
		Operator: p.Node, InCode: m.State.change.SetInCode(p.Chain),
	}, true
}

// Overrun is more parallelism than some state can be split into.
type Overrun struct {
	State MaxParallelism
	// Asked is above Limit, which is zero if the state's is not known. Asked is not Known if the job's code sets it.
	Asked workload.Parallelism
	Limit int64
	// OfSource says that the Limit is that of a source, which may not be scaled with the job.
	OfSource bool
	// Operator is one that is affected. Only the graph shows it.
	Operator *snapshot.Node
}

// Overrun compares the new job's parallelism with the state's max parallelism. It leaves out
// a parallelism that is above the job's own max parallelism, as Flink refuses that before it reads any state.
// The exception is a job that already has that fault, where only the record shows that it is no harmless one.
func (s State) Overrun() (overrun Overrun, found bool) {
	if mapping := s.Mapping(); mapping != nil {
		return mapping.overrun()
	}
	w := s.change.New
	widest := w.WidestParallelism()
	_, neverRan := s.recordedMisfit()
	if s.Restores() == truth.No || w.Reactive() || !widest.Known || (s.Own() && !neverRan && !ScalesUp(s.writer, w)) {
		return overrun, false
	}
	m := s.MaxParallelism()
	if n, set := w.ExplicitMaxParallelism(); m.FromCode || (set && ((widest.N > n && !neverRan) || m.Accepts(n) != truth.Yes)) || w.Config.Get(config.MaxParallelism).IsUnknown() {
		return overrun, false
	}
	if !m.Known() {
		return Overrun{State: m, Asked: widest}, m.Restored && s.Own()
	}
	if asked, limit, exceeded := m.Exceeded(w); exceeded {
		return Overrun{State: m, Asked: asked, Limit: limit}, true
	}
	return Overrun{State: m, Asked: w.Parallelism(), Limit: m.OfSources, OfSource: true}, m.OfSources > 0 && w.Parallelism().N > m.OfSources
}

func (m *Mapping) overrun() (overrun Overrun, found bool) {
	problems := slices.DeleteFunc(m.With(snapshot.ParallelismTooHigh), func(p snapshot.Problem) bool { return p.Chain.MaxParallelism > 0 })
	if len(problems) == 0 {
		return overrun, false
	}
	p := slices.MinFunc(problems, func(a, b snapshot.Problem) int { return a.Saved.MaxParallelism - b.Saved.MaxParallelism })
	limit := int64(p.Saved.MaxParallelism)
	return Overrun{State: MaxParallelism{N: limit, Source: Measured}, Asked: m.State.change.ParallelismOf(p.Chain), Limit: limit, Operator: p.Node}, true
}

// ScalesUp reports whether any vertex may get more parallelism.
func ScalesUp(before, after *workload.Workload) bool {
	return after.Parallelism().N > before.Parallelism().N || after.WidestParallelism().N > before.WidestParallelism().N ||
		after.Config.Get(config.VertexOverrides).Text != before.Config.Get(config.VertexOverrides).Text
}
