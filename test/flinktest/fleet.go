package flinktest

import (
	"context"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

// Cached stands for a cache of summaries, with the API server behind it.
type Cached struct {
	*fleet.Index
	whole map[api.Ref]*api.Resource
}

// NewCached is empty.
func NewCached() *Cached { return &Cached{Index: fleet.NewIndex(), whole: map[api.Ref]*api.Resource{}} }

// Put stores a resource.
func (c *Cached) Put(r *api.Resource) {
	c.Index.Put(r.Summary())
	c.whole[r.Ref()] = r
}

// WholeResource reads from the API server.
func (c *Cached) WholeResource(ctx context.Context, ref api.Ref) (*api.Resource, error) {
	if r := c.whole[ref]; r != nil {
		return r, nil
	}
	return c.Resource(ctx, ref)
}
