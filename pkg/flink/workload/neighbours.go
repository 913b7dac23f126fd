package workload

import (
	"cmp"
	"iter"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

var (
	askResource    = lookup.Define(FleetSource, Fleet.Resource, api.Ref.String)
	askWhole       = lookup.Define(FleetSource, Fleet.WholeResource, api.Ref.String)
	askOperator    = lookup.Define(FleetSource, Fleet.Operator, func(string) string { return "the operator's defaults" })
	askNamespace   = lookup.Define(FleetSource, Fleet.Namespace, func(name string) string { return "namespace " + redact.Quote(name) })
	askSessionJobs = lookup.Define(FleetSource, Fleet.SessionJobs, describeJobs)
	askSlots       = lookup.Define(FleetSource, Fleet.SlotsNeeded, func(jobs OtherJobs) string { return describeJobs(jobs.Cluster) })
	askUsers       = lookup.Define(FleetSource, Fleet.UsersOf, func(string) string { return "where other resources keep their state" })
)

func describeJobs(cluster api.Ref) string { return "the session jobs of " + cluster.String() }

// Get finds another Flink resource, which may be a summary.
func Get(e *lookup.Evidence, ref api.Ref) (*api.Resource, lookup.Outcome) {
	r, outcome := askResource.Ask(e, ref)
	if outcome == lookup.Found && r.TooLarge() {
		return cmp.Or(wholeOf(e, r), r), outcome
	}
	return r, outcome
}

// wholeOf is r or, for a summary that lacks some keys, the resource that it sums up. It is nil if that cannot be read.
func wholeOf(e *lookup.Evidence, r *api.Resource) *api.Resource {
	if spec := r.RunSpec(); spec == nil || spec.FlinkConfiguration.LeftOut == nil {
		return r
	}
	whole, _ := askWhole.Ask(e, r.Ref())
	return whole
}

// wholeConfig is w's configuration with what its summaries have left out, or nil.
func (w *Workload) wholeConfig() *config.Config {
	r, cluster := wholeOf(w.Evidence, w.Resource), w.Cluster
	if cluster != nil {
		cluster = wholeOf(w.Evidence, cluster)
	}
	if r == nil || (cluster == nil && w.Cluster != nil) {
		return nil
	}
	return &resolve(r, w.Evidence, cluster, w.ClusterPresence).Config
}

// GetWhole is Get for those who need more than a summary holds. If the rest cannot be read, it gives the summary, as Failed.
func GetWhole(e *lookup.Evidence, ref api.Ref) (*api.Resource, lookup.Outcome) {
	r, outcome := askWhole.Ask(e, ref)
	if outcome != lookup.Found && outcome != lookup.Absent {
		r, _ = Get(e, ref)
	}
	return r, outcome
}

// GetNamespace finds a namespace.
func GetNamespace(e *lookup.Evidence, name string) (Namespace, lookup.Outcome) {
	return askNamespace.Ask(e, name)
}

func operatorOf(e *lookup.Evidence, namespace string) *config.Operator {
	operator, outcome := askOperator.Ask(e, namespace)
	if outcome == lookup.Failed {
		return config.UnknownOperator(release.Version{})
	}
	return operator
}

// SessionJobs are the known jobs that name w as their session cluster.
func (w *Workload) SessionJobs() []*api.Resource {
	jobs, _ := askSessionJobs.Ask(w.Evidence, w.Resource.Ref())
	return jobs
}

// SlotsNeededByOthers is what the known jobs on w's session cluster ask of it, leaving out w.
func (w *Workload) SlotsNeededByOthers() int64 {
	slots, _ := askSlots.Ask(w.Evidence, OtherJobs{Cluster: w.Host().Resource.Ref(), Except: w.Resource.Ref()})
	return slots
}

// UsersOf yields the known resources that keep state at a location, perhaps w among them.
func (w *Workload) UsersOf(location string) iter.Seq[*api.Resource] {
	if users, outcome := askUsers.Ask(w.Evidence, location); outcome == lookup.Found {
		return users
	}
	return func(func(*api.Resource) bool) {}
}
