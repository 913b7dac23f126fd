package preflight

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// jobIDsCompared is how many job ids are looked at, from the newest back. Each costs the reading of a snapshot.
const jobIDsCompared = 5

// newestOfEachID keeps the first snapshot of each of the first few job ids.
func newestOfEachID(newestFirst []owned) (heads []owned) {
	for _, o := range newestFirst {
		if !slices.ContainsFunc(heads, func(head owned) bool { return shortID(head.id) == shortID(o.id) }) {
			if heads = append(heads, o); len(heads) == jobIDsCompared {
				break
			}
		}
	}
	return heads
}

// numberOf is a snapshot's place in the count that a job keeps up through every restore, and starts at 1 if it has no state.
func numberOf(s *store.Snapshot) int64 {
	if n := checkpointNumber(path.Base(s.Dir)); n > 0 || s.Snapshot == nil {
		return n
	}
	return s.Snapshot.CheckpointID
}

// ofOneJob reports whether some snapshots look like the history of a single job, which gets a new id with most
// upgrades. Each id must carry on from the one before, and the last two must not have run side by side.
func (h *holdings) ofOneJob(ctx context.Context, all []owned) (bool, error) {
	all = slices.DeleteFunc(all, func(o owned) bool { return h.foreign(o.found) })
	slices.SortStableFunc(all, func(a, b owned) int { return newestFirst(a.found, b.found) })
	heads := newestOfEachID(all)
	interval, _ := h.job.CheckpointInterval()
	for i := 1; i < len(heads); i++ {
		later, laterErr := h.stores.readOnce(ctx, heads[i-1].path)
		earlier, err := h.stores.readOnce(ctx, heads[i].path)
		if err := cmp.Or(laterErr, err); err != nil {
			return false, err
		}
		// The job may have been restarted empty, if the later one is known to be its own or the user says so.
		isOwn := heads[i-1].proof != ""
		carriesOn := numberOf(later) > numberOf(earlier) || isOwn || h.passedOver(heads[i-1].found)
		sideBySide := i == 1 && !isOwn && later.Written.Sub(earlier.Written) <= 2*cmp.Or(interval, workload.LastStateInterval)
		if !earlier.Resembles(later) || !carriesOn || sideBySide {
			return false, nil
		}
	}
	return true, nil
}

// larger finds older state beside which a snapshot looks like a fresh start: it is larger and the count has
// started again, or it is many times larger.
func (h *holdings) larger(ctx context.Context, latest *store.Snapshot, older []owned) *store.Snapshot {
	const manyTimes = 10
	if len(older) == 0 {
		return nil
	}
	id := shortID(foundAt(latest.Dir, latest.Written).id)
	heads := slices.DeleteFunc(newestOfEachID(older), func(o owned) bool { return shortID(o.id) == id })
	// Under a fixed job id, only the numbers show where the job started again.
	if highest := slices.MaxFunc(older, func(a, b owned) int { return cmp.Compare(a.number, b.number) }); highest.number > numberOf(latest) {
		heads = append(heads, highest)
	}
	for _, head := range heads {
		earlier, err := h.stores.readOnce(ctx, head.path)
		if err != nil || earlier.Snapshot == nil {
			continue
		}
		was, is := earlier.Snapshot.Size(), latest.Snapshot.Size()
		if was > is && (numberOf(earlier) >= numberOf(latest) || was/manyTimes > is) {
			return earlier
		}
	}
	return nil
}
