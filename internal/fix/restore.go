package fix

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/flink-guard/flink-guard/internal/dryrun"
	"github.com/flink-guard/flink-guard/internal/evidence/reach"
	"github.com/flink-guard/flink-guard/internal/manifest"
	"github.com/flink-guard/flink-guard/internal/parallel"
	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

// jobsAtOnce is how many jobs' state is looked for side by side.
const jobsAtOnce = 8

// RestoreOptions say where to look for state.
type RestoreOptions struct {
	Options
	// Before, unless it is zero, passes over what has been written since.
	Before time.Time
	// Sources adds the storage and, if it may be run, the jobs' code.
	Sources func(*guard.Sources)
	// Progress is told of each job that is done, perhaps by several goroutines at once.
	Progress func(done, of int)
}

// Outcome is what became of a stateful job.
type Outcome string

// The outcomes.
const (
	Restored Outcome = "restored"
	// LeftAlone is for a job that has its state.
	LeftAlone Outcome = "left alone"
	NoAnswer  Outcome = "no answer"
)

// Restoration is the answer for one stateful job.
type Restoration struct {
	dryrun.Item
	Outcome Outcome
	// Reason says why a job is not Restored. Unanswered says that it is a store's failure to answer.
	Reason     string
	Unanswered bool
	Candidates []*store.Snapshot
	// Notes are what the user must know before applying the change, a sentence each.
	Notes []string

	// Edits is false if the manifest has all of the following already.
	Edits    bool
	Snapshot *store.Snapshot
	Proof    store.Proof
	// Nonce is zero for a job that is created anew. MaxParallelism is zero if the key must be left out.
	Nonce, MaxParallelism int64
	// Acknowledge is the annotation that admits a start from older state than the newest, if one is needed.
	Acknowledge string
}

// Restore finds each stateful job's state, and works out the changes that start the job from it.
func Restore(r *dryrun.Run, options RestoreOptions) (*Choice, []*Restoration) {
	steps := slices.DeleteFunc(slices.Clone(r.Steps), func(s *dryrun.Step) bool {
		w := r.Resolve(s.Resource)
		_, isChild := s.Resource.BlueGreenParent()
		return !w.Stateful() || w.Batch() || isChild || s.Resource.Canary()
	})
	namesakes := r.Namesakes()
	var done atomic.Int64
	restorers := parallel.MapWith(jobsAtOnce, steps, func(s *dryrun.Step) *restorer {
		defer func() { options.Progress(int(done.Add(1)), len(steps)) }()
		j := &restorer{
			Restoration: Restoration{Item: s.Item, Outcome: Restored}, run: r, step: s, options: options,
			changes: &resource{ref: s.Resource.Ref(), harmless: map[string]bool{}},
		}
		err := misplaced(s, options.Options, namesakes)
		if err == nil {
			err = j.restore()
		}
		if err != nil {
			j.Outcome, j.Reason, j.Unanswered = NoAnswer, err.Error(), reach.IsUnanswered(err)
			j.changes.Changes = manifest.Changes{}
		}
		j.Edits = len(j.changes.Add)+len(j.changes.Rename.Keys) > 0
		return j
	})
	c := &Choice{options: options.Options, resources: map[*manifest.Document]*resource{}}
	answers := make([]*Restoration, len(steps))
	for i, j := range restorers {
		c.resources[j.Document], answers[i] = j.changes, &j.Restoration
	}
	return c, answers
}

type restorer struct {
	Restoration
	run     *dryrun.Run
	step    *dryrun.Step
	options RestoreOptions
	changes *resource
}

func (j *restorer) note(format string, args ...any) {
	j.Notes = append(j.Notes, fmt.Sprintf(format, args...))
}

