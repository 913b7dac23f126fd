package upgrade

import (
	"math/bits"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// MaxParallelism is the max parallelism of some state. Each operator has its own, and a restore
// fails if pipeline.max-parallelism differs from any of them, or a parallelism is above it.
//
// They come to differ when a job restores state without that key. Say that the state has 720 and the
// parallelism is 4: keyed operators keep 720, but checkpoints record a source with Flink's default, 128.
type MaxParallelism struct {
	// N is the lowest of them, not counting such a source. It is zero if the Source is Unknown.
	N      int64
	Source Source
	// Uniform reports whether every operator that the configuration governs has N.
	Uniform truth.Value
	// FromCode says that the job's code sets it, and so overrides any configuration.
	FromCode bool
	// Restored says that the state came from a restore path.
	Restored bool
	// OfSources is what such a source has, if that is below N.
	OfSources int64
	// SourceFollows says that a source was seen to run at the job's parallelism, and so will be scaled with it.
	SourceFollows bool

	// parts are the measured vertices or operators, and ranAt is the job's parallelism then.
	parts []part
	ranAt int64
}

type part struct {
	id               string
	parallelism, max int64
}

// Known reports whether there is a figure.
func (m MaxParallelism) Known() bool { return m.Source != Unknown }

// Accepts reports whether the state can be restored with pipeline.max-parallelism set to n.
func (m MaxParallelism) Accepts(n int64) truth.Value {
	if m.FromCode {
		return truth.Yes
	}
	return min(truth.Of(n == m.N), m.Uniform)
}

// Exceeded finds a parallelism in w that is above the limit of an operator that it applies to.
func (m MaxParallelism) Exceeded(w *workload.Workload) (p workload.Parallelism, limit int64, found bool) {
	if m.parts == nil {
		p = w.WidestParallelism()
		return p, m.N, m.Known() && p.N > m.N
	}
	overrides, _ := value.Map(w.Config.Get(config.VertexOverrides).Text)
	for _, part := range m.parts {
		asked := w.Parallelism()
		if n, err := value.Int(strings.TrimSpace(overrides[part.id])); err == nil {
			asked = workload.Parallelism{N: n, Known: true, Source: workload.ByOverrides}
		} else if part.parallelism != m.ranAt { // it has a parallelism of its own
			continue
		}
		if asked.N > part.max && (!found || part.max < limit) {
			p, limit, found = asked, part.max, true
		}
	}
	return p, limit, found
}

// MaxParallelism takes the first of these that there is: the state's _metadata, the running job,
// the key that the job ran with, the record in its annotations, and Flink's default.
func (s State) MaxParallelism() MaxParallelism {
	if meta, _ := s.Snapshot(); meta != nil && len(meta.Operators) > 0 {
		return s.inSnapshot(meta)
	}
	if s.writer == nil {
		if n := s.pinned(); n > 0 {
			return MaxParallelism{N: n, Source: Declared, Uniform: truth.Yes}
		}
		return MaxParallelism{Restored: s.Where == Path}
	}
	if !s.starting {
		if job := s.job(); job != nil {
			return s.inJob(job)
		}
	}
	return s.unmeasured()
}

func (s State) inSnapshot(meta *snapshot.Snapshot) MaxParallelism {
	parts := make([]part, len(meta.Operators))
	for i, operator := range meta.Operators {
		parts[i] = part{operator.ID.String(), int64(operator.Parallelism), int64(operator.MaxParallelism)}
	}
	m := s.measured(parts)
	// A chain without state takes a new max parallelism, so it limits no rescale.
	for i, operator := range meta.Operators {
		if !operator.HasAnyState && operator.Subtasks == 0 {
			parts[i].max = workload.HighestMaxParallelism
		}
	}
	return m
}

func (s State) inJob(job *running.Job) MaxParallelism {
	parts := make([]part, len(job.Vertices))
	for i, vertex := range job.Vertices {
		parts[i] = part{vertex.ID, int64(vertex.Parallelism), int64(vertex.MaxParallelism)}
	}
	m := s.measured(parts)
	declared, pinned := s.writer.ExplicitMaxParallelism()
	if job.MaxParallelism > 0 && int64(job.MaxParallelism) != declared && !s.writer.Config.Get(config.MaxParallelism).IsUnknown() {
		m.FromCode = true
	}
	if pinned || m.FromCode || job.Checkpoints.Restored == nil {
		return m
	}
	// The first vertex is always a source, and any other may be one.
	first := int64(job.Vertices[0].Parallelism)
	m.SourceFollows = first == m.ranAt && first > 1
	if adapts(s.writer) {
		// The default comes from the parallelism that the job was started with, which its vertices need not show.
		first, m.Uniform = max(first, s.writer.WidestParallelism().N), min(m.Uniform, truth.Maybe)
	}
	m.ranWithoutKey(m.ranAt, truth.Maybe)
	m.ranWithoutKey(first, truth.No)
	return m
}

// adapts reports whether a job may run with another parallelism than it was started with.
func adapts(w *workload.Workload) bool {
	scheduler := w.Config.Get(config.Scheduler)
	return scheduler.Is("adaptive") || scheduler.IsUnknown() || w.Reactive()
}

// measured sums up the parts. One that differs from the key that the job ran with has its figure from the code.
func (s State) measured(parts []part) MaxParallelism {
	m := MaxParallelism{Source: Measured, Uniform: truth.Yes, parts: parts}
	declared := s.pinned()
	var ranAt int64
	if s.writer != nil {
		ranAt = s.writer.Parallelism().N
	}
	if s.Assumed() && s.writer.Resource.Filled(string(config.MaxParallelism)) {
		declared = 0 // the old file is only taken to have been given that value
	}
	var highest int64
	var governed, anyAtJobs bool
	for i, part := range parts {
		if part.max == 1 && declared != 1 { // it can never run in parallel, as windowAll cannot
			parts[i].parallelism = 0
			continue
		}
		if m.N == 0 || part.max < m.N {
			m.N = part.max
		}
		highest, m.ranAt = max(highest, part.max), max(m.ranAt, part.parallelism)
		governed, anyAtJobs = governed || part.max == declared, anyAtJobs || part.parallelism == ranAt
	}
	if anyAtJobs {
		m.ranAt = ranAt
	}
	switch {
	case m.N == 0:
		m.N, m.FromCode = 1, true
	case governed:
		m.N = declared
	case declared > 0:
		m.FromCode = true
	default:
		m.Uniform = truth.Of(highest == m.N)
	}
	return m
}

// ranWithoutKey allows for the sources of a job that restored its state without pipeline.max-parallelism.
func (m *MaxParallelism) ranWithoutKey(parallelism int64, uniform truth.Value) {
	ofSources := workload.DefaultMaxParallelism(parallelism)
	if ofSources != m.N {
		m.Uniform = min(m.Uniform, uniform)
	}
	if ofSources < m.N {
		m.OfSources = ofSources
	}
}

func (s State) unmeasured() MaxParallelism {
	w, record := s.writer, s.record()
	if record.FromCode {
		return MaxParallelism{N: record.MaxParallelism, Source: Measured, Uniform: truth.Yes, FromCode: true}
	}
	if n := s.pinned(); n > 0 {
		return MaxParallelism{N: n, Source: Declared, Uniform: truth.Yes}
	}
	p := w.WidestParallelism().N
	if p < 1 || !w.Config.Get(config.MaxParallelism).IsUnset() {
		return MaxParallelism{}
	}
	fresh := s.startedEmpty()
	m := MaxParallelism{N: record.MaxParallelism, Source: sourceOf(record), Uniform: truth.Of(!record.Mixed)}
	m.Restored = !fresh && (record.Restored || (w.HasRestorePath() && (m.N == 0 || record.Source == fromUser)))
	switch {
	case m.N > 0 && (fresh || record.Source == ofCluster || (record.Stopped && s.Stopped)):
	case m.N > 0 && record.Source == fromUser && !m.Restored:
		m.ranWithoutKey(p, truth.Maybe) // unless the code sets it
	case m.N > 0:
		m.ranWithoutKey(p, truth.No)
	case m.Restored:
		return MaxParallelism{Restored: true}
	case fresh || !w.Spec.TaskManager.Replicas.Set || w.History().Assumed:
		m.N, m.Source = workload.DefaultMaxParallelism(p), Estimated
	default:
		// kubectl scale cannot leave a record, so the job may have been born smaller than it is now.
		m.N, m.Source = max(int64(1)<<bits.Len64(uint64(p-1)), workload.LowestDefaultMaxParallelism), Estimated
		m.ranWithoutKey(p, truth.Maybe)
	}
	return m
}

// startedEmpty reports whether the state was born in the deployment that wrote it.
func (s State) startedEmpty() bool {
	h := s.writer.History()
	if h.Assumed || s.Stopped || s.writer.RestorePath(false) != "" {
		return false
	}
	recorded := h.Reconciled()
	if s.starting || bool(h.Reconciliation.RollsBack) {
		recorded = h.Reconciliation.LastStableSpec.Decode()
	}
	if recorded.Spec == nil || recorded.Spec.Job == nil {
		return false
	}
	job := recorded.Spec.Job
	return !job.UpgradeMode.Stateful() && (!recorded.Metadata.FirstDeployment || !job.HasInitialSavepoint())
}
