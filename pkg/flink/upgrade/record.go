package upgrade

import (
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// fromUser is the source of a figure that stands in the annotation state-max-parallelism and that we did not put there.
const fromUser = "user"

func sourceOf(record api.StateRecord) Source {
	switch {
	case record.MaxParallelism == 0:
		return Unknown
	case record.Source == Measured.String():
		return Measured
	case record.Source == Declared.String() || record.Source == ofCluster:
		return Declared
	}
	return Estimated
}

// figureOn is the figure in r's annotation state-max-parallelism.
func figureOn(r *api.Resource) int64 {
	if n, ok := workload.ParseMaxParallelism(r.Annotations().StateMaxParallelism); ok {
		return n
	}
	return 0
}

// given is a figure that the user has put on r, as opposed to one that record accounts for.
func given(r *api.Resource, record api.StateRecord) (n int64, ok bool) {
	n = figureOn(r)
	return n, n > 0 && n != record.MaxParallelism && n != record.Outdated
}

// givenNow is a figure that the user puts on the resource in this change.
func (c Change) givenNow() (int64, bool) {
	sent := c.New.Resource.StateRecord()
	if sent.Source == fromUser { // the defaults have already taken note of it
		sent.MaxParallelism = 0
	}
	n, ok := given(c.New.Resource, sent)
	if ok && c.Old != nil {
		_, ok = given(c.New.Resource, c.Old.Resource.StateRecord())
		ok = ok && n != figureOn(c.Old.Resource)
	}
	return n, ok
}

// record is what the annotations say of the job's own state. One that is about earlier state counts for nothing.
func (s State) record() api.StateRecord {
	stored := s.stored.Resource
	record := stored.StateRecord()
	outdated := s.outdates(record)
	n, byUser := s.change.givenNow()
	if !byUser {
		n, byUser = given(stored, record)
	}
	switch {
	case byUser && n >= s.writer.WidestParallelism().N:
		return api.StateRecord{MaxParallelism: n, Source: fromUser, Restored: record.Restored && !outdated}
	case outdated || record.Source == ofJobID:
		return api.StateRecord{}
	case record.MaxParallelism == 0 && !record.Restored && s.writer.Cluster != nil:
		return s.inheritedRecord()
	}
	return record
}

// outdates reports whether the job has got other state since the record was made.
func (s State) outdates(record api.StateRecord) bool {
	if record.MaxParallelism == 0 && !record.Restored {
		return false
	}
	nonce := s.writer.Spec.Job.SavepointRedeployNonce
	return (nonce.Set && nonce.Text != record.RedeployNonce) || (s.startedEmpty() && s.writer.History().Job.ID != record.JobID)
}
