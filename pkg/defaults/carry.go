package defaults

import (
	"slices"
	"strconv"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

// update adds nothing that the live job lacks, as a new key would restart it. The
// one exception is the storage of HA that this very update turns on.
func (p *planner) update(old *flink.Workload) {
	for _, key := range listedIn(old.Resource) {
		switch {
		case p.skips(key):
		case key == ServiceAccount:
			p.carryServiceAccount(old)
		default:
			p.carrySetting(old, key)
		}
	}
	if old.HA().On() == flink.No && !slices.Contains(p.listed, HAStorageDir) && old.Resource.Canary() == p.w.Resource.Canary() {
		p.fill(HAStorageDir, p.haStorageDir())
		if flat, _ := spellings(p.w, HAStorageDir); flat != nil && slices.Contains(listedIn(p.w.Resource), HAStorageDir) {
			p.listed = append(p.listed, HAStorageDir) // filled when this same update came by before
		}
	}
	p.recordKeyGroups(old)
}

func (p *planner) carryServiceAccount(old *flink.Workload) {
	if p.w.Spec.ServiceAccount != nil {
		p.listed = append(p.listed, ServiceAccount)
	} else if account := old.Spec.ServiceAccount; account != nil {
		p.add(Fill{Key: ServiceAccount, Value: *account, Carried: true})
	}
}

func (p *planner) carrySetting(old *flink.Workload, key string) {
	live, liveOther := spellings(old, key)
	flat, other := spellings(p.w, key)
	untouched := flat != nil && live != nil && flat.Text == live.Text
	switch {
	case other && untouched && !liveOther:
		p.withdraw(key, "it is now set in another spelling")
	case other && flat == nil: // the user's own from here on
	case key == MaxParallelism && (untouched || flat == nil) && p.gainsRestorePath(old):
		if flat != nil {
			p.withdraw(key, "the state to restore brings its own")
		}
	case flat != nil:
		p.listed = append(p.listed, key)
	case live != nil && (key != MaxParallelism || p.merges || !p.outgrows(old)):
		p.add(Fill{Key: key, Value: live.Text, Carried: true})
	}
}

// spellings gives the entry that spells key as we do, and says whether any spells it otherwise.
func spellings(w *flink.Workload, key string) (flat *flink.Entry, other bool) {
	for _, spelling := range w.Config.Get(flink.Setting(key)).Option.Spellings {
		for _, entry := range w.Spec.FlinkConfiguration.Entries.All(spelling) {
			if spelling == key && !entry.Nested {
				flat = &entry
			} else {
				other = true
			}
		}
	}
	return flat, other
}

func (p *planner) withdraw(key, because string) {
	p.plan.Withdrawn = append(p.plan.Withdrawn, Withdrawal{Key: key, Because: because})
}

// gainsRestorePath reports whether a job that has no state of its own yet is now told to restore some.
func (p *planner) gainsRestorePath(old *flink.Workload) bool {
	return p.w.Is(flink.Jobs) && old.Is(flink.Jobs) && p.w.HasRestorePath() && !old.HasRestorePath() &&
		old.History().EverStable == flink.No
}

// outgrows reports whether the old pin is too low for the new spec, so that carrying
// it would only get the job refused. If state depends on it, the record takes over.
func (p *planner) outgrows(old *flink.Workload) bool {
	pin, pinned := old.Pin()
	return pinned && p.w.WidestParallelism().N > pin && !p.w.Reactive() && !p.w.Batch()
}

// recordKeyGroups notes the max parallelism of a job's state in the update that
// takes it out of the spec, and keeps the note until that state is gone.
func (p *planner) recordKeyGroups(old *flink.Workload) {
	if old.Shape != p.w.Shape {
		return
	}
	kept := old.Resource.Annotations().StateMaxParallelism
	if p.plan.record != "" && p.plan.record != kept {
		return // the user corrects the figure
	}
	p.plan.record = kept
	if p.w.Is(flink.SessionCluster) {
		p.recordInheritedPin(old)
		return
	}
	next := p.w
	if len(p.plan.Fills)+len(p.plan.Withdrawn) > 0 {
		next = p.w.Edited(p.plan.Apply(p.w.Resource))
	}
	change := flink.Plan(old, next)
	_, wasPinned := old.Pin()
	switch {
	case kept != "" && resetsState(change):
		p.plan.record = ""
	case !next.Config.Get(flink.MaxParallelism).IsUnset():
	case !wasPinned && (kept != "" || old.WidestParallelism().N == next.WidestParallelism().N):
	case (old.Stateful() || next.Stateful()) && old.HoldsState() != flink.No && !resetsState(change):
		if groups, ok := change.KeyGroups(); ok {
			p.plan.record = strconv.FormatInt(groups.N, 10)
		}
	}
}

// recordInheritedPin notes on a session cluster the pin that it takes from its jobs,
// as this write cannot annotate those. The note goes when the cluster has a pin again.
func (p *planner) recordInheritedPin(old *flink.Workload) {
	inherits := func(job *flink.Resource) bool {
		hosted := old.Hosting(job)
		return hosted.Stateful() && hosted.Config.Get(flink.MaxParallelism).Origin == flink.FromSessionCluster
	}
	if pin, wasPinned := old.Pin(); p.w.Config.Get(flink.MaxParallelism).IsSet() {
		p.plan.record = ""
	} else if wasPinned && slices.ContainsFunc(p.surroundings.SessionJobs(p.w.Resource.Ref()), inherits) {
		p.plan.record = strconv.FormatInt(pin, 10)
	}
}

func resetsState(c flink.Change) bool {
	return c.Redeploys() || (c.New.UpgradeMode() == flink.ModeStateless && c.Effect() == flink.Restart)
}
