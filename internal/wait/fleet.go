package wait

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// liveFleet gets each resource when it is asked for, so that a wait needs no right to list or watch.
type liveFleet struct {
	workload.Fleet // has the operator's defaults
	client         *kube.Client
}

// LiveFleet is the Fleet for a Waiter.
func LiveFleet(ctx context.Context, client *kube.Client, namespace string) (workload.Fleet, error) {
	loaded, err := fleet.Load(ctx, client, fleet.LoadOptions{Namespaces: []string{namespace}, Kinds: []api.Kind{}})
	if err != nil {
		return nil, err
	}
	return liveFleet{loaded.Index, client}, nil
}

func (f liveFleet) Resource(ctx context.Context, ref api.Ref) (*api.Resource, error) {
	object, err := f.client.Get(ctx, kube.Collection{GroupVersionResource: ref.Kind.Resource(), Namespace: ref.Namespace}, ref.Name)
	switch {
	case apierrors.IsNotFound(err):
		return nil, lookup.ErrAbsent
	case err != nil:
		return nil, err
	}
	return api.Decode(object)
}

func (f liveFleet) WholeResource(ctx context.Context, ref api.Ref) (*api.Resource, error) {
	return f.Resource(ctx, ref)
}
