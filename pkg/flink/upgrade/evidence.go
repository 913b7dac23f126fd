package upgrade

import (
	"context"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Source says how a fact is known.
type Source int

// From worst to best.
const (
	Unknown Source = iota
	// Estimated is what Flink does by default. The job's code may have done otherwise.
	Estimated
	// Declared is what a spec or an annotation says.
	Declared
	// Measured is what the running job or a snapshot's _metadata says.
	Measured
)

func (s Source) String() string {
	return [...]string{"unknown", "estimated", "declared", "measured"}[s]
}

// RunningKey says how to ask a stored job. It is false if the status shows no job that could answer.
func RunningKey(w *workload.Workload) (running.Key, bool) {
	h := w.History()
	if !w.Is(workload.Jobs) || h.Job.ID == "" || h.Job.Ended() || h.Job.Reconciling() || Held(w).Stopped {
		return running.Key{}, false
	}
	key := running.Key{Namespace: w.Resource.Metadata.Namespace, Deployment: h.Holder.Metadata.Name, JobID: h.Job.ID}
	host := w.Running()
	if w.Is(workload.SessionJob) {
		key.Deployment, host = w.Spec.DeploymentName, w.Host()
	}
	key.TLS = host != nil && host.Config.Bool(config.RESTTLS) == truth.Yes
	return key, true
}

// Running asks a stored job about itself.
func Running(w *workload.Workload) (*running.Job, lookup.Outcome) {
	if !w.Evidence.Has(lookup.Jobs) {
		return nil, lookup.Unknown
	}
	key, ok := RunningKey(w)
	if !ok {
		return nil, lookup.Unknown
	}
	return running.Question.Ask(w.Evidence, key)
}

// job is the running job that the state comes from, or nil.
func (s State) job() *running.Job {
	if s.writer == nil || s.Path != "" || s.Where == Unreachable {
		return nil
	}
	if job, _ := Running(s.stored); job != nil && job.Checkpoints != nil && len(job.Vertices) > 0 {
		return job
	}
	return nil
}

// hasTakenOver reports whether the state is the job's by now, and no longer what it was started with.
func hasTakenOver(job *running.Job) bool {
	return job.Healthy() || job.Checkpoints.Last != nil || job.Checkpoints.Restored == nil
}

// SnapshotKey says which _metadata is wanted.
type SnapshotKey struct {
	// Job is the new spec. It has the job's name, and the settings of its storage.
	Job *workload.Workload
	// Path is the snapshot that the job will start from, if that has been taken.
	Path string
	// Under is set otherwise. The newest checkpoint in this directory stands for the state that the job will
	// hand over. It is <checkpoint dir>/<job id>, or only the checkpoint dir if the id is not known.
	// Both are empty for a new job without a restore path, which a source may still know a snapshot for.
	Under string
}

// Snapshots reads the _metadata of checkpoints and savepoints.
type Snapshots interface {
	Snapshot(ctx context.Context, key SnapshotKey) (*snapshot.Snapshot, error)
}

// SnapshotSource is where a request has its Snapshots.
const SnapshotSource = lookup.Source[Snapshots](lookup.Snapshots)

var askSnapshot = lookup.Define(SnapshotSource, Snapshots.Snapshot, func(key SnapshotKey) string {
	if key.Path != "" {
		return "the snapshot " + redact.Quote(key.Path)
	}
	return "the latest checkpoint of " + key.Job.Resource.Ref().String()
})

// SnapshotKey is false if the job starts from no snapshot.
func (s State) SnapshotKey() (SnapshotKey, bool) {
	key := SnapshotKey{Job: s.change.New, Path: s.Path}
	if s.Path == "" && s.writer != nil {
		key.Under = s.CheckpointDir()
	}
	return key, s.Where == Path || s.Path != "" || s.writer != nil
}

// Snapshot reads the state's _metadata, or that of the latest checkpoint if the job is yet to be stopped.
func (s State) Snapshot() (*snapshot.Snapshot, lookup.Outcome) {
	if s.change.New == nil || !s.change.New.Evidence.Has(lookup.Snapshots) {
		return nil, lookup.Unknown
	}
	key, ok := s.SnapshotKey()
	if !ok {
		return nil, lookup.Unknown
	}
	return askSnapshot.Ask(key.Job.Evidence, key)
}

// flat reports whether the job writes its checkpoints straight into its checkpoint dir, with no folder for its id.
func (s State) flat() bool { return s.writer.FlatCheckpoints() }

// CheckpointDir is the directory that has the job's own chk-N directories. Without a job id to go by, it is
// the one above. It is empty if the job has none, or none that is known.
func (s State) CheckpointDir() string {
	if s.writer == nil || !s.writer.Config.Get(config.CheckpointDir).IsGiven() {
		return ""
	}
	dir := strings.TrimRight(strings.TrimSpace(s.writer.Config.Get(config.CheckpointDir).Text), "/")
	h := s.writer.History()
	// Only an upgrade through HA metadata keeps the job id.
	if deployed := h.Reconciled().Spec; h.Job.ID != "" && !s.flat() && (!s.starting || deployed.Job.UpgradeMode == api.ModeLastState) {
		dir += "/" + h.Job.ID
	}
	return dir
}