func (j *restorer) restore() error {
	change := j.run.ChangeWith(j.step, j.step.Resource, j.options.Sources)
	if has := hasItsState(change.Old); has != "" && j.options.Before.IsZero() {
		j.Outcome, j.Reason = LeftAlone, has+"; to take it back to older state, pass --before"
		if latest, _ := store.LatestOf(change.New, time.Time{}); latest != nil {
			j.noteFreshStart(latest)
		}
		return nil
	}
	latest, err := j.find(change.New)
	if err != nil {
		return err
	}
	j.Snapshot, j.Proof = latest.Snapshot, latest.Proof
	if j.options.Before.IsZero() {
		j.noteFreshStart(latest)
	}
	if latest.Unchecked != nil {
		j.note("could not check that the snapshot has all its files: %v", latest.Unchecked)
	}
	if latest.Newest != j.Snapshot {
		j.note("this rewinds it by %s, as its newest snapshot is %s", store.Between(j.Snapshot, latest.Newest), latest.Newest)
	}
	return j.edit(change)
}

// hasItsState says why a job in the cluster needs no restore, if it does not.
func hasItsState(stored *workload.Workload) string {
	if stored == nil || stored.Resource.FromFile() || !stored.Is(workload.Jobs) {
		return ""
	}
	switch held := upgrade.Held(stored); {
	case held.Stopped && held.Own() && held.Where != upgrade.Unreachable:
		return "it is suspended, and resumes from " + held.String()
	case !held.Stopped && stored.History().Job.State == "RUNNING":
		return "it is running"
	}
	return ""
}

// stillWritesTo reports whether a snapshot is a checkpoint of a job in the cluster that may yet take another.
func stillWritesTo(stored *workload.Workload, s *store.Snapshot) bool {
	if stored == nil || stored.Resource.FromFile() {
		return false
	}
	key, alive := upgrade.RunningKey(stored)
	return alive && key.JobID == upgrade.JobIDIn(s.Dir)
}

func (j *restorer) noteFreshStart(latest *store.Latest) {
	if latest.Snapshot != nil && latest.Larger != nil {
		j.note("its newest snapshot, %s, looks like a fresh start beside the older and larger %s; for that one, pass --before %s",
			latest.Snapshot, latest.Larger, store.FormatTime(latest.Larger.Written.Add(time.Second)))
	}
}

// find fails unless a snapshot is surely the job's latest.
func (j *restorer) find(w *workload.Workload) (*store.Latest, error) {
	if w.Is(workload.SessionJob) && w.Cluster == nil {
		return nil, errors.New("its session cluster is not in sight, and may set its directories; add that manifest, or pass --cluster")
	}
	for _, setting := range []config.Setting{config.CheckpointDir, config.SavepointDir} {
		if dir := w.Config.Get(setting); dir.IsUnknown() {
			return nil, fmt.Errorf("its %s is not known; render the manifest first, or pass --operator-config", redact.Plain(dir.Key))
		}
	}
	latest, outcome := store.LatestOf(w, j.options.Before)
	switch {
	case outcome == lookup.Failed:
		failures := w.Evidence.Failures()
		return nil, fmt.Errorf("its state could not be looked for: %w", failures[len(failures)-1].Err)
	case outcome != lookup.Found && w.Config.Get(config.CheckpointDir).IsBlank():
		return nil, errors.New("it has no checkpoint directory and no savepoint; if the operator's defaults give it one, pass --operator-config or --cluster")
	case outcome != lookup.Found:
		return nil, errors.New("its directories hold no snapshot that can be its own; if it has never run, it needs none")
	}
	for _, broken := range latest.Broken {
		j.note("passed over a newer snapshot: %s", broken)
	}
	if j.Candidates = latest.Candidates; len(j.Candidates) > 0 {
		for _, failure := range w.Evidence.Failures() {
			j.note("could not check %s: %v", failure.What, failure.Err)
		}
		return nil, fmt.Errorf("cannot tell which snapshot is its own, as %s. A backup (--old) or the job graph (--run-job) may tell; else set initialSavepointPath yourself", latest.Doubt)
	}
	if latest.Snapshot == nil {
		return nil, errors.New(latest.Doubt)
	}
	return latest, nil
}

