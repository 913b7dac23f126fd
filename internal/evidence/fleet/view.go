package fleet

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"go.uber.org/zap"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// liveReadBudget is the time that all the live reads of one request share.
const liveReadBudget = 2 * time.Second

// View is the cluster as one request sees it, for one goroutine. It answers from the cache, and reads
// from the API server only what the cache lacks, or what a denial rests on.
type View struct {
	cache    *Cache
	deadline time.Time

	// What has been given out from the cache, and so could be out of date.
	resources            []*api.Resource
	namespace, operateIn string

	// What has been read live. It wins over the cache.
	live          map[api.Ref]reading
	liveNamespace *workload.Namespace
	liveOperator  *config.Operator
	reread        bool
}

// reading is a whole resource, or why there is none.
type reading struct {
	resource *api.Resource
	err      error
}

func (r reading) failed() bool { return r.err != nil && !errors.Is(r.err, lookup.ErrAbsent) }

// View starts a request.
func (c *Cache) View() *View { return &View{cache: c} }

// Operator returns the version and defaults of a namespace's operator.
func (v *View) Operator(ctx context.Context, namespace string) (*config.Operator, error) {
	if v.operateIn = cmp.Or(v.operateIn, namespace); v.liveOperator != nil && namespace == v.operateIn {
		return v.liveOperator, nil
	}
	cached, err := v.cache.index.Operator(ctx, namespace)
	return cached, cmp.Or(err, lookup.Partial(v.cache.operator.Stale()))
}

// Resource finds a resource. One that is cached is a summary. A cache that is stale comes second to the API server.
func (v *View) Resource(ctx context.Context, ref api.Ref) (*api.Resource, error) {
	cached, _ := v.cache.index.Resource(ctx, ref)
	if _, read := v.live[ref]; cached != nil && !read && v.cache.index.gap(scope{kind: ref.Kind}) == nil {
		v.resources = append(v.resources, cached)
		return cached, nil
	}
	current, err := v.WholeResource(ctx, ref)
	if cached != nil && v.live[ref].failed() {
		return cached, lookup.Partial(err)
	}
	return current, err
}

// WholeResource reads a resource from the API server, once.
func (v *View) WholeResource(ctx context.Context, ref api.Ref) (*api.Resource, error) {
	read, ok := v.live[ref]
	if !ok {
		read.resource, read.err = readLive(ctx, v, flinkCollection(ref.Kind, ref.Namespace), ref.Name, api.Decode)
		if v.live == nil {
			v.live = map[api.Ref]reading{}
		}
		v.live[ref] = read
	}
	return read.resource, read.err
}

// Namespace finds a namespace.
func (v *View) Namespace(ctx context.Context, name string) (workload.Namespace, error) {
	if v.liveNamespace != nil && name == v.namespace {
		return *v.liveNamespace, nil
	}
	cached, uncached := v.cache.index.Namespace(ctx, name)
	if uncached == nil && v.cache.namespaces.Stale() == nil {
		v.namespace = cmp.Or(v.namespace, name)
		return cached, nil
	}
	current, err := readLive(ctx, v, namespaceCollection, name, decodeNamespace)
	if uncached == nil && err != nil && !errors.Is(err, lookup.ErrAbsent) {
		return cached, lookup.Partial(err)
	}
	return current, err
}

// SessionJobs returns the jobs that name a session cluster.
func (v *View) SessionJobs(ctx context.Context, cluster api.Ref) ([]*api.Resource, error) {
	cached, err := v.cache.index.SessionJobs(ctx, cluster)
	if len(v.live) == 0 {
		return cached, err
	}
	return slices.Collect(v.current(slices.Values(cached), func(job *api.Resource) bool { return clusterOf(job) == cluster })), err
}

// SlotsNeeded returns the slots that a session cluster's jobs need, but for one of them.
func (v *View) SlotsNeeded(ctx context.Context, jobs workload.OtherJobs) (int64, error) {
	return v.cache.index.SlotsNeeded(ctx, jobs)
}

// UsersOf yields the resources that keep state at a location.
func (v *View) UsersOf(ctx context.Context, location string) (iter.Seq[*api.Resource], error) {
	cached, err := v.cache.index.UsersOf(ctx, location)
	return v.current(cached, func(r *api.Resource) bool {
		locations, _ := needsOf(r, workload.Among(ctx, v))
		return slices.Contains(locations, location)
	}), err
}

// current replaces the cached members of a group that have been read live, and drops those that have left it.
func (v *View) current(cached iter.Seq[*api.Resource], belongs func(*api.Resource) bool) iter.Seq[*api.Resource] {
	return func(yield func(*api.Resource) bool) {
		for r := range cached {
			if read, ok := v.live[r.Ref()]; ok && !read.failed() {
				if r = read.resource; r == nil || !belongs(r) {
					continue
				}
			}
			if !yield(r) {
				return
			}
		}
	}
}

func readLive[T any](ctx context.Context, v *View, from kube.Collection, name string, decode func([]byte) (T, error)) (none T, err error) {
	// Names come from users' specs. One that no object can have is not worth a request.
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return none, lookup.ErrAbsent
	}
	ctx, cancel := v.budget(ctx)
	defer cancel()
	object, err := v.cache.Client.Get(ctx, from, name)
	switch {
	case apierrors.IsNotFound(err):
		return none, lookup.ErrAbsent
	case err != nil:
		v.cache.Log.Warn("a live read failed", zap.Stringer("from", from), zap.String("name", name), zap.Error(err))
		return none, kube.ForTenants(err)
	}
	return decode(object)
}

func (v *View) budget(ctx context.Context) (context.Context, context.CancelFunc) {
	if v.deadline.IsZero() {
		v.deadline = time.Now().Add(liveReadBudget)
	}
	return context.WithDeadline(ctx, v.deadline)
}
