package health

import (
	"context"
	"maps"
	"strings"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

const startedEmpty = "the job has started without the state that it had"

// Deploy follows one resource from look to look. A newer spec takes the place of the one that it began with.
type Deploy struct {
	Jobs Jobs

	uid        string
	generation int64
	last       Verdict
	// lastSince is when the last verdict's situation began.
	lastSince time.Time
	// faults has the start of each fault. A gap does not end one, as the operator clears an error each time that it tries again.
	faults   map[string]time.Time
	hadState bool
}

// Look judges the resource as it is now. The verdict is final once it has held for long enough, and for two looks in a row:
// the resources and the job are not read at one instant.
func (d *Deploy) Look(ctx context.Context, w *workload.Workload, now time.Time) (v Verdict, final bool) {
	first := d.faults == nil
	if m := w.Resource.Metadata; first || m.UID != d.uid || m.Generation != d.generation {
		*d = Deploy{Jobs: d.Jobs, uid: m.UID, generation: m.Generation, faults: map[string]time.Time{}}
	}
	v = look{ctx, d.Jobs, now}.at(w)
	if d.hadState = d.hadState || d.replacesState(ctx, w); d.hadState && v.empty {
		v = failed(startedEmpty, 0)
	}
	if v.steady {
		maps.DeleteFunc(d.faults, func(reason string, _ time.Time) bool { return strings.HasSuffix(reason, restarting) })
	}

	again := v.Phase == d.last.Phase && v.Reason == d.last.Reason
	if !again {
		d.last, d.lastSince = v, now
	}
	if v.Phase != Failed {
		return v, again && v.Phase != Progressing && (v.Hold == 0 || now.Sub(d.lastSince) >= d.last.Hold)
	}
	if _, known := d.faults[v.Reason]; !known {
		// Only a fault that was there before we looked can be older than we have seen.
		if d.faults[v.Reason] = now; first && !v.since.IsZero() && v.since.Before(now) {
			d.faults[v.Reason] = v.since
		}
	}
	return v, again && now.Sub(d.faults[v.Reason]) >= v.Hold
}

// replacesState reports whether an upgrade is under way from a job that has built up state. Having been stable
// does not show that: a job that failed in a loop from its first day has none, and its repair rightly starts empty.
func (d *Deploy) replacesState(ctx context.Context, w *workload.Workload) bool {
	before := w.LastStable()
	if before == nil || !w.Stateful() || w.History().Holder != w.Resource ||
		(w.History().Reconciliation.Stable() && upgrade.Plan(w, w).Effect() != upgrade.Restart) {
		return false
	}
	if key, askable := upgrade.RunningKey(w); askable && w.History().Reconciliation.Stable() {
		if job, err := d.Jobs.RunningJob(ctx, key); err == nil && job.Checkpoints != nil {
			return job.Checkpoints.Last != nil || (job.Healthy() && job.Uptime >= settling)
		}
	}
	// Without checkpoints, a sound job has as little to restore as one that never worked.
	stable := w.History().Reconciliation.LastStableSpec.Decode().Spec
	return stable != nil && !stable.Job.Suspended() && before.Config.Get(config.CheckpointInterval).IsUnset()
}