// edit chooses the changes, and fails if the job could not start with them.
func (j *restorer) edit(change upgrade.Change) error {
	w, spec, job := change.New, *change.New.Spec, *change.New.Spec.Job
	spec.Job, j.changes.Overwrite = &job, true
	if snapshotPath := j.Snapshot.Dir; !upgrade.SameSnapshot(job.InitialSavepointPath, snapshotPath) {
		job.InitialSavepointPath = snapshotPath
		j.set(w.Field("job.initialSavepointPath"), snapshotPath)
	}
	if change.Old != nil && change.Old.Is(workload.Jobs) {
		written, _ := job.SavepointRedeployNonce.Int()
		if j.Nonce = max(written, upgrade.NextRedeployNonce(change.Old)); j.Nonce != written {
			job.SavepointRedeployNonce = api.Integer(j.Nonce)
			j.set(w.Field("job.savepointRedeployNonce"), job.SavepointRedeployNonce.Text).Number = true
		}
	} else if newest, _ := store.LatestOf(w, time.Time{}); newest != nil && newest.Snapshot != nil && newest.Snapshot.Dir != j.Snapshot.Dir {
		j.Acknowledge = "newer-state: restored from before " + store.FormatTime(j.options.Before)
		if w.Resource.Annotations().Acknowledge != j.Acknowledge {
			j.set(api.Field{Path: "metadata.annotations", Key: api.AnnotationAcknowledge}, j.Acknowledge)
			j.changes.harmless[j.Acknowledge] = true
		}
	}

	edited := j.run.ChangeWith(j.step, w.Resource.WithRunSpec(&spec), j.options.Sources)
	state := edited.State()
	switch {
	case state.Path != strings.TrimSpace(job.InitialSavepointPath):
		return fmt.Errorf("it would start from %s and not from %s; remove %s from its configuration", state, j.Snapshot, w.Config.Get(config.RestorePath).Key)
	case state.DeletesOwnPath():
		return fmt.Errorf("a redeploy would delete its checkpoint %s, as the job retains none; copy it, or use a savepoint", j.Snapshot)
	case stillWritesTo(change.Old, j.Snapshot):
		j.note("the job has not stopped, and deletes that checkpoint once it has newer ones; run preflight just before you apply this")
	}
	return j.fitMaxParallelism(edited)
}

// fitMaxParallelism writes the key even where it is unset: without it a job's sources drift from the rest of its state.
func (j *restorer) fitMaxParallelism(change upgrade.Change) error {
	w, v := change.New, change.New.Config.Get(config.MaxParallelism)
	// The snapshot alone decides, as the status may show a key that the job has never run with.
	m, withStatus := upgrade.Plan(nil, w).State().MaxParallelism(), change.State().MaxParallelism()
	if p, limit, exceeded := withStatus.Exceeded(w); exceeded && !w.Reactive() {
		return fmt.Errorf("its parallelism of %d is more than %s can be split into; lower it to %d", p.N, j.Snapshot, limit)
	}
	switch written, _ := w.ExplicitMaxParallelism(); {
	case !m.Known() || m.FromCode, m.Uniform == truth.Yes && written == m.N,
		m.Uniform != truth.Yes && !withStatus.FromCode && withStatus.Accepts(written) == truth.Yes: // the code sets the other operators'
		j.MaxParallelism = written
	case m.Uniform == truth.Yes:
		j.MaxParallelism = m.N
		added := j.set(w.ConfigField(string(config.MaxParallelism)), strconv.FormatInt(m.N, 10))
		if slices.ContainsFunc(w.Spec.FlinkConfiguration.Entries.All(v.Key), func(e api.Entry) bool { return e.Nested }) {
			added.Path = strings.Split(strings.Join(added.Path, "."), ".")
		}
	case v.Origin == config.FromManifest:
		j.note("removed %s: the operators in that state differ in it, so no value fits", v.Key)
		j.changes.Rename = manifest.Renaming{Path: strings.Split(w.ConfigField("").Path, "."), Keys: map[string]string{v.Key: ""}}
	case !v.IsUnset():
		return fmt.Errorf("the operators in %s differ in their max parallelism, so no value fits; remove %s from %s", j.Snapshot, v.Key, v.Origin)
	}
	return nil
}

func (j *restorer) set(field api.Field, value string) *manifest.Addition {
	j.changes.add(defaults.Fill{Key: cmp.Or(field.Key, field.Path), Value: value, Field: field})
	j.changes.classify(cmp.Or(field.Key, field.Path), strings.Trim(j.Document.Locate(field).Value, `"'`)) // a diff shows what it replaces
	return &j.changes.Add[len(j.changes.Add)-1]
}
