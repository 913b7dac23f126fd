// Package fleet knows the Flink resources, with their namespaces and operators. An Index holds them,
// a Cache keeps one filled by watches, and Load fills one once. It only ever reads from the API server.
// It may import the packages kube and operator, pkg/policy and those below it.
package fleet

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Index is a source of evidence in memory, safe for concurrent use. No lookup scans it.
type Index struct {
	mu          sync.RWMutex
	contents    contents
	namespaces  map[string]workload.Namespace
	sessionJobs groups[api.Ref]
	slotsNeeded map[api.Ref]int64 // by session cluster
	users       groups[string]
	// gap says why some resources may be missing or out of date, or is nil. It is set before the index is used.
	gap func(scope) error
}

// NewIndex returns an empty index without operator defaults. What it lacks is unknown.
func NewIndex() *Index {
	return &Index{
		contents:    contents{entries: map[api.Ref]*entry{}, complete: map[scope]bool{}},
		namespaces:  map[string]workload.Namespace{},
		sessionJobs: groups[api.Ref]{},
		slotsNeeded: map[api.Ref]int64{},
		users:       groups[string]{},
		gap:         func(scope) error { return nil },
	}
}

// Operator returns the version and defaults of a namespace's operator, or nil.
func (x *Index) Operator(ctx context.Context, namespace string) (*config.Operator, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.contents.Operator(ctx, namespace)
}

// Resource finds a resource.
func (x *Index) Resource(ctx context.Context, ref api.Ref) (*api.Resource, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.contents.Resource(ctx, ref)
}

// WholeResource cannot tell: the index does not know whether it was given summaries.
func (*Index) WholeResource(context.Context, api.Ref) (*api.Resource, error) {
	return nil, lookup.ErrUnknown
}

// Get is Resource for those who are not judging a request.
func (x *Index) Get(ref api.Ref) (*api.Resource, lookup.Outcome) {
	return workload.Get(workload.Among(context.Background(), x), ref)
}

// Refs lists every resource, in no order.
func (x *Index) Refs() []api.Ref {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return slices.Collect(maps.Keys(x.contents.entries))
}

// SessionJobs returns the jobs that name a session cluster, whether or not it exists.
func (x *Index) SessionJobs(_ context.Context, cluster api.Ref) ([]*api.Resource, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return slices.Collect(resources(x.sessionJobs[cluster])), lookup.Partial(x.gap(scope{api.KindSessionJob, cluster.Namespace}))
}

// SlotsNeeded returns the slots that a session cluster's jobs need, but for one of them.
func (x *Index) SlotsNeeded(_ context.Context, jobs workload.OtherJobs) (int64, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	slots := x.slotsNeeded[jobs.Cluster]
	if e := x.contents.entries[jobs.Except]; e != nil && e.cluster == jobs.Cluster {
		slots -= e.slots
	}
	return slots, lookup.Partial(x.gap(scope{api.KindSessionJob, jobs.Cluster.Namespace}))
}

// UsersOf yields the resources that keep state at a location. The loop may use the index.
func (x *Index) UsersOf(_ context.Context, location string) (iter.Seq[*api.Resource], error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	var gap error
	for _, kind := range api.RunningKinds {
		gap = cmp.Or(gap, x.gap(scope{kind: kind}))
	}
	return resources(x.users[location]), lookup.Partial(gap)
}

// Namespace finds a namespace. One that the index lacks is unknown.
func (x *Index) Namespace(_ context.Context, name string) (workload.Namespace, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	namespace, known := x.namespaces[name]
	if !known {
		return namespace, lookup.ErrUnknown
	}
	return namespace, nil
}

// contents is the source of evidence for those who already hold the index's lock.
type contents struct {
	workload.UnknownFleet
	operators func(namespace string) *config.Operator
	entries   map[api.Ref]*entry
	complete  map[scope]bool
}

// scope is one kind in one namespace, or in all if the namespace is empty.
type scope struct {
	kind      api.Kind
	namespace string
}

func (c *contents) Operator(_ context.Context, namespace string) (*config.Operator, error) {
	if c.operators == nil {
		return nil, lookup.ErrUnknown
	}
	return c.operators(namespace), nil
}

func (c *contents) Resource(_ context.Context, ref api.Ref) (*api.Resource, error) {
	if e := c.entries[ref]; e != nil {
		return e.resource.Load(), nil
	}
	if c.complete[scope{kind: ref.Kind}] || c.complete[scope{ref.Kind, ref.Namespace}] {
		return nil, lookup.ErrAbsent
	}
	return nil, lookup.ErrUnknown
}

// entry is a resource and the groups that it is filed under.
type entry struct {
	resource  atomic.Pointer[api.Resource]
	cluster   api.Ref // zero unless it is a session job
	slots     int64   // counted in its cluster's slotsNeeded
	locations []string
}

// groups files entries by key. A group's members are never overwritten, so a reader may go on
// ranging over one after it has let go of the lock.
type groups[K comparable] map[K][]*entry

func (g groups[K]) add(key K, e *entry) { g[key] = append(g[key], e) }

func (g groups[K]) remove(key K, e *entry) {
	rest := slices.DeleteFunc(slices.Clone(g[key]), func(other *entry) bool { return other == e })
	if len(rest) == 0 {
		delete(g, key)
		return
	}
	g[key] = rest
}

func resources(group []*entry) iter.Seq[*api.Resource] {
	return func(yield func(*api.Resource) bool) {
		for _, e := range group {
			if !yield(e.resource.Load()) {
				return
			}
		}
	}
}
