package dryrun

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

// Jobs lists every job in the files, the old files and the cluster, each with its earlier versions.
// A blue/green deployment stands for its children.
func (r *Run) Jobs() store.Jobs {
	jobs := store.Jobs{Incomplete: len(r.Unreadable)+len(r.set.Unrendered) > 0}
	var current []*api.Resource
	for _, s := range r.Steps {
		current = append(current, s.Object)
	}
	// Each of these is a whole world, so that a blue/green deployment finds the children that it had there.
	worlds := [][]*api.Resource{withStatus(r.set.Items)}
	if r.options.Old != nil {
		worlds = append(worlds, withStatus(r.options.Old.Items))
	}
	if r.options.Fleet != nil {
		worlds, jobs.Incomplete = append(worlds, r.options.Fleet.Resources), jobs.Incomplete || len(r.options.Fleet.Unreadable) > 0
	}
	earlier := map[api.Ref][]*workload.Workload{}
	for _, world := range worlds {
		byRef := make(map[api.Ref]*api.Resource, len(world))
		for _, resource := range world {
			byRef[resource.Ref()] = resource
		}
		evidence := workload.Among(r.ctx, notYetChanged{r.index, byRef})
		for _, resource := range world {
			earlier[resource.Ref()] = append(earlier[resource.Ref()], workload.Resolve(resource, evidence))
		}
	}

	listed := map[api.Ref]bool{}
	for i, resource := range slices.Concat(current, slices.Concat(worlds...)) {
		ref, inFiles := resource.Ref(), i < len(current)
		parent, isChild := resource.BlueGreenParent()
		if (listed[ref] && !inFiles) || (isChild && earlier[api.Ref{Kind: api.KindBlueGreen, Namespace: ref.Namespace, Name: parent}] != nil) {
			continue
		}
		if w := r.Resolve(resource); w.Is(workload.Jobs) && !resource.Canary() {
			listed[ref], jobs.All = true, append(jobs.All, store.Job{Workload: w, Earlier: earlier[ref], InFiles: inFiles})
		}
	}
	return jobs
}

// withStatus gives the resources as their files have them. A step's has lost its status, as it would in a write.
func withStatus(items []Item) []*api.Resource {
	resources := make([]*api.Resource, len(items))
	for i, item := range items {
		if whole, err := decode(item.Document, item.Resource.Metadata.Namespace); err == nil {
			resources[i] = whole
		} else {
			resources[i] = item.Resource
		}
	}
	return resources
}

// ChangeWith is the change from a step's old object to another resource, with more sources of evidence.
func (r *Run) ChangeWith(s *Step, resource *api.Resource, slow func(*guard.Sources)) upgrade.Change {
	sources := r.sources(false, false)
	slow(&sources)
	next := workload.Resolve(resource, sources.Evidence(r.ctx))
	if s.Old == nil {
		return upgrade.Plan(nil, next)
	}
	return upgrade.Plan(next.Edited(s.Old), next)
}

// Namesakes lists, for each kind and name in the cluster, the namespaces that have it. A Ref here has no namespace.
func (r *Run) Namesakes() map[api.Ref][]string {
	namespaces := map[api.Ref][]string{}
	if r.options.Fleet != nil {
		for _, resource := range r.options.Fleet.Resources {
			ref := api.Ref{Kind: resource.Kind, Name: resource.Metadata.Name}
			namespaces[ref] = append(namespaces[ref], resource.Metadata.Namespace)
		}
	}
	return namespaces
}
