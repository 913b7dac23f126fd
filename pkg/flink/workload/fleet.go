package workload

import (
	"context"
	"iter"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
)

// Fleet knows the other Flink resources, their namespaces and their operators. A resource from a cache may be a summary.
type Fleet interface {
	Resource(ctx context.Context, ref api.Ref) (*api.Resource, error)
	// WholeResource finds all of a resource of which Resource may give only a summary.
	WholeResource(ctx context.Context, ref api.Ref) (*api.Resource, error)
	// Operator is the one that runs a namespace's resources. A nil one has no defaults.
	Operator(ctx context.Context, namespace string) (*config.Operator, error)
	Namespace(ctx context.Context, name string) (Namespace, error)
	// SessionJobs are the jobs that name a session cluster.
	SessionJobs(ctx context.Context, cluster api.Ref) ([]*api.Resource, error)
	// SlotsNeeded is the sum of SlotsNeeded over those jobs.
	SlotsNeeded(ctx context.Context, jobs OtherJobs) (int64, error)
	// UsersOf yields the resources that have a StateLocation with this ID.
	UsersOf(ctx context.Context, location string) (iter.Seq[*api.Resource], error)
}

// FleetSource is where a request has its Fleet.
const FleetSource = lookup.Source[Fleet](lookup.Fleet)

// Among is the evidence of a fleet, and of nothing else.
func Among(ctx context.Context, fleet Fleet) *lookup.Evidence {
	e := lookup.New(ctx)
	FleetSource.Provide(e, fleet)
	return e
}

// Namespace is what rules and policies ask about a namespace.
type Namespace struct {
	Labels      map[string]string
	Terminating bool
}

// OtherJobs are the jobs of a session cluster, leaving out the one that is being judged.
type OtherJobs struct{ Cluster, Except api.Ref }

// UnknownFleet can tell nothing. Embed it in a Fleet that answers only some questions.
type UnknownFleet struct{}

// Resource cannot tell.
func (UnknownFleet) Resource(context.Context, api.Ref) (*api.Resource, error) {
	return nil, lookup.ErrUnknown
}

// WholeResource cannot tell.
func (UnknownFleet) WholeResource(context.Context, api.Ref) (*api.Resource, error) {
	return nil, lookup.ErrUnknown
}

// Operator cannot tell.
func (UnknownFleet) Operator(context.Context, string) (*config.Operator, error) {
	return nil, lookup.ErrUnknown
}

// Namespace cannot tell.
func (UnknownFleet) Namespace(context.Context, string) (Namespace, error) {
	return Namespace{}, lookup.ErrUnknown
}

// SessionJobs cannot tell.
func (UnknownFleet) SessionJobs(context.Context, api.Ref) ([]*api.Resource, error) {
	return nil, lookup.ErrUnknown
}

// SlotsNeeded cannot tell.
func (UnknownFleet) SlotsNeeded(context.Context, OtherJobs) (int64, error) {
	return 0, lookup.ErrUnknown
}

// UsersOf cannot tell.
func (UnknownFleet) UsersOf(context.Context, string) (iter.Seq[*api.Resource], error) {
	return nil, lookup.ErrUnknown
}
