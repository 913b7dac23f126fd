package preflight

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// directory is a checkpoint or savepoint directory, sorted once for all the jobs that use it.
type directory struct {
	jobIDs []string
	users  []*knownJob
	// neverDeployed counts the users that show no job id.
	neverDeployed int
	// byID has its snapshots under their shortID.
	byID map[string][]found
	// unclaimed are those that no one job's id accounts for, newest first.
	unclaimed []found
}

func (s *stores) directory(ctx context.Context, job *workload.Workload, path string) (*directory, error) {
	if err := s.reachable(ctx, job, path); err != nil {
		return nil, err
	}
	d, err := s.directories.get(path, func() (*directory, error) {
		if storage.IsLocal(path) { // which would list as empty if it is absent
			if _, err := s.storage.Stat(ctx, path); errors.Is(err, storage.ErrElsewhere) || errors.Is(err, fs.ErrNotExist) {
				return nil, fs.ErrNotExist
			}
		}
		all, err := s.search(ctx, path, false)
		d := &directory{jobIDs: all.jobIDs, users: s.jobs().users[storage.Key(path)], byID: map[string][]found{}}
		for _, f := range all.snapshots {
			if d.byID[shortID(f.id)] = append(d.byID[shortID(f.id)], f); len(s.jobs().takers(f, path)) != 1 {
				d.unclaimed = append(d.unclaimed, f)
			}
		}
		for _, user := range d.users {
			if len(user.ids) == 0 {
				d.neverDeployed++
			}
		}
		return d, err
	})
	if err = s.confirmAbsence(ctx, job, path, err); errors.Is(err, fs.ErrNotExist) {
		return &directory{}, nil
	}
	return d, err
}

// usedDir is a directory as one job sees it.
type usedDir struct {
	stateDir
	*directory
}

// holdings are the snapshots in a job's directories, as far as it can be told whose they are.
type holdings struct {
	stores *stores
	job    *workload.Workload
	known  *knownJob
	before time.Time
	dirs   []usedDir

	// own are the job's, by their snapshotKey.
	own map[string]owned
	// open are the directories in which an unclaimed snapshot may be the job's or another's.
	open []usedDir
	// since is when the job's current id last wrote, if it has. What other ids have written since is not the job's.
	since time.Time
}

type owned struct {
	found
	proof store.Proof
}

// holdings sorts the snapshots in some directories of a job.
func (s *stores) holdings(ctx context.Context, search store.Search, dirs []stateDir) (*holdings, error) {
	h := &holdings{stores: s, job: search.Job, known: s.jobs().known(search.Job), before: search.Before, own: map[string]owned{}}
	for _, dir := range dirs {
		d, err := s.directory(ctx, h.job, dir.path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", redact.Quote(dir.path), err)
		}
		h.dirs = append(h.dirs, usedDir{dir, d})
	}
	h.takeByJobID()
	if err := h.takeByDirectory(ctx); err != nil {
		return nil, err
	}
	return h, nil
}

func (h *holdings) take(proof store.Proof, snapshots ...found) {
	for _, f := range snapshots {
		if _, taken := h.own[f.key]; !taken && !h.foreign(f) {
			h.own[f.key] = owned{f, proof}
		}
	}
}

// foreign reports whether another job id wrote a snapshot after the job's current one did.
func (h *holdings) foreign(f found) bool {
	return !h.since.IsZero() && f.id != "" && f.written.After(h.since)
}

func (h *holdings) takeByJobID() {
	var since time.Time
	for _, dir := range h.dirs {
		for _, id := range h.known.ids {
			for _, f := range dir.byID[shortID(id)] {
				if !h.known.tookIt(f) || len(h.stores.jobs().takers(f, dir.path)) > 1 {
					continue
				}
				if h.take(store.ByJobID, f); id == h.known.current && strings.HasPrefix(id, f.id) && f.written.After(since) {
					since = f.written
				}
			}
		}
	}
	h.since = since
}

