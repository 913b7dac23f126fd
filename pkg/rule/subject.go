package rule

import (
	"iter"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Operation is what is being done to a resource.
type Operation int

// The operations.
const (
	Create Operation = iota
	Update
	Delete
	// Audit judges a stored object as it stands: nothing is filled and no problem counts as old.
	Audit
)

// Limits bound what one resource may ask for. A zero field is no limit.
type Limits struct {
	MinCheckpointInterval time.Duration
	MaxCheckpointInterval time.Duration
	MaxTaskManagers       int64
	MaxCPU                float64
	MaxMemory             int64    // bytes
	StoragePrefixes       []string // may hold {namespace}
}

// None reports whether there is no limit at all.
func (l *Limits) None() bool {
	return l.MinCheckpointInterval == 0 && l.MaxCheckpointInterval == 0 && !l.BoundSize() && len(l.StoragePrefixes) == 0
}

// BoundSize reports whether the pods are limited, in number, CPU or memory.
func (l *Limits) BoundSize() bool { return l.MaxTaskManagers > 0 || l.MaxCPU > 0 || l.MaxMemory > 0 }

// Subject is what a rule looks at.
type Subject struct {
	*workload.Workload
	// Change leads to the Workload. Its Old is nil unless this is an update.
	Change    upgrade.Change
	Operation Operation
	// Sent is the object before it was given its defaults. It is nil if that cannot be told.
	Sent *api.Resource
	// Limits are the policy's, for this resource. Rules must not change them.
	Limits *Limits
	// Foreground is true for a Delete that removes what the resource owns before the resource itself.
	Foreground bool
	// Inherited is true for a session job that is judged because its cluster changes.
	Inherited bool
	// Rehearsal is nil unless the change is being judged by one.
	Rehearsal *rehearsal.Outcome
}

// StatefulJobs yields the stateful session jobs on a session cluster, each as the cluster's change affects it.
// It works each out anew, as thousands of them would not fit into memory at once.
func (s *Subject) StatefulJobs() iter.Seq2[*api.Resource, *Subject] {
	return func(yield func(*api.Resource, *Subject) bool) {
		for _, job := range s.SessionJobs() {
			if Hostable(job) && job.Spec.Job.UpgradeMode.Stateful() && !yield(job, s.Hosted(job)) {
				return
			}
		}
	}
}

// Hostable reports whether a session job is one that its cluster may have to run.
func Hostable(job *api.Resource) bool {
	return !job.Terminating() && !job.NeverRuns() && job.Spec.Job != nil
}

// Hosted is a session job as the change of its cluster, s, affects it.
func (s *Subject) Hosted(job *api.Resource) *Subject {
	change := upgrade.Plan(nil, s.Hosting(job))
	if s.Change.Old != nil {
		change.Old = s.Change.Old.Hosting(job)
	}
	hosted := s.With(change)
	hosted.Inherited = true
	return hosted
}

// With is s about another change.
func (s *Subject) With(change upgrade.Change) *Subject {
	other := *s
	other.Workload, other.Change = change.New, change
	return &other
}
