package cluster

import (
	"context"
	"slices"
	"sync"

	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/types"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/policy"
)

// Watched returns all that a Cache needs to get, list and watch.
func Watched(operator policy.Operator) []Collection {
	watched := []Collection{namespaceCollection, configMapCollection(operator)}
	for _, kind := range api.RunningKinds {
		watched = append(watched, flinkCollection(kind, ""))
	}
	return watched
}

// Cache keeps an Index of summaries filled by watches. While the API server is away it
// goes on answering from what it has.
type Cache struct {
	client   *Client
	log      *zap.Logger
	index    *Index
	operator *operatorTracker
	feeds    []runner
	onChange func(api.Ref)
}

type runner interface {
	run(ctx context.Context)
	hasAnswer() bool
}

// NewCache returns an empty cache; Run fills it.
func NewCache(client *Client, operator policy.Operator, log *zap.Logger) *Cache {
	index := NewIndex()
	c := &Cache{client: client, log: log, index: index, onChange: func(api.Ref) {}}
	c.operator = newOperatorTracker(c, operator)
	c.feeds = []runner{c.operator, newFeed(c, namespaceCollection, decodeNamespace, sink[workload.Namespace]{
		put:    func(key types.NamespacedName, namespace workload.Namespace) { index.SetNamespace(key.Name, namespace) },
		remove: func(key types.NamespacedName) { index.deleteNamespace(key.Name) },
	})}
	for _, kind := range api.RunningKinds {
		c.watch(newFeed(c, flinkCollection(kind, ""), decodeSummary, sink[*api.Resource]{
			put: func(_ types.NamespacedName, r *api.Resource) {
				index.Put(r)
				c.onChange(r.Ref())
			},
			remove: func(key types.NamespacedName) {
				ref := api.Ref{Kind: kind, Namespace: key.Namespace, Name: key.Name}
				index.Delete(ref)
				c.onChange(ref)
			},
		}))
	}
	return c
}

// OnChange has changed called after each write or removal of a Flink resource. It must be called before Run.
func (c *Cache) OnChange(changed func(api.Ref)) { c.onChange = changed }

// watch adds a feed. It must be called before Run.
func (c *Cache) watch(f runner) { c.feeds = append(c.feeds, f) }

// Index is what the cache holds. Callers only read it.
func (c *Cache) Index() *Index { return c.index }

// Run watches until ctx ends.
func (c *Cache) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, f := range c.feeds {
		running.Go(func() { f.run(ctx) })
	}
	running.Wait()
}

// Synced reports whether every first list has been answered, if only with "no such CRD" or
// "forbidden". Once true, it stays true.
func (c *Cache) Synced() bool {
	return !slices.ContainsFunc(c.feeds, func(f runner) bool { return !f.hasAnswer() })
}

// Follow takes the operator section of a reloaded policy.
func (c *Cache) Follow(operator policy.Operator) { c.operator.follow(operator) }
