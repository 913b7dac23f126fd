package dryrun

import (
	"context"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// withCommit tells the rules about quotas what else the files ask of a namespace.
type withCommit struct {
	namespace.Objects
	// commits works a namespace's out once, and only if it has a quota.
	commits map[string]func() *namespace.Commit
}

func (r *Run) addCommit() {
	steps := map[string][]*Step{}
	for _, s := range r.Steps {
		steps[s.Resource.Metadata.Namespace] = append(steps[s.Resource.Metadata.Namespace], s)
	}
	for _, gone := range r.removed {
		steps[gone.Resource.Metadata.Namespace] = append(steps[gone.Resource.Metadata.Namespace], &Step{Item: gone.Item, Old: gone.Object})
	}
	source := withCommit{r.objects.Objects, map[string]func() *namespace.Commit{}}
	for name, steps := range steps {
		source.commits[name] = sync.OnceValue(func() *namespace.Commit {
			limits, _ := source.Objects.Limits(r.ctx, name) // it has just answered
			commit := &namespace.Commit{Clusters: map[api.Ref]namespace.Resize{}}
			for _, s := range steps {
				commit.Clusters[s.Resource.Ref()] = namespace.Resize{Before: r.podsOf(s.Old, limits.Ranges), After: r.podsOf(s.Object, limits.Ranges)}
			}
			return commit
		})
	}
	r.objects.Objects = source
}

func (c withCommit) Limits(ctx context.Context, name string) (namespace.Limits, error) {
	limits, err := c.Objects.Limits(ctx, name)
	if commit := c.commits[name]; commit != nil && len(limits.Quotas) > 0 {
		limits.Commit = commit()
	}
	return limits, err
}

// podsOf gives none for a blue/green child, as its parent stands for it.
func (r *Run) podsOf(resource *api.Resource, ranges []*corev1.LimitRange) []namespace.Group {
	if resource == nil || resource.Canary() {
		return nil
	}
	w := r.resolveQuietly(resource)
	if _, isChild := resource.BlueGreenParent(); isChild || !w.Is(workload.Clusters) || w.Spec.Job.Suspended() {
		return nil
	}
	groups, _ := namespace.Demand(w, ranges)
	return groups
}
