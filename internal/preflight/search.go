package preflight

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
)

const (
	// maxSearched bounds the jobs and savepoints in one directory, as each costs a request or two.
	maxSearched = 2000
	// checkpointsTried is how far back a complete checkpoint is looked for. Failed ones can leave directories behind.
	checkpointsTried = 50
	// searchAttempts allows for a running job, which deletes each checkpoint once it has a newer one.
	searchAttempts = 3
)

// search is what a checkpoint or savepoint directory holds.
type search struct {
	newest *store.Snapshot
	// jobs counts the job ids that have a checkpoint there.
	jobs int
}

func (s *stores) search(ctx context.Context, dir store.Place) (search, error) {
	if err := s.reachable(ctx, dir.Job, dir.Path); err != nil {
		return search{}, outcome(err)
	}
	path := strings.TrimRight(strings.TrimSpace(withoutEntropy(dir.Job, dir.Path)), "/")
	found, err := s.newest.get(path, func() (found search, err error) {
		defer s.waits.begin("looking for snapshots in " + redact.Plain(path))("")
		for range searchAttempts {
			var newest candidate
			if newest, found.jobs, err = s.newestIn(ctx, path); err != nil {
				return found, err
			} else if newest.path == "" {
				return found, fs.ErrNotExist
			}
			if found.newest, err = s.read(ctx, newest.path); !errors.Is(err, fs.ErrNotExist) {
				return found, err
			}
		}
		return found, errors.New("each checkpoint was deleted before it could be read")
	})
	return found, outcome(err)
}

// candidate is a complete snapshot, or the zero value.
type candidate struct {
	path    string
	written time.Time
}

func isJobID(name string) bool {
	id, err := hex.DecodeString(name)
	return err == nil && len(id) == 16
}

// newestIn knows Flink's three layouts: chk-N, JOB-ID/chk-N and savepoint-X.
func (s *stores) newestIn(ctx context.Context, dir string) (newest candidate, jobs int, err error) {
	entries, err := s.storage.List(ctx, dir)
	if err != nil {
		return newest, 0, err
	}
	if newest, err = s.lastCheckpoint(ctx, dir, entries); err != nil {
		return newest, 0, err
	}
	entries = slices.DeleteFunc(entries, func(e storage.Entry) bool {
		return !e.Dir || !(isJobID(e.Name) || strings.HasPrefix(e.Name, "savepoint-"))
	})
	if len(entries) > maxSearched {
		return newest, 0, fmt.Errorf("it holds more than %d jobs and savepoints", maxSearched)
	}
	found := make([]candidate, len(entries))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(requestsAtOnce)
	for i, entry := range entries {
		group.Go(func() (err error) {
			path := dir + "/" + entry.Name
			if !isJobID(entry.Name) {
				found[i], err = s.complete(ctx, path)
				return err
			}
			below, err := s.storage.List(ctx, path)
			if err == nil {
				found[i], err = s.lastCheckpoint(ctx, path, below)
			}
			return err
		})
	}
	err = group.Wait()
	for i, c := range found {
		if c.path != "" && isJobID(entries[i].Name) {
			jobs++
		}
		if c.written.After(newest.written) {
			newest = c
		}
	}
	return newest, jobs, err
}

func (s *stores) lastCheckpoint(ctx context.Context, dir string, entries []storage.Entry) (candidate, error) {
	var ids []int64
	for _, entry := range entries {
		if number, ok := strings.CutPrefix(entry.Name, "chk-"); ok && entry.Dir {
			if id, err := strconv.ParseInt(number, 10, 64); err == nil {
				ids = append(ids, id)
			}
		}
	}
	slices.SortFunc(ids, func(a, b int64) int { return cmp.Compare(b, a) })
	for i, id := range ids {
		if i == checkpointsTried {
			return candidate{}, fmt.Errorf("none of its last %d checkpoints is complete", checkpointsTried)
		}
		if found, err := s.complete(ctx, fmt.Sprintf("%s/chk-%d", dir, id)); err != nil || found.path != "" {
			return found, err
		}
	}
	return candidate{}, nil
}

// complete gives the zero candidate for a snapshot that is still being written or has been deleted.
func (s *stores) complete(ctx context.Context, dir string) (candidate, error) {
	switch _, entry, err := s.storage.FindSnapshot(ctx, dir); {
	case errors.Is(err, fs.ErrNotExist):
		return candidate{}, nil
	case err != nil:
		return candidate{}, err
	default:
		return candidate{dir, entry.Modified}, nil
	}
}
