package preflight

import (
	"context"
	"errors"
	"io/fs"
	"sync"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// requestsAtOnce bounds the requests that one look-up makes side by side.
const requestsAtOnce = 16

// stores implements store.Stores.
type stores struct {
	storage *storage.Storage
	waits   *waits
	opened  *opened
	// pod is nil unless this process runs in the job's own.
	pod *ownPod
	// given has the snapshots that the caller names.
	given map[api.Ref]*givenState
	// inSight lists the jobs that the caller knows of. It may be nil.
	inSight func() store.Jobs

	indexOnce   sync.Once
	index       *jobIndex
	buckets     memo[string, struct{}]
	snapshots   memo[string, *store.Snapshot]
	directories memo[string, *directory]
	elsewhere   memo[string, map[string]string]
	gaps        memo[*store.Snapshot, store.Gaps]
	listings    memo[string, map[string]storage.Entry]
	files       memo[string, storage.Entry]
}

// outcome turns the storage adapter's errors into those of a look-up.
func outcome(err error) error {
	_, advised := errors.AsType[fixable](err)
	switch {
	case err == nil || advised:
		return err
	case errors.Is(err, fs.ErrNotExist):
		return lookup.ErrAbsent
	case errors.Is(err, storage.ErrElsewhere):
		return fixable{err, mountIt}
	}
	return fixable{err, "put that right, or leave storage out with --no-storage"}
}

func (s *stores) Bucket(ctx context.Context, dir store.Place) (struct{}, error) {
	return struct{}{}, outcome(s.confirmAbsence(ctx, dir.Job, dir.Path, s.reach(ctx, dir.Job, dir.Path)))
}

// reach looks for the bucket of a directory.
func (s *stores) reach(ctx context.Context, job *workload.Workload, dir string) error {
	if err := s.reachable(ctx, job, dir); err != nil {
		return err
	}
	dir = withoutEntropy(job, dir)
	_, err := s.buckets.get(dir, func() (struct{}, error) {
		defer s.waits.begin("looking for " + redact.Plain(dir))("")
		err := s.storage.Reach(ctx, dir)
		if err == nil && !storage.IsLocal(dir) {
			s.opened.add(openedBuckets, redact.Plain(store.BucketOf(dir)))
		}
		return struct{}{}, err
	})
	return err
}

func (s *stores) File(ctx context.Context, file store.Place) (struct{}, error) {
	err := s.reachable(ctx, file.Job, file.Path)
	if err == nil {
		_, err = s.storage.Stat(ctx, file.Path)
	}
	return struct{}{}, outcome(s.confirmAbsence(ctx, file.Job, file.Path, err))
}

// snapshotAt reads a snapshot at a path that a job names.
func (s *stores) snapshotAt(ctx context.Context, job *workload.Workload, path string) (*store.Snapshot, error) {
	if err := s.reachable(ctx, job, path); err != nil {
		return nil, err
	}
	stored, err := s.readOnce(ctx, path)
	return stored, s.confirmAbsence(ctx, job, path, err)
}

func (s *stores) readOnce(ctx context.Context, path string) (*store.Snapshot, error) {
	return s.snapshots.get(path, func() (*store.Snapshot, error) {
		defer s.waits.begin("reading the snapshot " + redact.Plain(path))("")
		return s.read(ctx, path)
	})
}

// read gives a damaged snapshot as an answer, and one of a format that it does not know as an error.
func (s *stores) read(ctx context.Context, path string) (*store.Snapshot, error) {
	file, err := s.storage.OpenSnapshot(ctx, path)
	if err == nil {
		defer file.Close()
	}
	stored := &store.Snapshot{Dir: storage.Dir(file.Path), File: file.Path, Written: file.Written, Archived: errors.Is(err, storage.ErrArchived)}
	if err == nil {
		stored.Snapshot, err = snapshot.Read(file)
	}
	switch {
	case stored.Archived || errors.Is(err, snapshot.ErrCutOff) || errors.Is(err, snapshot.ErrCorrupt):
		stored.Snapshot, stored.Damage = nil, err
	case err != nil:
		return nil, err
	default:
		s.opened.add(openedSnapshots, redact.Plain(stored.Dir))
	}
	return stored, nil
}
