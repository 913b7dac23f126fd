package policy

import (
	"iter"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

// Surroundings are the other objects that a verdict can depend on.
type Surroundings interface {
	flink.Environment
	NamespaceLabels(name string) (labels map[string]string, known bool)
	NamespaceTerminating(name string) bool
	SessionJobs(cluster flink.Ref) []*flink.Resource
	// SlotsNeeded is the sum over a session cluster's jobs, leaving out the one that is being judged.
	SlotsNeeded(cluster, except flink.Ref) int64
	// Claimants yields the resources whose Workload.Claims hold claim.
	Claimants(claim string) iter.Seq[*flink.Resource]
}

// Operation is what is being done to a resource.
type Operation int

// The operations.
const (
	Create Operation = iota
	Update
	Delete
	// Audit judges a stored object as it stands: nothing is filled and nothing forgiven.
	Audit
	// Submit is a Create as it was sent, before its defaults. Only OnSubmit rules judge it.
	Submit
)

// Request is one thing to judge.
type Request struct {
	Operation Operation
	// Object is nil for a Delete. Old is set for an Update and a Delete.
	Object, Old  *flink.Resource
	Surroundings Surroundings
	Now          time.Time
	// Merges is true for a manifest that is still to be applied, which keeps what the manifest leaves out.
	Merges bool
	// SkipNotes spares the work of findings that the caller would not show.
	SkipNotes bool
}

// Canary reports whether the request is about an object that was created as a
// canary, which the operator never deploys. A label put on later does not make one.
func (req Request) Canary() bool {
	switch req.Operation {
	case Update:
		return req.Object.Canary() && req.Old.Canary() && !req.Old.Deployed()
	case Delete:
		return req.Old.Canary() && !req.Old.Deployed()
	case Audit:
		return req.Object.Canary() && !req.Object.Deployed()
	default:
		return req.Object.Canary()
	}
}

// Subject is what a rule looks at.
type Subject struct {
	*flink.Workload
	// Change leads to the Workload. Its Old is nil unless this is an update.
	Change       flink.Change
	Operation    Operation
	Settings     *Settings
	Surroundings Surroundings
	// Inherited is true for a session job that is judged because its cluster changes.
	Inherited bool

	hosted    []*Subject
	variables *variables
}

// StatefulJobs are the stateful session jobs on a session cluster, each as the cluster's change affects it.
func (s *Subject) StatefulJobs() []*Subject {
	if s.hosted != nil {
		return s.hosted
	}
	s.hosted = []*Subject{}
	for _, job := range s.Surroundings.SessionJobs(s.Resource.Ref()) {
		if job.Terminating() || job.Spec.Job == nil || !job.Spec.Job.UpgradeMode.Stateful() {
			continue
		}
		hosted := *s
		hosted.Workload, hosted.Inherited, hosted.hosted = s.Hosting(job), true, nil
		hosted.Change = flink.Plan(nil, hosted.Workload)
		if s.Change.Old != nil {
			hosted.Change.Old = s.Change.Old.Hosting(job)
		}
		s.hosted = append(s.hosted, &hosted)
	}
	return s.hosted
}

// with is s about another change.
func (s *Subject) with(change flink.Change) *Subject {
	return &Subject{Workload: change.New, Change: change, Operation: s.Operation, Settings: s.Settings, Surroundings: s.Surroundings}
}
