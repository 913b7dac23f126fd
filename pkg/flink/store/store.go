// Package store asks what lies in the places that jobs keep their state in: buckets, files and snapshots.
// It does no I/O. It may import upgrade and the packages below it.
package store

import (
	"context"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Stores reads those places. Answers may be shared, and must not be changed.
type Stores interface {
	upgrade.Locator
	// Bucket is absent only if the whole bucket of a directory is.
	Bucket(ctx context.Context, dir Place) (struct{}, error)
	File(ctx context.Context, file Place) (struct{}, error)
	// StartingPoint reads the snapshot that a job would start from. It is absent only if the key has a Path.
	StartingPoint(ctx context.Context, key upgrade.SnapshotKey) (*Snapshot, error)
	// Latest looks for a job's newest state in its directories. It is absent if they hold none that could be the job's.
	Latest(ctx context.Context, search Search) (*Latest, error)
	// Gaps looks for the files of a snapshot.
	Gaps(ctx context.Context, of SnapshotOf) (Gaps, error)
}

// Source is where a request has its Stores.
const Source = lookup.Source[Stores](lookup.Stores)

// Place is a path, with the job whose configuration says how to reach it.
type Place struct {
	Job  *workload.Workload
	Path string
}

// SnapshotOf is a snapshot that a job would restore.
type SnapshotOf struct {
	Job    *workload.Workload
	Stored *Snapshot
}

var (
	askBucket        = lookup.Define(Source, Stores.Bucket, func(p Place) string { return "the bucket " + redact.Quote(BucketOf(p.Path)) })
	askFile          = lookup.Define(Source, Stores.File, func(p Place) string { return "the file " + redact.Quote(p.Path) })
	askGaps          = lookup.Define(Source, Stores.Gaps, func(of SnapshotOf) string { return "the files of " + redact.Quote(of.Stored.Dir) })
	askStartingPoint = lookup.Define(Source, Stores.StartingPoint, func(key upgrade.SnapshotKey) string { return "the snapshot " + redact.Quote(key.Path+key.Under) })
)

// BucketOf is a URI without its path.
func BucketOf(uri string) string {
	location := workload.ParseLocation(uri)
	return location.Scheme + "://" + location.Authority
}

// Bucket looks for the bucket of a directory. It asks once for each, through the first of the job's
// directories in it. It lists a directory, not the bucket, since rights are often limited to a prefix.
func Bucket(w *workload.Workload, dir string) lookup.Outcome {
	if workload.ParseLocation(dir).Local() {
		return lookup.Unknown
	}
	for _, first := range w.StateDirs() {
		if BucketOf(first.Text) == BucketOf(dir) {
			dir = first.Text
			break
		}
	}
	_, outcome := askBucket.Ask(w.Evidence, Place{Job: w, Path: dir})
	return outcome
}

// File looks for a file.
func File(w *workload.Workload, path string) lookup.Outcome {
	_, outcome := askFile.Ask(w.Evidence, Place{Job: w, Path: path})
	return outcome
}

// GapsIn looks for the files of a snapshot.
func GapsIn(w *workload.Workload, of *Snapshot) Gaps {
	gaps, _ := askGaps.Ask(w.Evidence, SnapshotOf{Job: w, Stored: of})
	return gaps
}

// StartingPoint reads the snapshot that the job starts from after a change.
// It leaves a failure to be reported once, by the look-up that the state rules share.
func StartingPoint(c upgrade.Change) (*Snapshot, lookup.Outcome) {
	state := c.State()
	if _, outcome := state.Snapshot(); outcome == lookup.Failed {
		return nil, outcome
	}
	key, _ := state.SnapshotKey()
	return askStartingPoint.Ask(c.New.Evidence, key)
}
