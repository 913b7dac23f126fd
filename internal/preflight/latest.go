package preflight

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// brokenTried is how many snapshots that are not whole are passed over.
const brokenTried = 20

func (s *stores) Latest(ctx context.Context, search store.Search) (*store.Latest, error) {
	h, err := s.holdings(ctx, search, s.jobs().known(search.Job).dirs)
	if err == nil {
		err = h.takeNamed(ctx)
	}
	var latest *store.Latest
	if err == nil {
		latest, err = h.latest(ctx)
	}
	if err == nil && len(latest.Candidates) > 0 {
		if err = h.takeByGraph(ctx); err == nil {
			latest, err = h.latest(ctx)
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist): // which must not pass for a job without state
		return nil, fixable{errDeleted, "try again"}
	case err != nil:
		return nil, outcome(err)
	case latest.Newest == nil && len(latest.Candidates) == 0:
		return nil, lookup.ErrAbsent
	}
	return latest, nil
}

func (s *stores) LatestPath(ctx context.Context, job *workload.Workload) (string, error) {
	if latest, err := s.Latest(ctx, store.Search{Job: job}); err == nil && latest.Snapshot != nil {
		return latest.Snapshot.Dir, nil
	}
	return "", lookup.ErrUnknown // no verdict hangs on it
}

// latest chooses the job's newest whole snapshot, unless a newer one may be the job's too.
func (h *holdings) latest(ctx context.Context) (*store.Latest, error) {
	latest, own := &store.Latest{}, h.sorted()
	chosen, err := h.newestWhole(ctx, own, latest)
	if err != nil || latest.Doubt != "" {
		return latest, err
	}
	rivals, dir, err := h.rivals(ctx, latest.Snapshot)
	switch {
	case err != nil:
		return nil, err
	case len(rivals) > 0:
		if latest.Snapshot != nil {
			rivals = append(rivals, latest.Snapshot)
		}
		latest.Snapshot, latest.Candidates, latest.Doubt = nil, rivals, h.whyOpen(dir)
		latest.Faint = dir.origin == config.FromOperator && dir.neverDeployed < 2
	case latest.Snapshot != nil:
		latest.Proof, latest.Larger = own[chosen].proof, h.larger(ctx, latest.Snapshot, own[chosen+1:])
	case len(latest.Broken) > 0:
		latest.Doubt = "none of its snapshots is whole"
	case len(own) > 0:
		latest.Doubt = "its oldest snapshot is of " + store.FormatTime(own[len(own)-1].written)
	}
	return latest, nil
}

// newestWhole fills in what it finds on the way to that snapshot, and gives its index.
func (h *holdings) newestWhole(ctx context.Context, own []owned, latest *store.Latest) (int, error) {
	for i, o := range own {
		if h.passedOver(o.found) && latest.Newest != nil {
			continue
		}
		stored, err := h.stores.readOnce(ctx, o.path)
		if h.passedOver(o.found) && err != nil {
			stored, err = &store.Snapshot{Dir: o.path, Written: o.written}, nil
		}
		if err != nil {
			return 0, err
		}
		if latest.Newest == nil {
			latest.Newest = stored
		}
		if h.passedOver(o.found) {
			continue
		}
		gaps, err := h.stores.Gaps(ctx, store.SnapshotOf{Job: h.job, Stored: stored})
		switch fault := stored.Fault(gaps); {
		case errors.Is(err, errDeleted):
			return 0, err
		case fault == "":
			latest.Snapshot, latest.Unchecked = stored, err
			return i, nil
		case stored.OnlyArchived(gaps): // older state would lose what can still be had
			latest.Doubt = fmt.Sprintf("its newest snapshot, %s, %s; restore it from the archive first", stored, fault)
			return 0, nil
		case len(latest.Broken) == brokenTried:
			latest.Doubt = fmt.Sprintf("none of its last %d snapshots is whole", brokenTried)
			return 0, nil
		default:
			latest.Broken = append(latest.Broken, fmt.Sprintf("%s %s", stored, fault))
		}
	}
	return 0, nil
}

// rivals are the newest snapshots that may be the job's and are newer than one that surely is, which may be nil.
// It also gives the directory of the first.
func (h *holdings) rivals(ctx context.Context, sure *store.Snapshot) (rivals []*store.Snapshot, first usedDir, _ error) {
	seen := map[string]bool{}
	for _, dir := range h.open {
		inDir := 0
		for _, f := range dir.unclaimed {
			if (sure != nil && f.written.Before(sure.Written)) || inDir == jobIDsCompared {
				break
			}
			if _, isOwn := h.own[f.key]; h.passedOver(f) || seen[f.id] || h.foreign(f) {
				continue
			} else if seen[f.id] = true; isOwn || h.isAnothers(ctx, f, dir) {
				continue
			}
			stored, err := h.stores.readOnce(ctx, f.path)
			if errors.Is(err, fs.ErrNotExist) { // a running job has moved on, and its next checkpoint is no less a rival
				stored, err = &store.Snapshot{Dir: f.path, Written: f.written}, nil
			}
			if err != nil {
				return nil, first, err
			}
			if sure == nil || sure.Resembles(stored) {
				if inDir, rivals = inDir+1, append(rivals, stored); len(rivals) == 1 {
					first = dir
				}
			}
		}
	}
	slices.SortStableFunc(rivals, func(a, b *store.Snapshot) int { return b.Written.Compare(a.Written) })
	return rivals[:min(len(rivals), jobIDsCompared)], first, nil
}

// isAnothers reports whether another job names a snapshot, or it is a savepoint whose job id has checkpointed where this job does not.
func (h *holdings) isAnothers(ctx context.Context, f found, dir usedDir) bool {
	if namers := h.stores.jobs().named[f.key]; len(namers) > 0 && !slices.Contains(namers, h.known) {
		return true
	}
	if f.number > 0 || f.id == "" {
		return false
	}
	checkpointDirs, _ := h.stores.elsewhere.get(dir.path, func() (map[string]string, error) {
		byID, seen := map[string]string{}, map[string]bool{}
		for _, user := range dir.users {
			for _, other := range user.dirs {
				// Another bucket may be behind an endpoint that this job says nothing about.
				if !other.checkpoints || store.BucketOf(other.path) != store.BucketOf(dir.path) || seen[other.path] {
					continue
				}
				seen[other.path] = true
				for name := range h.stores.listing(ctx, other.path) {
					if upgrade.IsJobID(name) {
						byID[shortID(name)] = storage.Key(other.path)
					}
				}
			}
		}
		return byID, nil
	})
	where := checkpointDirs[f.id]
	return where != "" && !slices.ContainsFunc(h.known.dirs, func(own stateDir) bool { return storage.Key(own.path) == where })
}

func (h *holdings) whyOpen(dir usedDir) string {
	where := redact.Quote(dir.path)
	at := slices.IndexFunc(dir.users, func(user *knownJob) bool { return user != h.known })
	switch others := len(dir.users) - 1; {
	case at >= 0 && others > 1:
		return fmt.Sprintf("it shares %s with %d other jobs, such as %s", where, others, dir.users[at].resource.Ref())
	case at >= 0:
		return fmt.Sprintf("it shares %s with %s", where, dir.users[at].resource.Ref())
	case dir.origin == config.FromOperator:
		return "the operator's defaults give " + where + " to every job"
	case h.stores.jobs().incomplete || h.stores.jobs().alone:
		return "a job that is not in sight may share " + where
	}
	return where + " is not named after the job, and what it holds may be from several jobs"
}
