// Package dryrun works out what applying a set of files would do: which resources are created, updated
// or removed, and with which defaults. pkg/guard does the judging. It may import internal/evidence,
// internal/manifest, internal/report, and any package under pkg except admission.
package dryrun

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/internal/evidence/objects"
	"github.com/flink-guard/flink-guard/internal/evidence/operator"
	"github.com/flink-guard/flink-guard/internal/parallel"
	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// Options say what the files are applied to.
type Options struct {
	Guard *guard.Guard
	// Old is the files as they were. With a Fleet, it only shows which resources were removed.
	Old   *Set
	Fleet *fleet.Loaded
	// Objects are the cluster's other objects, such as quotas. They come with a Fleet.
	Objects *objects.Live
	// Jobs is the source that asks running jobs, or nil.
	Jobs running.Jobs
	// Operator, if not nil, wins over any operator ConfigMap in the files or the cluster.
	Operator   *config.Operator
	NoDefaults bool
	// Baseline also judges the old side, so that a report can tell which findings are new.
	Baseline bool
	// All spends slow look-ups on unchanged resources too.
	All bool
	// ExportsAreLive takes a file with a status, if there is no old side, for the live object that it shows.
	ExportsAreLive bool
	Now            time.Time
}

// Run is a Set on its way into a cluster.
type Run struct {
	Steps []*Step
	// Unreadable is what was left out, of the old files too.
	Unreadable []error
	// Remarks say what else in the files has no effect.
	Remarks []string

	ctx     context.Context // the command's, which a Run does not outlive
	options Options
	set     *Set
	index   *fleet.Index
	// objects has the sources for what is no Flink resource.
	objects guard.Sources
	// replaced holds the old object of each step, which is nil for one that creates.
	replaced map[api.Ref]*api.Resource
	// before is the old side. With a Fleet it is the Run itself, which has the live objects until its steps are planned.
	before *Run
	// removed are the resources that only the old files have.
	removed []*Step
	// waits is true once slow sources are in use.
	waits bool
}

// Step is the write of one resource.
type Step struct {
	Item
	// Old is the object that the write replaces, or nil.
	Old *api.Resource
	guard.Mutation
	// Object is what would be stored: the Item's resource with the Plan carried out.
	Object *api.Resource
	// Exported says that the file came with a status, so it was taken from a cluster.
	Exported bool

	// former is the step of the old files, if Old comes from there.
	former *Step
	// pinMeasured says that Old has the max parallelism that its state shows, not one assumed from former.
	pinMeasured bool
	// baseline is what is found in Old, in its old surroundings.
	baseline []rule.Finding
}

// New pairs each resource with its old version and plans its defaults.
func New(ctx context.Context, set *Set, options Options) *Run {
	r := begin(ctx, set, options)
	switch {
	case options.Fleet != nil:
		r.pairWithCluster()
	case options.Old != nil:
		r.pairWithFiles()
	}
	r.surround(options.Old, set)
	r.useObjects(set.objects)
	for _, s := range r.Steps {
		if options.ExportsAreLive && !r.Compared() && s.Resource.Deployed() {
			s.Old = s.Resource
		}
		s.takeStatus()
		r.replaced[s.Resource.Ref()] = s.Old
		if s.Old != nil && s.Old.Kind == api.KindSessionJob {
			r.index.Put(s.Old) // its cluster's defaults come first, and ask what runs there
		}
	}
	r.plan(func(s *Step) guard.Mutation { return r.mutate(s.Resource, s.Old) })
	r.addCommit()
	return r
}

// Live is a Run in which resources of options.Fleet stay as they are. Its steps have no Document.
func Live(ctx context.Context, resources []*api.Resource, options Options) *Run {
	r := begin(ctx, &Set{}, options)
	r.surround()
	r.useObjects(objects.NewFiles())
	r.objects.DryRuns = nil
	for _, resource := range resources {
		r.Steps = append(r.Steps, &Step{Item: Item{Resource: resource}, Old: resource, Object: resource})
	}
	return r
}

