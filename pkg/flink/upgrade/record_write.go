package upgrade

import (
	"strconv"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Record gives the values that the annotations state-max-parallelism and state-record must have after the change.
// They keep what is known of a job's state now, and could not be told from its new spec.
func (c Change) Record() (figure, record string) {
	figure = c.New.Resource.Annotations().StateMaxParallelism
	var kept api.StateRecord
	if c.Old != nil {
		if kept = c.Old.Resource.StateRecord(); figure == "" {
			figure = c.Old.Resource.Annotations().StateMaxParallelism
		}
	}
	if c.New.Is(workload.SessionCluster) {
		return c.clusterRecord(figure, kept)
	}
	n, readable := workload.ParseMaxParallelism(figure)
	_, givenNow := c.givenNow()
	if !c.New.Is(workload.Jobs) || (figure != "" && !readable) || (!givenNow && c.leavesStateAlone()) {
		return figure, kept.String()
	}

	next := c.jobRecord(kept)
	if c.specShows(next) {
		next = api.StateRecord{}
	}
	c.tie(&next, kept)
	if next.Outdated = kept.Outdated; n > 0 && n != next.MaxParallelism && n != kept.Outdated {
		next.Outdated = n
	}
	switch {
	case givenNow || (n > 0 && n == kept.Outdated && figureOn(c.New.Resource) == n): // removing it would only fight with Git
	case next.MaxParallelism > 0:
		figure = strconv.FormatInt(next.MaxParallelism, 10)
	default:
		figure = ""
	}
	if next.Outdated == next.MaxParallelism || (next.Outdated == kept.MaxParallelism && kept.Source != fromUser) {
		next.Outdated = 0
	}
	if misfit, found := c.misfitRecord(); found && !givenNow {
		misfit.Outdated = next.Outdated
		return figure, misfit.String()
	}
	return figure, next.String()
}

// tie notes in a record which state it describes.
func (c Change) tie(record *api.StateRecord, kept api.StateRecord) {
	if c.Old == nil && c.New.Stateful() && !c.New.HasRestorePath() {
		// The API server drops the status of a new object before it is validated, and that may be the only sign of a backup.
		record.JobID = c.New.Resource.Past().JobID
	}
	if record.MaxParallelism == 0 && !record.Restored {
		return
	}
	if record.RedeployNonce = kept.RedeployNonce; c.New.Spec.Job.SavepointRedeployNonce.Set {
		record.RedeployNonce = c.New.Spec.Job.SavepointRedeployNonce.Text
	} else if deployed := c.deployed(); deployed != nil && deployed.Job != nil && deployed.Job.SavepointRedeployNonce.Set {
		record.RedeployNonce = deployed.Job.SavepointRedeployNonce.Text
	}
	if c.Old != nil {
		record.JobID = c.Old.History().Job.ID
	}
}

// leavesStateAlone reports whether an update changes nothing that a record depends on.
func (c Change) leavesStateAlone() bool {
	return c.Old != nil && c.Old.Is(workload.Jobs) && c.Old.UpgradeMode() == c.New.UpgradeMode() &&
		c.Old.Spec.Job.InitialSavepointPath == c.New.Spec.Job.InitialSavepointPath && c.EffectOfEdit() == Nothing
}

// specShows reports whether a record would only repeat what can be told from the new spec.
func (c Change) specShows(record api.StateRecord) bool {
	if record.MaxParallelism == 0 || c.New.HasRestorePath() {
		return record.MaxParallelism == 0 && c.New.HasRestorePath()
	}
	if record.Source != Estimated.String() || record.Mixed || record.Restored || (c.New.Cluster != nil && figureOn(c.New.Cluster) > 0) {
		return false
	}
	byDefault := workload.DefaultMaxParallelism(c.New.WidestParallelism().N)
	return record.MaxParallelism == byDefault && (!c.New.Spec.TaskManager.Replicas.Set || byDefault == workload.LowestDefaultMaxParallelism)
}

func (c Change) jobRecord(kept api.StateRecord) api.StateRecord {
	s := c.State()
	if c.Old != nil && c.deployed() != nil && c.Effect() != Restart {
		s = Held(c.Old) // whatever the mode says, the job keeps its state for now
		s.change = c
	}
	unpinned := c.New.Config.Get(config.MaxParallelism).IsUnset()
	n, givenNow := c.givenNow()
	switch p := c.New.WidestParallelism().N; {
	case s.Own():
		return c.ownRecord(s, kept, unpinned)
	case s.Where == Path && givenNow:
		return api.StateRecord{MaxParallelism: n, Source: fromUser, Restored: true}
	case !unpinned || !c.New.Stateful() || c.New.Batch() || p < 1:
		return api.StateRecord{}
	case s.Where == Path && kept.Restored && !c.Redeploys():
		return kept
	case s.Where == Path:
		return api.StateRecord{Restored: true}
	case s.Where == None:
		return api.StateRecord{MaxParallelism: workload.DefaultMaxParallelism(p), Source: Estimated.String()}
	}
	return kept
}

func (c Change) ownRecord(s State, kept api.StateRecord, unpinned bool) api.StateRecord {
	record := s.record()
	if !c.New.Stateful() || c.New.Batch() {
		return record
	}
	// A job that is being suspended can be asked for the last time.
	stops := c.New.Spec.Job.Suspended() && !s.Stopped
	m := s.unmeasured()
	if stops || (c.Effect() != Nothing && (unpinned || kept.FromCode)) {
		m = s.MaxParallelism()
	}
	switch {
	case !m.FromCode && !unpinned && m.Source != Measured:
		return record
	case !m.FromCode && !unpinned:
		return api.StateRecord{}
	case !m.Known():
		return api.StateRecord{Restored: m.Restored}
	}
	next := api.StateRecord{
		MaxParallelism: m.N, Source: m.Source.String(), Mixed: m.Uniform == truth.No, FromCode: m.FromCode,
		Restored: m.Restored, Stopped: stops || (s.Stopped && record.Stopped),
	}
	if m.Uniform == truth.Maybe || (m.Source == Estimated && record.Source == fromUser) { // it proves no value safe
		next.Source, next.Stopped = fromUser, false
	}
	return next
}
