package preflight

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
)

// worthListing is the number of files in one directory from which listing it beats asking for each.
const worthListing = 50

func (s *stores) MissingFiles(ctx context.Context, of store.SnapshotOf) ([]string, error) {
	missing, err := s.missing.get(of.Stored, func() ([]string, error) {
		defer s.waits.begin("looking for the files of " + redact.Plain(of.Stored.Dir))("")
		sizes, err := s.unlisted(ctx, of)
		if err != nil {
			return nil, err
		}
		missing, err := s.askForEach(ctx, sizes)
		switch files := of.Stored.Snapshot; {
		case len(missing) > 0:
			// Flink deletes a checkpoint's metadata first. If that is gone too, a running job has only moved on.
			if _, err := s.storage.Stat(ctx, of.Stored.File); err != nil {
				return nil, errors.New("the snapshot was deleted while it was being checked")
			}
			return missing, nil
		case err == nil && files.MoreFiles:
			return nil, fixable{fmt.Errorf("only the first %d were looked for, and are there", len(files.Files)), "check the rest yourself"}
		}
		return nil, err
	})
	return missing, outcome(err)
}

// unlisted gives the least size of each of a snapshot's files, but for those that a listing shows to be whole.
func (s *stores) unlisted(ctx context.Context, of store.SnapshotOf) (map[string]int64, error) {
	sizes, counts := map[string]int64{}, map[string]int{}
	for _, file := range of.Stored.Snapshot.Files {
		name := file.Path
		if file.Relative {
			name = of.Stored.Dir + "/" + name
		}
		sizes[name] = file.Size
		counts[storage.Dir(name)]++
	}
	for dir, count := range counts {
		if err := s.reachable(ctx, of.Job, dir); err != nil {
			return nil, err
		}
		if count < worthListing {
			continue
		}
		entries, _ := s.storage.List(ctx, dir) // a caller who may not list may still read
		for _, entry := range entries {
			if name := dir + "/" + entry.Name; !entry.Dir && entry.Size >= sizes[name] {
				delete(sizes, name)
			}
		}
	}
	return sizes, nil
}

// askForEach stops at the first failure, and gives what it has found missing until then.
func (s *stores) askForEach(ctx context.Context, sizes map[string]int64) (missing []string, err error) {
	var mutex sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(requestsAtOnce)
	for name, size := range sizes {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			entry, err := s.storage.Stat(ctx, name)
			if errors.Is(err, fs.ErrNotExist) || (err == nil && entry.Size < size) {
				mutex.Lock()
				defer mutex.Unlock()
				missing = append(missing, name)
				return nil
			}
			return err
		})
	}
	err = group.Wait()
	slices.Sort(missing)
	return missing, err
}
