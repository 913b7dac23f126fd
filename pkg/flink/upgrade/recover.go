package upgrade

import (
	"context"
	"fmt"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Locator finds a job's latest snapshot in storage.
type Locator interface {
	// LatestPath cannot tell unless the snapshot is surely the job's.
	LatestPath(ctx context.Context, job *workload.Workload) (string, error)
}

var askLatestPath = lookup.Define(lookup.Source[Locator](lookup.Stores), Locator.LatestPath, func(*workload.Workload) string { return "the job's latest snapshot" })

// LastPath is the path of the job's latest state, or "" if neither its status nor the storage shows it.
func (s State) LastPath() string {
	if s.stored != nil && (s.Path == "" || s.Where == Unreachable) {
		if path, outcome := askLatestPath.Ask(s.stored.Evidence, s.stored); outcome == lookup.Found {
			return path
		}
	}
	return s.Path
}

// LastSnapshot says where a user finds the job's latest state on disk.
func (s State) LastSnapshot() string {
	switch path, dir := s.LastPath(), s.CheckpointDir(); {
	case path != "":
		return redact.Quote(path)
	case dir == "":
		return "its last checkpoint"
	case s.flat():
		return "the newest chk-N in " + redact.Quote(dir)
	case s.writer.History().Job.ID != "" && strings.HasSuffix(dir, s.writer.History().Job.ID):
		return "the highest chk-N in " + redact.Quote(dir)
	default:
		return "the newest <job id>/chk-N in " + redact.Quote(dir)
	}
}

// Directories are those that the job reads its own state from when it starts.
func (s State) Directories() (dirs []string) {
	add := func(v config.Value) {
		if v.IsGiven() {
			dirs = append(dirs, v.Text)
		}
	}
	// A restarted session cluster recovers its jobs through HA, whatever their mode.
	recovered := s.change.OfCluster() && s.Stop != NoStop
	switch {
	case s.writer == nil:
	case s.Path != "":
		return []string{s.Path}
	case s.Where == Savepoint && !recovered:
		dir := s.change.New.Config.AsOperatorReads(config.SavepointDir)
		if dir.IsBlank() || s.change.Transitions() || s.Stopped {
			dir = s.writer.Config.AsOperatorReads(config.SavepointDir)
		}
		add(dir)
	default:
		if add(s.writer.Config.Get(config.CheckpointDir)); s.Where == HAMetadata || (recovered && s.writer.HA().On() == truth.Yes) {
			add(s.writer.Config.Get(config.HAStorageDir))
		}
	}
	return dirs
}

// WayOut is the change that brings back a job whose state is Unreachable.
func (s State) WayOut() string {
	last := s.LastPath()
	if last == "" && !s.Own() {
		return "it has no state yet, so restart it once with upgradeMode: stateless and a new restartNonce"
	}
	path, where := redact.Quote(last), ""
	if last == "" {
		path, where = `"<path>"`, ", where <path> is "+s.LastSnapshot()+"; flink-guard fix --restore --cluster finds it"
	}
	patch := fmt.Sprintf(`{"job":{"initialSavepointPath":%s,"savepointRedeployNonce":%d}}`, path, NextRedeployNonce(s.stored))
	if s.stored.Resource.Kind == api.KindBlueGreen {
		patch = `{"template":{"spec":` + patch + `}}`
	}
	return `undo the change that failed, and in the same update redeploy with the patch {"spec":` + patch + `}` + where
}

// NextRedeployNonce is a savepointRedeployNonce that a stored job has not had yet.
func NextRedeployNonce(w *workload.Workload) int64 {
	written, _ := w.Spec.Job.SavepointRedeployNonce.Int()
	deployed, _ := w.Running().Spec.Job.SavepointRedeployNonce.Int()
	return max(written, deployed, 0) + 1
}
