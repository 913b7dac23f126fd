package upgrade

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
)

// A misfit is a spec that cannot restore the job's state, and is admitted all the same, perhaps under mode: warn.
// The operator calls a spec stable as soon as it has suspended or redeployed the job with it. Say that the state has
// 6, and one change suspends the job and sets 128: the status then shows only 128, with which the job has never run.
// So the record keeps the 6, with the job id whose snapshots have it.
const ofJobID = "jobId"

// misfitRecord is that record, if the change calls for one.
func (c Change) misfitRecord() (record api.StateRecord, found bool) {
	if c.Old == nil || c.New.Reactive() || c.New.Batch() {
		return record, false
	}
	s := c.State()
	n, recorded := s.recordedMisfit()
	if !recorded && s.Own() {
		// A job that has run above its figure has another from its code.
		if m := s.unmeasured(); m.Source >= Declared && s.writer.WidestParallelism().N <= m.N {
			n = m.N
		}
	}
	wanted, set := c.New.ExplicitMaxParallelism()
	if n == 0 || s.writtenBy() == "" || ((!set || wanted == n) && c.New.WidestParallelism().N <= n) {
		return record, false
	}
	m := s.MaxParallelism()
	return api.StateRecord{MaxParallelism: n, Source: ofJobID, JobID: s.writtenBy()}, m.N == n && !m.FromCode && m.Uniform == truth.Yes
}

// recordedMisfit is the figure of such a record, if it is about this state.
func (s State) recordedMisfit() (n int64, found bool) {
	old := s.change.Old
	if old == nil {
		return 0, false
	}
	record, id := old.Resource.StateRecord(), s.writtenBy()
	sameID := id != "" && record.JobID != "" && (strings.HasPrefix(record.JobID, id) || strings.HasPrefix(id, record.JobID))
	// A job that runs has shown that its spec fits after all.
	if record.Source != ofJobID || !sameID || (s.Path == "" && old.History().Job.State == "RUNNING") {
		return 0, false
	}
	return record.MaxParallelism, record.MaxParallelism > 0
}

// writtenBy is the job id, or its first digits, that the state was written under. It is empty if that is not known.
func (s State) writtenBy() string {
	if s.Path == "" && s.stored != nil {
		return s.stored.History().Job.ID
	}
	return JobIDIn(s.Path)
}

// pinned is the pipeline.max-parallelism that the state was written under, or zero if there was none or it is not known.
func (s State) pinned() int64 {
	n, recorded := s.recordedMisfit()
	if !recorded && s.writer != nil {
		n, _ = s.writer.ExplicitMaxParallelism()
	}
	return n
}
