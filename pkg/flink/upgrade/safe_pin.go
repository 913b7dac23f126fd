package upgrade

import (
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// SafeMaxParallelism is the value that pipeline.max-parallelism can be set to on a stored job without breaking
// the restore of its state. If the running job or its _metadata does not prove one, it gives the reason instead.
func SafeMaxParallelism(w *workload.Workload) (n int64, whyNot string) {
	s := Held(w)
	if !s.Own() {
		return 0, "it has no state of its own yet"
	}
	m := s.MaxParallelism()
	switch meta, _ := s.Snapshot(); {
	case m.Source != Measured:
		return 0, "the running job could not be asked"
	case m.Uniform == truth.No:
		return 0, "its operators differ in their max parallelism, so no value is safe"
	case meta != nil:
		return m.N, ""
	}
	if job := s.job(); job != nil && m.Uniform == truth.Yes {
		if n, proven := provenBy(job); proven {
			return n, ""
		}
	}
	return 0, "the running job does not prove any value safe; flink-guard preflight can tell from its checkpoint"
}

// provenBy is the max parallelism that a job shows all of its state to have. The caller must rule out a restored
// job without the setting under the adaptive scheduler, whose defaults follow from the parallelism first asked for.
//
// That every vertex shows one value is not enough. A job that was restored from state with
// 360 shows 360 everywhere, but its checkpoints record its source with Flink's default, 128.
func provenBy(job *running.Job) (n int64, proven bool) {
	if len(job.Vertices) == 0 || job.Checkpoints == nil {
		return 0, false
	}
	shown, atDefault := job.Vertices[0].MaxParallelism, true
	for _, v := range job.Vertices {
		if v.MaxParallelism != shown {
			return 0, false
		}
		atDefault = atDefault && workload.DefaultMaxParallelism(int64(v.Parallelism)) == int64(shown)
	}
	// The snapshot that it was restored from may hold other values, for chains without state.
	restored, last := job.Checkpoints.Restored, job.Checkpoints.Last
	if job.MaxParallelism == shown || restored == nil || (atDefault && last != nil && last.Age < restored.Age) {
		return int64(shown), true
	}
	return 0, false
}
