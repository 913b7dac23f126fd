package fleet

import (
	"k8s.io/apimachinery/pkg/types"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/internal/evidence/operator"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/policy"
)

// Watched returns all that a Cache needs to get, list and watch.
func Watched(settings policy.Operator) []kube.Collection {
	watched := []kube.Collection{namespaceCollection, operator.Collection(settings)}
	for _, kind := range api.RunningKinds {
		watched = append(watched, flinkCollection(kind, ""))
	}
	return watched
}

// Cache keeps an Index of summaries filled by watches. While a watch is down it goes on
// answering from what it has, and each such answer also counts as a look-up that failed.
type Cache struct {
	*kube.Watches
	index      *Index
	operator   *operator.Tracker
	namespaces *kube.Feed[workload.Namespace]
	onChange   func(api.Ref)
}

// NewCache returns an empty cache, which fills once the watches run.
func NewCache(watches *kube.Watches, settings policy.Operator, trust operator.Trust) *Cache {
	index := NewIndex()
	c := &Cache{Watches: watches, index: index, onChange: func(api.Ref) {}}
	c.operator = operator.Track(watches, settings, trust, index.SetOperators)
	c.namespaces = kube.NewFeed(watches, namespaceCollection, decodeNamespace, kube.Sink[workload.Namespace]{
		Put:    func(key types.NamespacedName, namespace workload.Namespace) { index.SetNamespace(key.Name, namespace) },
		Remove: func(key types.NamespacedName) { index.deleteNamespace(key.Name) },
	})
	watches.Add(c.namespaces)
	feeds := map[api.Kind]*kube.Feed[*api.Resource]{}
	for _, kind := range api.RunningKinds {
		feeds[kind] = kube.NewFeed(watches, flinkCollection(kind, ""), decodeSummary, kube.Sink[*api.Resource]{
			Put: func(_ types.NamespacedName, r *api.Resource) {
				index.Put(r)
				c.onChange(r.Ref())
			},
			Remove: func(key types.NamespacedName) {
				ref := api.Ref{Kind: kind, Namespace: key.Namespace, Name: key.Name}
				index.Delete(ref)
				c.onChange(ref)
			},
		})
		watches.Add(feeds[kind])
	}
	index.gap = func(s scope) error { return feeds[s.kind].StaleIn(s.namespace) }
	return c
}

// OnChange has changed called after each write or removal of a Flink resource. It must be called before Run.
func (c *Cache) OnChange(changed func(api.Ref)) { c.onChange = changed }

// Index is what the cache holds. Callers only read it.
func (c *Cache) Index() *Index { return c.index }

// Follow takes the operator section of a reloaded policy.
func (c *Cache) Follow(settings policy.Operator) { c.operator.Follow(settings) }
