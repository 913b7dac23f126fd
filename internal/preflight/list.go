package preflight

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/flink-guard/flink-guard/internal/parallel"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Listed is what a listing says of a snapshot. Kind and Size are known only if it could be Read.
type Listed struct {
	Path    string
	Written time.Time
	// JobID is empty if the path shows none. A savepoint's has only the first six digits, unless a checkpoint folder has the rest.
	JobID string
	Read  bool
	Kind  snapshot.Kind
	Size  int64
	// Whole says whether Flink would find all that a restore needs. If it is not Yes, Problem says why.
	Whole   truth.Value
	Problem string
}

// List describes the snapshots anywhere below a folder, newest first.
func (p *Preflight) List(ctx context.Context, dir string) ([]Listed, error) {
	all, err := p.stores.search(ctx, strings.TrimRight(strings.TrimSpace(dir), "/"), true)
	if err != nil {
		return nil, err
	}
	return p.stores.describe(ctx, nil, all.snapshots, append(all.jobIDs, path.Base(dir)))
}

// ListOf describes a job's snapshots, newest first. open are its directories that have more, which may be the job's or another's.
func (p *Preflight) ListOf(ctx context.Context, job *workload.Workload) (own []Listed, open []string, err error) {
	known := p.stores.jobs().known(job)
	if len(known.dirs) == 0 {
		return nil, nil, errors.New("it has no checkpoint or savepoint directory")
	}
	h, err := p.stores.holdings(ctx, store.Search{Job: job}, known.dirs)
	if err == nil {
		err = h.takeNamed(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	var snapshots []found
	for _, o := range h.sorted() {
		snapshots = append(snapshots, o.found)
	}
	ids := slices.Clone(known.ids)
	for _, dir := range h.dirs {
		ids = append(ids, dir.jobIDs...)
	}
	for _, dir := range h.open {
		if slices.ContainsFunc(dir.unclaimed, func(f found) bool { return h.own[f.key].proof == "" && !h.foreign(f) }) {
			open = append(open, dir.path)
		}
	}
	own, err = p.stores.describe(ctx, job, snapshots, ids)
	return own, open, err
}

// describe reads each snapshot and looks for its files. It keeps none of them, as there may be thousands.
func (s *stores) describe(ctx context.Context, job *workload.Workload, snapshots []found, jobIDs []string) ([]Listed, error) {
	fullID := map[string]string{}
	for _, id := range jobIDs {
		if other, seen := fullID[shortID(id)]; seen && other != id {
			fullID[shortID(id)] = shortID(id)
		} else if upgrade.IsJobID(id) {
			fullID[shortID(id)] = id
		}
	}
	progress := s.waits.begin("reading snapshots")
	defer progress("")
	var done atomic.Int64
	listed := parallel.MapWith(requestsAtOnce, snapshots, func(f found) Listed {
		defer func() { progress(fmt.Sprintf("reading snapshots: %d of %d", done.Add(1), len(snapshots))) }()
		l := Listed{Path: f.path, Written: f.written, JobID: f.id}
		if full := fullID[f.id]; full != "" {
			l.JobID = full
		}
		stored, err := s.read(ctx, f.path)
		var gaps store.Gaps
		if err == nil && stored.Snapshot != nil {
			l.Read, l.Kind, l.Size = true, stored.Snapshot.Kind, stored.Snapshot.Size()
			gaps, err = s.findGaps(ctx, store.SnapshotOf{Job: job, Stored: stored})
		}
		switch {
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, errDeleted):
			return Listed{}
		case err != nil:
			l.Whole, l.Problem = truth.Maybe, "could not be checked: "+err.Error()
		default:
			l.Problem = stored.Fault(gaps)
			l.Whole = truth.Of(l.Problem == "")
		}
		return l
	})
	return slices.DeleteFunc(listed, func(l Listed) bool { return l.Path == "" }), ctx.Err()
}
