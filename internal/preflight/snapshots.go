package preflight

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"sync/atomic"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
)

const nameTheState = "name the job's state with --state, or pass --cluster"

const searchAttempts = 3

// snapshots implements upgrade.Snapshots: it finds the state that a job would start from.
type snapshots struct {
	stores *stores
	// searches is false if only the snapshots that the caller names may be read.
	searches bool
}

type givenState struct {
	path     string
	snapshot *snapshot.Snapshot
	used     atomic.Bool
}

// UseState reads a snapshot that the caller names, and takes it for the job's state. Call it before anything is judged.
func (p *Preflight) UseState(ctx context.Context, job api.Ref, path string) error {
	if p.stores.given[job] != nil {
		return fmt.Errorf("%s is given two snapshots", job)
	}
	stored, err := p.stores.read(ctx, path)
	if err == nil {
		err = stored.Damage
	}
	if err != nil {
		return fmt.Errorf("%s: %w", redact.Plain(path), err)
	}
	if p.stores.given == nil {
		p.stores.given = map[api.Ref]*givenState{}
	}
	p.stores.given[job] = &givenState{path: path, snapshot: stored.Snapshot}
	return nil
}

// StateWasUsed reports whether a verdict has rested on the snapshot that was given for a job.
func (p *Preflight) StateWasUsed(job api.Ref) bool { return p.stores.given[job].used.Load() }

func (s *snapshots) Snapshot(ctx context.Context, key upgrade.SnapshotKey) (*snapshot.Snapshot, error) {
	if given := s.stores.given[key.Job.Resource.Ref()]; given != nil {
		given.used.Store(true)
		return given.snapshot, nil
	}
	if !s.searches {
		return nil, lookup.ErrUnknown
	}
	stored, err := s.stores.StartingPoint(ctx, key)
	if err != nil {
		return nil, err
	}
	if stored.Snapshot == nil {
		return nil, lookup.ErrUnknown // the rule restore-path reports the damage
	}
	return stored.Snapshot, nil
}

func (s *stores) StartingPoint(ctx context.Context, key upgrade.SnapshotKey) (*store.Snapshot, error) {
	// A snapshot that the caller gives stands in for all but a path in a bucket, which must be there as well.
	switch given := s.given[key.Job.Resource.Ref()] != nil; {
	case key.Path != "" && !(given && storage.IsLocal(key.Path)):
		stored, err := s.snapshotAt(ctx, key.Job, key.Path)
		return stored, outcome(err)
	case key.Under == "" || given:
		return nil, lookup.ErrUnknown
	}
	// A running job deletes each checkpoint once it has a newer one.
	for range searchAttempts {
		path, err := s.lastCheckpoint(ctx, key)
		if err != nil {
			return nil, outcome(err)
		}
		switch stored, err := s.readOnce(ctx, path); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, outcome(err)
		case stored.Damage != nil: // on a local disk, it may still be being written
			return nil, fixable{fmt.Errorf("the newest checkpoint cannot be read: %w", stored.Damage), "try again"}
		default:
			return stored, nil
		}
		s.directories.answers.Delete(withoutEntropy(key.Job, key.Under))
	}
	return nil, outcome(errors.New("each checkpoint was deleted before it could be read"))
}

// lastCheckpoint finds the job's newest checkpoint in the key's directory.
func (s *stores) lastCheckpoint(ctx context.Context, key upgrade.SnapshotKey) (string, error) {
	dir := stateDir{path: withoutEntropy(key.Job, key.Under), origin: key.Job.Config.Get(config.CheckpointDir).Origin}
	h, err := s.holdings(ctx, store.Search{Job: key.Job}, []stateDir{dir})
	if err != nil {
		return "", err
	}
	if upgrade.IsJobID(path.Base(dir.path)) {
		h.take(store.ByJobID, h.dirs[0].unclaimed...)
	}
	own := h.sorted()
	switch at := slices.IndexFunc(own, func(o owned) bool { return o.number > 0 }); {
	case at >= 0:
		return own[at].path, nil
	case len(h.dirs[0].unclaimed) > len(own):
		return "", fixable{errors.New("other jobs may keep their checkpoints there too, and the files do not give this job's id"), nameTheState}
	}
	// The job may take its first checkpoint, or a savepoint, as it stops.
	return "", fixable{errors.New("it holds no complete checkpoint"), "name the job's state with --state"}
}
