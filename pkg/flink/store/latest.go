package store

import (
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Jobs are all the jobs in sight. A snapshot does not record whose it is, so that is told from what they show.
type Jobs struct {
	All []Job
	// Incomplete says that some could not be read.
	Incomplete bool
	// Alone says that only one job is in sight. All that is known of the others is whether one has Shared its checkpoint dir.
	Alone, Shared bool
}

// Job is a job with its past.
type Job struct {
	*workload.Workload
	// Earlier are its versions in the cluster, in the old files and in a backup. Some may have a status.
	Earlier []*workload.Workload
	// InFiles is true of a job that the user has asked about.
	InFiles bool
}

// Search asks for a job's newest state.
type Search struct {
	Job *workload.Workload
	// Before, unless it is zero, passes over what has been written since.
	Before time.Time
}

// Proof is how a snapshot is known to be a job's.
type Proof string

// The proofs. Each completes "known by".
const (
	ByJobID     Proof = "job id"
	ByStatus    Proof = "status"
	ByDirectory Proof = "directory"
	ByGraph     Proof = "job graph"
	// ByManifest is for the snapshot that the job's initialSavepointPath names.
	ByManifest Proof = "manifest"
)

// Latest is a job's newest state, or the reason why that cannot be told.
type Latest struct {
	// Snapshot is the newest that is the job's and is whole. If it is nil, Doubt says why.
	Snapshot *Snapshot
	Proof    Proof
	// Unchecked says why not all of the Snapshot's files could be looked for.
	Unchecked error
	// Newest is the newest that is the job's, whole or not, and whenever it was written. It may be nil.
	Newest *Snapshot
	// Broken says, a sentence each, which newer ones were passed over as they are not whole.
	Broken []string
	// Larger is older, larger state beside which the Snapshot looks like a fresh start.
	Larger *Snapshot

	Doubt string
	// Candidates are the newest few that may be the job's, one for each job id.
	Candidates []*Snapshot
	// Faint says that they lie only in a directory that the operator gives every job, and that nothing hints at a rebuilt cluster.
	Faint bool
}

var askLatest = lookup.Define(Source, Stores.Latest, func(Search) string { return "for the job's latest state" })

// LatestOf looks for a job's newest state.
func LatestOf(w *workload.Workload, before time.Time) (*Latest, lookup.Outcome) {
	return askLatest.Ask(w.Evidence, Search{Job: w, Before: before})
}
