package upgrade

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Where is the place that a job finds its state in.
type Where int

// The places.
const (
	// Undetermined is for a resource that is no job, or whose upgrade mode cannot be read.
	Undetermined Where = iota
	None
	// HAMetadata is the latest checkpoint, found through high availability.
	HAMetadata
	// Checkpoint and Savepoint are snapshots whose path the operator notes when the job stops.
	Checkpoint
	Savepoint
	// Path is a snapshot that the spec names.
	Path
	// Unreachable is state that the operator can no longer find, so that it carries out no upgrade.
	Unreachable
)

// String is a stable name for programs to read.
func (w Where) String() string {
	return [...]string{"unknown", "none", "ha-metadata", "checkpoint", "savepoint", "path", "unreachable"}[w]
}

// Stop is how the operator stops a job that is still running.
type Stop int

// The ways to stop.
const (
	// NoStop is for a job that is not running, or not upgraded from its own state.
	NoStop Stop = iota
	TakeSavepoint
	Cancel
	DeleteCluster
)

// State is the state that a job starts from. It is the same kind of value for a new job, an upgrade and a redeploy.
//
// Its methods give the facts about that state, each from the best source there is. They may ask
// the running job or read a snapshot, so call them only when a verdict hangs on the answer.
type State struct {
	Where Where
	// Path is the snapshot's, if that has been taken and is known. An Unreachable state has the last one on record.
	Path string
	// Exists says whether there is any state.
	Exists truth.Value
	Stop   Stop
	// Stopped is true for a job that the operator has suspended.
	Stopped bool
	// Waits is true if the operator puts the upgrade off until the job runs again.
	Waits bool

	change Change
	// stored is the job with its status, or nil if it is new.
	stored *workload.Workload
	// writer is the job as it was when it wrote the state, or nil for state from elsewhere.
	writer *workload.Workload
	// doubtful is true if the writer may never have run, and starting if the job has yet to run with a later spec.
	doubtful, starting bool
}

// String names the state in a message.
func (s State) String() string {
	switch {
	case s.Where == Path && s.Path == "":
		return "the given snapshot"
	case s.Where == Path:
		return "the snapshot " + redact.Quote(s.Path)
	case s.Where == Savepoint && s.Stop == NoStop:
		return "the savepoint that it stopped with"
	}
	return [...]string{
		Undetermined: "state that cannot be told", None: "empty state", HAMetadata: "the latest checkpoint in its HA metadata",
		Checkpoint: "its last retained checkpoint", Savepoint: "a savepoint taken as the job stops", Unreachable: "state that the operator cannot find",
	}[s.Where]
}

// NeedsCheckpoint reports whether a running job is stopped without a savepoint, and so goes back to its last checkpoint.
func (s State) NeedsCheckpoint() bool { return s.Stop == Cancel || s.Stop == DeleteCluster }

// Own reports whether the job wrote the state itself.
func (s State) Own() bool { return s.writer != nil }

// Writer is the job with the configuration under which it wrote the state. It is nil unless the state is its Own.
func (s State) Writer() *workload.Workload { return s.writer }

// Assumed reports whether only files say that the writer ever ran.
func (s State) Assumed() bool {
	return s.writer != nil && s.writer.History().Assumed && s.writer.Resource.FromFile()
}

// Restores reports whether the new spec has to read this state. It is Maybe
// for a change that restarts nothing, as the spec may change again before it has to.
func (s State) Restores() truth.Value {
	if s.Where == Undetermined || s.Where == None {
		return truth.No
	}
	c := s.change
	if s.doubtful || (!c.OfCluster() && c.Effect() == Nothing && !s.starting) {
		return min(s.Exists, truth.Maybe)
	}
	return s.Exists
}

// State is the state that the job gets when it next starts. A change with no Effect puts that off.
func (c Change) State() State {
	o := c.outcome()
	if o.state == nil {
		o.state = new(c.state())
		o.state.change = c
	}
	return *o.state
}

func (c Change) state() State {
	switch mode := c.New.UpgradeMode(); {
	case !c.New.Is(workload.Jobs):
		return State{}
	case c.deployed() == nil || !c.Old.Is(workload.Jobs):
		return c.firstDeployed()
	case c.Redeploys():
		return c.redeployed()
	case mode == api.ModeStateless: // each child of a blue/green deployment is a new resource
		return fromPath(c.New.RestorePath(c.New.Resource.Kind == api.KindBlueGreen && !c.patchesChild()))
	case !mode.Stateful():
		return State{}
	case c.StrandedChild() != nil:
		return c.redeployed()
	}
	held := Held(c.stored())
	if held.Stopped || !held.live() {
		return held
	}
	return c.stopping(held)
}

// stored is the old job. If its session cluster has not run well since it last changed, the job has not seen that change.
func (c Change) stored() *workload.Workload {
	if host := c.Old.Host(); c.OfCluster() && host != nil && host.LastStable() != nil {
		return host.LastStable().Hosting(c.Old.Resource)
	}
	return c.Old
}