// takeByDirectory takes what lies in a directory that is the job's alone. The jobs in sight may not be all there
// are, so the directory must also be named after the job, or hold what looks like the history of a single job.
func (h *holdings) takeByDirectory(ctx context.Context) error {
	var named, unnamed []usedDir
	for _, dir := range h.dirs {
		jobs := h.stores.jobs()
		switch alone := !jobs.shared && (len(dir.users) == 0 || (len(dir.users) == 1 && dir.users[0] == h.known)); {
		case alone && h.job.NamesakeOf(dir.path):
			named = append(named, dir)
		case alone && dir.origin != config.FromOperator && !jobs.incomplete && (dir.checkpoints || !jobs.alone):
			unnamed = append(unnamed, dir)
		default:
			h.open = append(h.open, dir)
		}
	}
	h.takeAllIn(named)
	if len(unnamed) == 0 {
		return nil
	}
	all := h.sorted()
	for _, dir := range unnamed {
		for _, f := range dir.unclaimed {
			all = append(all, owned{found: f})
		}
	}
	single, err := h.ofOneJob(ctx, all)
	if single {
		h.takeAllIn(unnamed)
	} else {
		h.open = append(h.open, unnamed...)
	}
	return err
}

// takeAllIn also takes the savepoints, wherever they are, of the job ids that have checkpointed in these directories.
func (h *holdings) takeAllIn(dirs []usedDir) {
	for _, own := range dirs {
		h.take(store.ByDirectory, own.unclaimed...)
		for _, id := range own.jobIDs {
			for _, dir := range h.dirs {
				for _, f := range dir.byID[shortID(id)] {
					// Fixed job ids tend to start with zeros, so such a start tells no job from another.
					if f.number == 0 && strings.Trim(f.id, "0") != "" && len(h.stores.jobs().claims[f.id]) == 0 {
						h.take(store.ByDirectory, f)
					}
				}
			}
		}
	}
}

// takeNamed takes the snapshots that the job's status and its manifest name.
func (h *holdings) takeNamed(ctx context.Context) error {
	// The path that a job was deployed with may be the very mistake, unless the job has run since.
	unproven := func(path string) bool {
		return upgrade.SameSnapshot(path, h.known.deployedWith) && !h.known.running && h.since.IsZero()
	}
	take := func(proof store.Proof, path string) error {
		if path == "" || api.HasPlaceholder(path) || (unproven(path) && len(h.own) > 0) {
			return nil
		}
		stored, err := h.stores.snapshotAt(ctx, h.job, path)
		// What another job id took is what the job started from, and so is older than anything of its own.
		started := proof == store.ByStatus && len(h.own) > 0 && !h.known.tookIt(foundAt(path, time.Time{}))
		if errors.Is(err, fs.ErrNotExist) || (err != nil && started) {
			return nil
		} else if err != nil {
			return fmt.Errorf("its %s names %s: %w", proof, redact.Quote(path), err)
		}
		named := foundAt(stored.Dir, stored.Written)
		if h.take(proof, named); proof == store.ByStatus && named.id != "" {
			h.takeEarlier(named)
		}
		return nil
	}
	for _, path := range h.known.recorded {
		if err := take(store.ByStatus, path); err != nil {
			return err
		}
	}
	return take(store.ByManifest, h.job.RestorePath(true))
}

// takeEarlier takes what the same job id wrote before. What it wrote later is another job's if this one is its copy.
func (h *holdings) takeEarlier(recorded found) {
	for _, dir := range h.dirs {
		for _, f := range dir.byID[shortID(recorded.id)] {
			if !f.written.After(recorded.written) && len(h.stores.jobs().takers(f, dir.path)) == 0 {
				h.take(store.ByStatus, f)
			}
		}
	}
}

// sorted gives the job's own snapshots, newest first.
func (h *holdings) sorted() []owned {
	own := make([]owned, 0, len(h.own))
	// A copy of a bucket has other times, so the checkpoints of one job id go by their numbers. Those
	// start again under an id that is fixed, and in a directory without ids.
	byID := map[string][]found{}
	for _, o := range h.own {
		if own = append(own, o); o.number > 0 && o.id != "" && !h.job.Config.Get(config.FixedJobID).IsGiven() {
			byID[o.id] = append(byID[o.id], o.found)
		}
	}
	slices.SortFunc(own, func(a, b owned) int { return newestFirst(a.found, b.found) })
	for _, checkpoints := range byID {
		slices.SortFunc(checkpoints, func(a, b found) int { return int(b.number - a.number) })
	}
	for i, o := range own {
		if next := byID[o.id]; o.number > 0 && len(next) > 0 {
			own[i].found, byID[o.id] = next[0], next[1:]
		}
	}
	return own
}

// passedOver reports whether the search asks for older state than this.
func (h *holdings) passedOver(f found) bool { return !h.before.IsZero() && !f.written.Before(h.before) }
