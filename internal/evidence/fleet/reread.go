package fleet

import (
	"context"
	"errors"
	"maps"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// Reread reads again what the view has given out from the cache, and these members of the fleet.
// It never lists: a namespace may hold thousands of jobs. What cannot be read stays as it was cached.
func (v *View) Reread(ctx context.Context, members []api.Ref) (changed bool, failures []lookup.Failure) {
	note := func(what string, differs bool, err error) {
		if err != nil && !errors.Is(err, lookup.ErrAbsent) {
			failures = append(failures, lookup.Failure{What: "the latest version of " + what, Err: err})
		} else if differs {
			changed = true
		}
	}
	cached := v.resources
	v.resources = nil
	for _, ref := range members {
		if r, err := v.cache.index.Resource(ctx, ref); err == nil {
			cached = append(cached, r)
		}
	}
	for _, r := range cached {
		if _, tried := v.live[r.Ref()]; !tried || !v.reread {
			current, err := v.WholeResource(ctx, r.Ref())
			note(r.Ref().String(), current == nil || current.Metadata.ResourceVersion != r.Metadata.ResourceVersion, err)
		}
	}
	if !v.reread {
		v.reread = true
		differs, err := v.rereadNamespace(ctx)
		note("namespace "+redact.Quote(v.namespace), differs, err)
		differs, err = v.rereadOperator(ctx)
		note("the operator's defaults", differs, err)
	}
	return changed, failures
}

func (v *View) rereadNamespace(ctx context.Context) (differs bool, err error) {
	if v.namespace == "" {
		return false, nil
	}
	cached, _ := v.cache.index.Namespace(ctx, v.namespace)
	current, err := readLive(ctx, v, namespaceCollection, v.namespace, decodeNamespace)
	if err != nil {
		return false, err
	}
	v.liveNamespace = &current
	return current.Terminating != cached.Terminating || !maps.Equal(current.Labels, cached.Labels), nil
}

func (v *View) rereadOperator(ctx context.Context) (differs bool, err error) {
	ctx, cancel := v.budget(ctx)
	defer cancel()
	if v.liveOperator, err = v.cache.operator.Reread(ctx, v.operateIn); err != nil {
		return false, kube.ForTenants(err)
	}
	return v.liveOperator != nil, nil
}