// firstDeployed lets a source of snapshots supply the state of a job that is judged without its old version.
func (c Change) firstDeployed() State {
	s := fromPath(c.New.RestorePath(true))
	if s.Where == None && c.New.Stateful() {
		if _, outcome := askSnapshot.Ask(c.New.Evidence, SnapshotKey{Job: c.New}); outcome == lookup.Found {
			s = State{Where: Path, Exists: truth.Yes}
		}
	}
	s.starting = true
	return s
}

func fromPath(path string) State {
	if path == "" {
		return State{Where: None}
	}
	return State{Where: Path, Path: path, Exists: truth.Yes}
}

// redeployed keeps what is known of the state if the path is one of the job's own snapshots.
func (c Change) redeployed() State {
	s, held := fromPath(c.New.RestorePath(true)), Held(c.Old)
	if s.Where == Path && held.Own() && !held.doubtful && (SameSnapshot(s.Path, held.Path) || takenBy(c.Old.History().Job.ID, s.Path)) {
		s.stored, s.writer, s.starting = held.stored, held.writer, held.starting
	}
	return s
}

// SameSnapshot reports whether two paths name one snapshot, whatever their scheme, and with or without /_metadata.
func SameSnapshot(a, b string) bool {
	x, y := workload.ParseLocation(a), workload.ParseLocation(b)
	return x.Path != "" && x.Authority == y.Authority && strings.TrimSuffix(x.Path, "/_metadata") == strings.TrimSuffix(y.Path, "/_metadata")
}

// DeletesOwnPath reports whether a redeploy names a checkpoint of the very job that it cancels,
// and that job keeps no checkpoint when it is cancelled.
func (s State) DeletesOwnPath() bool {
	if s.Where != Path || !s.Own() || !isCheckpoint(s.Path) {
		return false
	}
	held, status := Held(s.stored), s.stored.History().Job
	return !held.Stopped && held.live() && !status.Reconciling() && takenBy(status.ID, s.Path) &&
		held.Checkpoints().Retention != running.RetainOnCancellation
}

// live reports whether the state is still in the hands of a job, so that the way it is stopped decides.
func (s State) live() bool { return s.Path == "" && (s.Where == HAMetadata || s.Where == Checkpoint) }

// stopping follows the operator's choice of how to stop a job that is still deployed.
func (c Change) stopping(s State) State {
	status, deployed := s.stored.History().Job, s.stored.Running()
	isSessionJob, savepointMode := c.New.Is(workload.SessionJob), c.New.UpgradeMode() == api.ModeSavepoint
	newVersion := !isSessionJob && deployed.Version != c.New.Version
	hasSavepointDir := !c.New.Config.AsOperatorReads(config.SavepointDir).IsBlank() || !deployed.Config.AsOperatorReads(config.SavepointDir).IsBlank()
	switch {
	case c.OfCluster() && deployed.Config.Get(config.StateBackend).IsUnset() && s.Where == HAMetadata:
		// The restarted cluster recovers the job as it was submitted, but gives its own backend to one that had none.
		s.Stop = DeleteCluster
	case c.New.Resource.Kind == api.KindBlueGreen && !c.patchesChild(),
		savepointMode && (c.OfCluster() || (!newVersion && c.New.Config.Bool(config.LastStateFallback) == truth.No)):
		s.Where, s.Stop, s.Waits = Savepoint, TakeSavepoint, !status.Running()
	case status.Running() && (savepointMode || (newVersion && hasSavepointDir)):
		s.Where, s.Stop = Savepoint, TakeSavepoint
	case newVersion || isSessionJob || deployed.HA().On() != truth.Yes:
		s.Where, s.Stop, s.Waits = Checkpoint, Cancel, status.Reconciling()
	case c.OperatorSetting(config.LastStateCancel).Is("true") && !status.Reconciling():
		s.Where, s.Stop = Checkpoint, Cancel
	default:
		s.Where, s.Stop = HAMetadata, DeleteCluster
	}
	return s
}

// StrandedChild is the green child of a blue/green deployment that has given up on it and gone back to
// INITIALIZING_BLUE. The next change then creates blue like a new job, and deletes green with its state.
func (c Change) StrandedChild() *api.Resource {
	if c.Old == nil || c.Old.Resource.Status.BlueGreenState != "INITIALIZING_BLUE" {
		return nil
	}
	if h := c.Old.History(); !h.Assumed && h.EverStable == truth.Yes && !c.patchesChild() {
		return h.Holder
	}
	return nil
}

// LeftoverChild is the child that an aborted transition left behind. The next transition resumes
// it from the state that it had, and ignores the savepoint that it has just taken.
func (c Change) LeftoverChild() *api.Resource {
	if c.Old == nil || !strings.HasPrefix(c.Old.Resource.Status.BlueGreenState, "ACTIVE_") {
		return nil
	}
	if other := c.Old.History().OtherChild; other != nil && other.Deployed() && !other.Terminating() && c.Transitions() && !c.Redeploys() {
		return other
	}
	return nil
}
