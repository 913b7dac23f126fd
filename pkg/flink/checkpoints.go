package flink

import (
	"strings"
	"time"
)

// LastStateInterval is the checkpoint interval that the operator gives a last-state job without one.
const LastStateInterval = 5 * time.Minute

// CheckpointInterval is false when the configuration sets none, or none that can be read.
func (w *Workload) CheckpointInterval() (time.Duration, bool) {
	if w.UpgradeMode() == ModeLastState && w.Config.Get(CheckpointInterval).IsUnset() {
		return LastStateInterval, true
	}
	return w.Config.Duration(CheckpointInterval)
}

// CheckpointsInJobManager gives the setting that keeps checkpoints on the JobManager's heap, if one does.
func (w *Workload) CheckpointsInJobManager() (Value, bool) {
	if storage := w.Config.Get(CheckpointStorage); !storage.IsUnset() {
		return storage, storage.Is("jobmanager")
	}
	backend := w.Config.Get(StateBackend)
	return backend, backend.Is("jobmanager") && w.Backend() == BackendHeap
}

// HasRestorePath reports whether a job is told where to start from.
func (w *Workload) HasRestorePath() bool {
	return w.Spec.Job.HasInitialSavepoint() || !w.Config.AsOperatorReads(RestorePath).IsBlank()
}

// StateDirs are the checkpoint, savepoint and HA directories that are in use and known.
func (w *Workload) StateDirs() []Value {
	if w.stateDirs != nil {
		return w.stateDirs
	}
	w.stateDirs = make([]Value, 0, 3)
	for _, setting := range [...]Setting{CheckpointDir, SavepointDir, HAStorageDir} {
		if dir := w.Config.Get(setting); dir.IsGiven() && (setting != HAStorageDir || w.HA().On() == Yes) {
			w.stateDirs = append(w.stateDirs, dir)
		}
	}
	return w.stateDirs
}

// Location is a URI as Flink's Path splits it, which takes characters that a URL may not have.
type Location struct {
	// Scheme is lower case. Path has no trailing slash.
	Scheme, Authority, Path string
}

// ParseLocation never fails: any text is at least a relative path.
func ParseLocation(text string) Location {
	var l Location
	rest := strings.TrimSpace(text)
	if i := strings.IndexAny(rest, ":/"); i >= 0 && rest[i] == ':' {
		l.Scheme, rest = strings.ToLower(rest[:i]), rest[i+1:]
	}
	if after, ok := strings.CutPrefix(rest, "//"); ok {
		l.Authority, _, _ = strings.Cut(after, "/")
		rest = after[len(l.Authority):]
	}
	l.Path = strings.TrimRight(rest, "/")
	return l
}

// Local reports whether l is on a pod's own file system.
func (l Location) Local() bool { return l.Scheme == "file" || l.Scheme == "" }

// HoldsCheckpoints reports whether Flink takes l as a checkpoint or savepoint directory.
func (l Location) HoldsCheckpoints() bool { return l.Scheme != "" && l.Path != "" }

// within reports whether l is dir or lies below it.
func (l Location) within(dir string) bool {
	rest, ok := strings.CutPrefix(l.Path, strings.TrimRight(dir, "/"))
	return ok && (rest == "" || rest[0] == '/')
}
