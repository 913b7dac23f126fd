package upgrade

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Graph is what the new job's main method builds. It is nil unless that has been run, and gave a streaming job.
func (c Change) Graph() *snapshot.Graph { return streaming(c.Trial()) }

// SecondGraph is what another run of it builds.
func (c Change) SecondGraph() *snapshot.Graph {
	result := c.try(JobRun{Job: c.New, Purpose: ToCompareIDs, NoMaxParallelism: c.ignoresFilledKey()})
	if result != nil && result.Graph == nil {
		c.noteFailure(runNames[ToCompareIDs], result.Failures[0])
	}
	return streaming(result)
}

func streaming(result *trial.Result) *snapshot.Graph {
	if result == nil || result.Graph == nil || result.Graph.Batch {
		return nil
	}
	return result.Graph
}

// given is true if a snapshot stands for the state of a job that is judged without its old version.
func (s State) given() bool { return s.Where == Path && s.Path == "" }

// ignoresFilledKey is true if such a job has had the max parallelism of a new job filled in, which the real job never got.
func (c Change) ignoresFilledKey() bool {
	return c.State().given() && c.New.Resource.Filled(string(config.MaxParallelism))
}

// SetInCode reports whether a chain of the Graph has its max parallelism from the job's code.
func (c Change) SetInCode(chain *snapshot.Chain) bool {
	configured, _ := c.New.ExplicitMaxParallelism()
	return chain.MaxParallelism > 0 && (int64(chain.MaxParallelism) != configured || c.ignoresFilledKey())
}

// ParallelismOf is the parallelism of a chain of the Graph. It is not Known unless the spec gives it.
func (c Change) ParallelismOf(chain *snapshot.Chain) workload.Parallelism {
	for _, p := range []workload.Parallelism{c.New.Parallelism(), c.New.WidestParallelism()} {
		if p.N == int64(chain.Parallelism) {
			return p
		}
	}
	return workload.Parallelism{N: int64(chain.Parallelism)}
}

// Mapping is the new job's graph held against the state that it would start from.
type Mapping struct {
	snapshot.Restore
	Graph    *snapshot.Graph
	State    State
	Saved    *snapshot.Snapshot
	Problems []snapshot.Problem
	// SurelyFromHA is false on files, which do not show whether the operator would cancel the job instead.
	SurelyFromHA bool
}

// Mapping is nil unless there is both a graph and a snapshot.
func (s State) Mapping() *Mapping {
	w, m := s.change.New, &Mapping{State: s}
	if m.Graph = s.change.Graph(); m.Graph == nil || s.Restores() == truth.No {
		return nil
	}
	if m.Saved, _ = s.Snapshot(); m.Saved == nil {
		return nil
	}
	m.SurelyFromHA = s.Where == HAMetadata && !s.Assumed()
	m.Restore = snapshot.Restore{
		AllowNonRestoredState: m.Graph.AllowNonRestoredState || w.Spec.Job.AllowNonRestoredState.Text == "true" || w.Config.Get(config.IgnoreUnclaimed).Is("true"),
		Reactive:              w.Reactive(),
		FromHA:                s.Where == HAMetadata || (s.given() && w.UpgradeMode() == api.ModeLastState),
	}
	m.Problems = slices.DeleteFunc(m.Restore.Problems(m.Saved, m.Graph), func(p snapshot.Problem) bool {
		// A checkpoint stands in for the savepoint that is still to be taken, and has more in it.
		return s.Where == Savepoint && m.Saved.Kind == snapshot.Checkpoint && p.Cause == snapshot.Unmapped && !p.Saved.HasOwnState()
	})
	return m
}

// With lists the problems that have one of the causes. A nil Mapping has none.
func (m *Mapping) With(causes ...snapshot.Cause) []snapshot.Problem {
	if m == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.Problems), func(p snapshot.Problem) bool { return !slices.Contains(causes, p.Cause) })
}