func begin(ctx context.Context, set *Set, options Options) *Run {
	r := &Run{ctx: ctx, options: options, set: set, index: fleet.NewIndex(), Unreadable: set.Unreadable, replaced: map[api.Ref]*api.Resource{}}
	if options.Fleet != nil {
		r.index = options.Fleet.Index
	}
	for _, item := range set.Items {
		r.Steps = append(r.Steps, &Step{Item: item})
	}
	return r
}

// Compared reports whether there is an old side: old files or a cluster.
func (r *Run) Compared() bool { return r.options.Old != nil || r.options.Fleet != nil }

// takeStatus does as the API server does, which lets no write to a resource set its status.
func (s *Step) takeStatus() {
	s.Exported = s.Resource.Deployed()
	if s.Old == nil {
		s.Resource.Status, s.Resource.Unapplied = api.Status{}, true
	} else {
		s.Resource.Status = s.Old.Status
	}
}

// surround gives the index the namespaces and the operator that some files describe. Later sets win.
func (r *Run) surround(sets ...*Set) {
	var configMap *operator.ConfigMap
	for _, set := range sets {
		if set == nil || (set == r.options.Old && r.options.Fleet != nil) { // the cluster knows better
			continue
		}
		for name, namespace := range set.namespaces {
			r.index.SetNamespace(name, namespace)
		}
		configMap = cmp.Or(set.configMap, configMap)
	}
	switch {
	case r.options.Operator != nil:
		r.index.SetOperator(r.options.Operator)
	case r.options.Fleet == nil:
		r.index.SetOperator(operator.From(r.options.Guard.Policy().Operator, configMap))
	case configMap != nil && !r.options.Fleet.ApplyConfigMap(*configMap):
		r.Remarks = append(r.Remarks, fmt.Sprintf("ConfigMap %s/%s is ignored, as no trusted operator runs in that namespace", configMap.Namespace, configMap.Name))
	}
}

// plan takes session jobs last, as they inherit what is filled into their clusters.
func (r *Run) plan(mutate func(*Step) guard.Mutation) {
	for _, sessionJobs := range []bool{false, true} {
		steps := slices.DeleteFunc(slices.Clone(r.Steps), func(s *Step) bool { return (s.Resource.Kind == api.KindSessionJob) != sessionJobs })
		for i, mutation := range Each(r, steps, mutate) {
			s := steps[i]
			s.Mutation, s.Object = mutation, mutation.Plan.Apply(s.Resource)
			r.index.Put(s.Object)
		}
	}
}

// waitingWorkers is how many resources are judged at once where look-ups go over the network.
const waitingWorkers = 8

// Each calls f for some steps of r, in parallel.
func Each[Out any](r *Run, steps []*Step, f func(*Step) Out) []Out {
	if r.options.Fleet != nil || r.waits {
		return parallel.MapWith(waitingWorkers, steps, f)
	}
	return parallel.Map(steps, f)
}

func (r *Run) mutate(object, old *api.Resource) guard.Mutation {
	return r.options.Guard.Mutate(r.ctx, r.request(object, old))
}

// FillsInAnyNamespace is the fills of a creation that do not depend on its namespace's name.
func (r *Run) FillsInAnyNamespace(s *Step) []defaults.Fill {
	template := r.options.Guard.Policy().For(s.Resource.Metadata.Namespace, r.evidence()).Defaults.HAStorageDir
	return slices.DeleteFunc(slices.Clone(s.Plan.Fills), func(fill defaults.Fill) bool {
		return fill.Key == defaults.HAStorageDir && strings.Contains(template, "{namespace}")
	})
}

// Resolve works out how a resource would run among the new files.
func (r *Run) Resolve(resource *api.Resource) *workload.Workload {
	return workload.Resolve(resource, r.evidence())
}

// Change is what the operator would make of a step. For a live resource on its own it has no Old.
func (r *Run) Change(s *Step) upgrade.Change {
	next := r.Resolve(s.Object)
	if s.Old == nil || s.Old == s.Resource {
		return upgrade.Plan(nil, next)
	}
	return upgrade.Plan(next.Edited(s.Old), next)
}
