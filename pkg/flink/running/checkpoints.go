package running

import "time"

// Checkpoints is how a job really takes checkpoints, and how that has gone.
type Checkpoints struct {
	// Interval is zero if the job takes no periodic checkpoints.
	Interval, Timeout, MinPause time.Duration
	Retention                   Retention
	Backend                     Backend
	// InJobManager says that checkpoints are kept in the JobManager's memory, not in a file system.
	InJobManager bool
	// Last is the last completed checkpoint, Restored what the job was last restored from, and Failed the last that failed. Each may be nil.
	Last, Restored, Failed *Checkpoint
}

// Checkpoint is one checkpoint or savepoint.
type Checkpoint struct {
	// Age is the time since it was completed, was restored from, or failed.
	Age time.Duration
}

// Retention is what becomes of a job's checkpoints when it stops, in the words of Flink's option.
type Retention string

// The kinds of retention.
const (
	NotRetained          Retention = "NO_EXTERNALIZED_CHECKPOINTS"
	DeleteOnCancellation Retention = "DELETE_ON_CANCELLATION"
	RetainOnCancellation Retention = "RETAIN_ON_CANCELLATION"
)

// Backend is a state backend, as state.backend.type names it.
type Backend string

// The backends. Any that is not Flink's own reads as OtherBackend.
const (
	OtherBackend Backend = ""
	HashMap      Backend = "hashmap"
	RocksDB      Backend = "rocksdb"
	ForSt        Backend = "forst"
)

// A job has stopped checkpointing once it has missed this many in a row, and for at least this long.
const (
	stalledIntervals = 10
	stalledAtLeast   = 15 * time.Minute
)

// SinceCheckpoint is how long the job has gone without completing a checkpoint.
func (j *Job) SinceCheckpoint() time.Duration {
	if j.Checkpoints != nil && j.Checkpoints.Last != nil {
		return j.Checkpoints.Last.Age
	}
	return j.Age
}

// UnsavedWork is how much work a restore from the last checkpoint repeats. A restore has already gone back to that one.
func (j *Job) UnsavedWork() time.Duration {
	if j.Checkpoints != nil && j.Checkpoints.Restored != nil {
		return min(j.SinceCheckpoint(), j.Checkpoints.Restored.Age)
	}
	return j.SinceCheckpoint()
}

// Stalled reports whether the job should take periodic checkpoints and has completed none in ten intervals.
// It allows at least 15 minutes, and time for one checkpoint to run to its timeout. longest is an interval
// that the job may be using in place of the one that it shows, as it does while it reads a backlog.
func (j *Job) Stalled(longest time.Duration) bool {
	c := j.Checkpoints
	if c == nil || c.Interval == 0 {
		return false
	}
	period := max(c.Interval, c.MinPause, longest)
	overdue := func(since time.Duration) bool {
		return since > stalledAtLeast && since/stalledIntervals > period && since-period > c.Timeout
	}
	// A job that has just recovered has had no time yet, unless it was a failed checkpoint that restarted it.
	recovered := j.Healthy() && !overdue(j.UnsavedWork()) && (c.Failed == nil || overdue(c.Failed.Age))
	return overdue(j.SinceCheckpoint()) && !recovered
}
