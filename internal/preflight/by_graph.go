package preflight

import (
	"context"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// takeByGraph takes, from the directories that the job shares, the snapshots that have state for a UID which only
// this job has. It does nothing unless the jobs' main methods may be run. An id that is no UID's proves nothing, as
// any two jobs of one shape have the same.
func (h *holdings) takeByGraph(ctx context.Context) error {
	if !h.job.Evidence.Has(lookup.Graphs) || h.stores.jobs().alone {
		return nil
	}
	graph := graphOf(h.job)
	if graph == nil {
		return nil
	}
	all, only := map[snapshot.ID]bool{}, map[snapshot.ID]bool{}
	for _, node := range graph.Nodes {
		if all[node.ID], only[node.ID] = true, node.UID != ""; node.UIDHash != nil {
			all[*node.UIDHash] = true
		}
	}
	for _, dir := range h.open {
		for _, other := range dir.users {
			if other != h.known && !h.strikeOperatorsOf(ctx, other, dir, only) {
				return nil
			}
		}
	}

	var matching []owned
	has := map[string]bool{} // by job id
	for _, dir := range h.open {
		for _, f := range dir.unclaimed {
			if _, read := has[f.id]; !read || f.id == "" {
				stored, err := h.stores.readOnce(ctx, f.path)
				if err != nil || stored.Snapshot == nil {
					return err
				}
				has[f.id] = hasStateOf(stored, func(id snapshot.ID) bool { return only[id] })
			}
			if has[f.id] && !h.foreign(f) {
				matching = append(matching, owned{found: f})
			}
		}
	}
	if len(matching) == 0 {
		return nil
	}
	// A job that is not in sight may have that UID too.
	newest, err := h.stores.readOnce(ctx, slices.MinFunc(matching, func(a, b owned) int { return newestFirst(a.found, b.found) }).path)
	if err != nil || hasStateOf(newest, func(id snapshot.ID) bool { return !all[id] }) {
		return err
	}
	single, err := h.ofOneJob(ctx, append(h.sorted(), matching...))
	if single {
		for _, o := range matching {
			h.take(store.ByGraph, o.found)
		}
		h.open = nil
	}
	return err
}

func hasStateOf(stored *store.Snapshot, wanted func(snapshot.ID) bool) bool {
	return stored.Snapshot != nil && slices.ContainsFunc(stored.Snapshot.Operators, func(o snapshot.Operator) bool { return o.HasOwnState() && wanted(o.ID) })
}

// graphOf runs a job's main method, even if the job is suspended.
func graphOf(w *workload.Workload) *snapshot.Graph {
	spec, job := *w.Spec, *w.Spec.Job
	spec.Job, job.State = &job, ""
	return upgrade.Plan(nil, w.Edited(w.Resource.WithRunSpec(&spec))).Graph()
}

// strikeOperatorsOf takes another job's operators out of ids, and reports whether they could be told.
// The code of a job that the user has not asked about is never run.
func (h *holdings) strikeOperatorsOf(ctx context.Context, other *knownJob, dir usedDir, ids map[snapshot.ID]bool) bool {
	for _, id := range other.ids {
		for _, f := range dir.byID[shortID(id)] {
			if stored, err := h.stores.readOnce(ctx, f.path); err == nil && stored.Snapshot != nil && other.tookIt(f) {
				for _, operator := range stored.Snapshot.Operators {
					delete(ids, operator.ID)
				}
				return true
			}
		}
	}
	if !other.inFiles {
		return false
	}
	graph := graphOf(workload.Resolve(other.resource, h.job.Evidence))
	if graph != nil {
		for _, node := range graph.Nodes {
			if delete(ids, node.ID); node.UIDHash != nil {
				delete(ids, *node.UIDHash)
			}
		}
	}
	return graph != nil
}
