package preflight

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
)

// sample cuts what a trial needs out of the snapshot that a job starts from.
func (g *graphs) sample(ctx context.Context, key upgrade.SnapshotKey) ([]snapshot.Sample, error) {
	if given := g.stores.given[key.Job.Resource.Ref()]; given != nil {
		return g.cut(ctx, key, given.path)
	}
	stored, err := g.stores.StartingPoint(ctx, key)
	if err != nil {
		return nil, err
	}
	samples, err := g.cut(ctx, key, stored.File)
	// A running job deletes each checkpoint once it has the next, which has the same types.
	for tries := 0; errors.Is(err, fs.ErrNotExist) && key.Path == "" && tries < 3; tries++ {
		for _, dir := range g.latestCheckpoints(ctx, storage.Dir(stored.Dir)) {
			if samples, err = g.cut(ctx, key, dir); !errors.Is(err, fs.ErrNotExist) {
				break
			}
		}
	}
	return samples, err
}

// latestCheckpoints gives two, newest first, as that one may not be complete.
func (g *graphs) latestCheckpoints(ctx context.Context, jobDir string) (dirs []string) {
	entries, _ := g.stores.storage.List(ctx, jobDir) // without them the first error stands
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name, "chk-") {
			dirs = append(dirs, jobDir+"/"+entry.Name)
		}
	}
	number := func(dir string) int {
		n, _ := strconv.Atoi(strings.TrimPrefix(path.Base(dir), "chk-"))
		return n
	}
	slices.SortFunc(dirs, func(a, b string) int { return cmp.Compare(number(b), number(a)) })
	return dirs[:min(len(dirs), 2)]
}

func (g *graphs) cut(ctx context.Context, key upgrade.SnapshotKey, where string) ([]snapshot.Sample, error) {
	metadata, err := g.stores.storage.OpenSnapshot(ctx, where)
	if err != nil {
		return nil, err
	}
	defer metadata.Close()
	samples, err := snapshot.Cut(metadata, func(file snapshot.File) (io.ReadSeekCloser, error) {
		if file.Relative {
			return g.stores.storage.Open(ctx, storage.Dir(metadata.Path)+"/"+file.Path)
		}
		if g.noStorage && !storage.IsLocal(file.Path) && storage.IsLocal(where) {
			return nil, errors.New("--no-storage is set")
		}
		if err := g.stores.reachable(ctx, key.Job, file.Path); err != nil {
			return nil, err
		}
		return g.stores.storage.Open(ctx, file.Path)
	})
	if err != nil {
		return nil, fmt.Errorf("a file of the snapshot could not be read: %w", err)
	}
	return samples, nil
}
