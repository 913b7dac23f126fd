package preflight

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
)

// worthListing is the number of files in a shared directory from which listing it beats asking for each.
const worthListing = 50

var errDeleted = errors.New("the snapshot was deleted while it was being checked")

func (s *stores) Gaps(ctx context.Context, of store.SnapshotOf) (store.Gaps, error) {
	gaps, err := s.gaps.get(of.Stored, func() (store.Gaps, error) {
		defer s.waits.begin("looking for the files of " + redact.Plain(of.Stored.Dir))("")
		return s.findGaps(ctx, of)
	})
	return gaps, outcome(err)
}

func (s *stores) findGaps(ctx context.Context, of store.SnapshotOf) (store.Gaps, error) {
	if of.Stored.Snapshot == nil {
		return store.Gaps{}, nil
	}
	sizes, err := s.unlisted(ctx, of)
	if err != nil {
		return store.Gaps{}, err
	}
	gaps, err := s.askForEach(ctx, sizes)
	switch files := of.Stored.Snapshot; {
	case len(gaps.Missing) > 0:
		// Flink deletes a checkpoint's metadata first. If that is gone too, a running job has only moved on.
		if _, err := s.storage.Stat(ctx, of.Stored.File); err != nil {
			return store.Gaps{}, errDeleted
		}
		if name := gaps.Missing[0]; !storage.IsLocal(name) && store.BucketOf(name) != store.BucketOf(of.Stored.Dir) {
			if err := s.confirmAbsence(ctx, of.Job, name, fs.ErrNotExist); !errors.Is(err, fs.ErrNotExist) {
				return store.Gaps{}, err
			}
		}
		return gaps, nil
	case len(gaps.Archived) > 0:
		return gaps, nil
	case err == nil && files.MoreFiles:
		return gaps, fixable{fmt.Errorf("only the first %d were looked for, and are there", len(files.Files)), "check the rest yourself"}
	}
	return gaps, err
}

// unlisted gives the least size of each of a snapshot's files, but for those that a listing shows to be sound.
func (s *stores) unlisted(ctx context.Context, of store.SnapshotOf) (map[string]int64, error) {
	sizes, byDir := map[string]int64{}, map[string][]string{}
	for _, file := range of.Stored.Snapshot.Files {
		name := file.Path
		if file.Relative {
			name = of.Stored.Dir + "/" + name
		}
		sizes[name], byDir[storage.Dir(name)] = file.Size, append(byDir[storage.Dir(name)], name)
	}
	for dir, names := range byDir {
		if storage.Key(dir) != storage.Key(of.Stored.Dir) {
			if err := s.reachable(ctx, of.Job, dir); err != nil {
				return nil, err
			} else if len(names) < worthListing {
				continue
			}
		}
		listing := s.listing(ctx, dir)
		for _, name := range names {
			if entry, found := listing[path.Base(name)]; found && !entry.Dir && entry.Size >= sizes[name] && entry.Archived == truth.No {
				delete(sizes, name)
			}
		}
	}
	return sizes, nil
}

// listing lists a directory once, however many incremental checkpoints share it.
func (s *stores) listing(ctx context.Context, dir string) map[string]storage.Entry {
	listing, _ := s.listings.get(dir, func() (map[string]storage.Entry, error) {
		entries, _ := s.storage.List(ctx, dir) // a caller who may not list may still read
		byName := make(map[string]storage.Entry, len(entries))
		for _, entry := range entries {
			byName[entry.Name] = entry
		}
		return byName, nil
	})
	return listing
}

// askForEach stops at the first failure, and gives what it has found until then.
func (s *stores) askForEach(ctx context.Context, sizes map[string]int64) (gaps store.Gaps, err error) {
	var mutex sync.Mutex
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(requestsAtOnce)
	for name, size := range sizes {
		if failed.Err() != nil {
			break
		}
		group.Go(func() error {
			entry, err := s.files.get(name, func() (storage.Entry, error) { return s.storage.Stat(ctx, name) })
			mutex.Lock()
			defer mutex.Unlock()
			switch {
			case errors.Is(err, fs.ErrNotExist) || (err == nil && entry.Size < size):
				gaps.Missing = append(gaps.Missing, name)
			case err != nil:
				return err
			case entry.Archived == truth.Yes:
				gaps.Archived = append(gaps.Archived, name)
			}
			return nil
		})
	}
	err = errors.Join(group.Wait(), ctx.Err())
	slices.Sort(gaps.Missing)
	slices.Sort(gaps.Archived)
	return gaps, err
}
