package fleet

import (
	"context"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Put adds or replaces a resource, which must not be changed afterwards.
func (x *Index) Put(r *api.Resource) {
	x.mu.Lock()
	defer x.mu.Unlock()
	ref := r.Ref()
	e := x.contents.entries[ref]
	if e == nil {
		e = &entry{}
		x.contents.entries[ref] = e
	}
	before := e.resource.Swap(r)
	x.countSlots(e, 0)
	x.fileUnderCluster(e, clusterOf(r))
	x.refresh(e)
	// The operator writes a cluster's status often, and that changes nothing for its jobs.
	if m := r.Metadata; before == nil || r.FromFile() || m.UID == "" || m.UID != before.Metadata.UID || m.Generation != before.Metadata.Generation {
		x.refreshJobsOf(ref)
	}
}

// Delete removes a resource, if it is there.
func (x *Index) Delete(ref api.Ref) {
	x.mu.Lock()
	defer x.mu.Unlock()
	e := x.contents.entries[ref]
	if e == nil {
		return
	}
	delete(x.contents.entries, ref)
	x.countSlots(e, 0)
	x.fileUnderCluster(e, api.Ref{})
	x.fileUnderLocations(e, nil)
	x.refreshJobsOf(ref)
}

// SetOperator gives every namespace the same operator; nil has no defaults.
func (x *Index) SetOperator(operator *config.Operator) {
	x.SetOperators(func(string) *config.Operator { return operator })
}

// SetOperators says which operator runs each namespace. The function must always give the same answers.
func (x *Index) SetOperators(operators func(namespace string) *config.Operator) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.contents.operators = operators
	for _, e := range x.contents.entries {
		x.refresh(e)
	}
}

// SetNamespace adds or replaces a namespace.
func (x *Index) SetNamespace(name string, namespace workload.Namespace) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.namespaces[name] = namespace
}

// SetComplete says that the index holds every resource there is, so what it lacks is absent.
func (x *Index) SetComplete() {
	for _, kind := range api.Kinds {
		x.setComplete(scope{kind: kind})
	}
}

func (x *Index) setComplete(s scope) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.contents.complete[s] = true
}

func (x *Index) deleteNamespace(name string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	delete(x.namespaces, name)
}

// A session job inherits its state locations from its cluster.
func (x *Index) refreshJobsOf(cluster api.Ref) {
	for _, job := range x.sessionJobs[cluster] {
		x.refresh(job)
	}
}

// refresh files an entry under what it would run with, which its cluster and the operator also decide.
func (x *Index) refresh(e *entry) {
	locations, slots := needsOf(e.resource.Load(), workload.Among(context.Background(), &x.contents))
	x.fileUnderLocations(e, locations)
	x.countSlots(e, slots)
}

func (x *Index) fileUnderLocations(e *entry, locations []string) {
	if slices.Equal(e.locations, locations) {
		return
	}
	for _, location := range e.locations {
		x.users.remove(location, e)
	}
	for _, location := range locations {
		x.users.add(location, e)
	}
	e.locations = locations
}

func (x *Index) fileUnderCluster(e *entry, cluster api.Ref) {
	if e.cluster == cluster {
		return
	}
	if e.cluster != (api.Ref{}) {
		x.sessionJobs.remove(e.cluster, e)
	}
	if cluster != (api.Ref{}) {
		x.sessionJobs.add(cluster, e)
	}
	e.cluster = cluster
}

func (x *Index) countSlots(e *entry, slots int64) {
	x.slotsNeeded[e.cluster] += slots - e.slots
	if e.slots = slots; x.slotsNeeded[e.cluster] == 0 {
		delete(x.slotsNeeded, e.cluster)
	}
}

// needsOf finds nothing rather than panic: a stored resource would otherwise bring down
// every replica, at every start. The engine reports the panic when it judges that resource.
func needsOf(r *api.Resource, evidence *lookup.Evidence) (locations []string, slots int64) {
	defer func() { _ = recover() }()
	if r.NeverRuns() { // nothing of it was judged, so it must not stand in another's way
		return nil, 0
	}
	w := workload.Resolve(r, evidence)
	for _, location := range w.StateLocations() {
		locations = append(locations, location.ID)
	}
	if checkpoints := w.CheckpointLocation(); checkpoints != "" {
		locations = append(locations, checkpoints)
	}
	return locations, w.SlotsNeeded()
}

func clusterOf(r *api.Resource) api.Ref {
	if r.Kind != api.KindSessionJob || r.Spec == nil {
		return api.Ref{}
	}
	return api.Ref{Kind: api.KindDeployment, Namespace: r.Metadata.Namespace, Name: r.Spec.DeploymentName}
}
