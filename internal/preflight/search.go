package preflight

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
)

// maxSearched bounds the folders below one directory, as each costs a request.
const maxSearched = 100_000

// found is a folder that has a _metadata.
type found struct {
	// key is the snapshotKey of the path.
	path, key string
	written   time.Time
	// id is the job id that the path shows: all of a checkpoint's, the start of a savepoint's, or none.
	id string
	// number is the N of chk-N, and zero for any other folder.
	number int64
}

func foundAt(dir string, written time.Time) found {
	return found{path: dir, key: snapshotKey(dir), written: written, id: upgrade.JobIDIn(dir), number: checkpointNumber(path.Base(dir))}
}

func checkpointNumber(name string) int64 {
	digits, named := strings.CutPrefix(name, "chk-")
	if n, err := strconv.ParseInt(digits, 10, 64); named && err == nil {
		return n
	}
	return 0
}

// newestFirst puts a savepoint ahead of a checkpoint of the same second, as a job stops with one.
func newestFirst(a, b found) int {
	return cmp.Or(b.written.Compare(a.written), cmp.Compare(uint64(b.number-1), uint64(a.number-1)), cmp.Compare(a.path, b.path))
}

// search is what lies below a directory.
type search struct {
	// snapshots come newest first.
	snapshots []found
	// jobIDs has each folder that is named by one, with or without a checkpoint in it.
	jobIDs []string
}

// searcher goes through the folders below a directory, one level at a time.
type searcher struct {
	storage *storage.Storage
	root    string
	// everywhere also enters folders that are not of Flink's three layouts: chk-N, JOB-ID/chk-N and savepoint-X.
	everywhere bool

	mutex sync.Mutex
	search
	next    []string
	visited int
}

func (s *stores) search(ctx context.Context, dir string, everywhere bool) (search, error) {
	text := "looking for snapshots in " + redact.Plain(dir)
	progress := s.waits.begin(text)
	defer progress("")
	w := &searcher{storage: s.storage, root: dir, everywhere: everywhere, next: []string{dir}}
	for len(w.next) > 0 {
		level := w.next
		if w.next, w.visited = nil, w.visited+len(level); w.visited > maxSearched {
			return search{}, fmt.Errorf("it holds more than %d folders", maxSearched)
		}
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(requestsAtOnce)
		for i, folder := range level {
			if i%100 == 99 {
				progress(fmt.Sprintf("%s: %d of %d folders", text, w.visited-len(level)+i+1, w.visited))
			}
			group.Go(func() error { return w.visit(ctx, folder) })
		}
		if err := group.Wait(); err != nil {
			return search{}, err
		}
	}
	slices.SortFunc(w.snapshots, newestFirst)
	return w.search, nil
}

func isSnapshotName(name string) bool {
	return checkpointNumber(name) > 0 || strings.HasPrefix(name, "savepoint-")
}

func (w *searcher) visit(ctx context.Context, dir string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := w.entries(ctx, dir)
	// A running job deletes folders all the time.
	if gone := errors.Is(err, fs.ErrNotExist) || errors.Is(err, storage.ErrElsewhere); err != nil && dir == w.root {
		return err
	} else if err != nil && !gone {
		return fmt.Errorf("%s: %w", redact.Quote(strings.TrimPrefix(dir, w.root+"/")), err)
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if at := slices.IndexFunc(entries, func(e storage.Entry) bool { return e.Name == storage.Metadata && !e.Dir }); at >= 0 && dir != w.root {
		w.snapshots = append(w.snapshots, foundAt(dir, entries[at].Modified))
		return nil
	}
	ofJob := upgrade.IsJobID(path.Base(dir)) || slices.ContainsFunc(entries, func(e storage.Entry) bool { return checkpointNumber(e.Name) > 0 })
	for _, entry := range entries {
		switch {
		case !entry.Dir || entry.Name == "lost+found" || (ofJob && (entry.Name == "shared" || entry.Name == "taskowned")):
		case upgrade.IsJobID(entry.Name) && (w.everywhere || dir == w.root):
			w.jobIDs, w.next = append(w.jobIDs, entry.Name), append(w.next, dir+"/"+entry.Name)
		case w.everywhere || isSnapshotName(entry.Name):
			w.next = append(w.next, dir+"/"+entry.Name)
		}
	}
	return nil
}

// entries spares the listing of a folder that is named like a snapshot, as that can have thousands of files.
func (w *searcher) entries(ctx context.Context, dir string) ([]storage.Entry, error) {
	if name := path.Base(dir); isSnapshotName(name) && dir != w.root {
		entry, err := w.storage.Stat(ctx, dir+"/"+storage.Metadata)
		if err == nil {
			return []storage.Entry{entry}, nil
		} else if !errors.Is(err, fs.ErrNotExist) || !w.everywhere || checkpointNumber(name) > 0 {
			return nil, err
		}
	}
	return w.storage.List(ctx, dir)
}
