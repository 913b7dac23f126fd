package guard

import (
	"context"

	"github.com/flink-guard/flink-guard/pkg/flink/container"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Sources are the adapters that answer look-ups. A front end fills in those that it can afford. See package lookup.
type Sources struct {
	Fleet workload.Fleet
	// Cache is set if the Fleet answers from one.
	Cache Cache

	Objects namespace.Objects
	Secrets namespace.Secrets
	Nodes   namespace.Nodes
	DryRuns namespace.DryRuns

	Jobs running.Jobs

	Images    container.Images
	Stores    store.Stores
	Snapshots upgrade.Snapshots
	Graphs    upgrade.Graphs

	Predecessors upgrade.Predecessors
}

// Evidence starts a request that asks these sources.
func (s *Sources) Evidence(ctx context.Context) *lookup.Evidence {
	e := workload.Among(ctx, s.Fleet)
	namespace.ObjectSource.Provide(e, s.Objects)
	namespace.SecretSource.Provide(e, s.Secrets)
	namespace.NodeSource.Provide(e, s.Nodes)
	namespace.DryRunSource.Provide(e, s.DryRuns)
	running.JobSource.Provide(e, s.Jobs)
	container.ImageSource.Provide(e, s.Images)
	store.Source.Provide(e, s.Stores)
	upgrade.SnapshotSource.Provide(e, s.Snapshots)
	upgrade.GraphSource.Provide(e, s.Graphs)
	upgrade.PredecessorSource.Provide(e, s.Predecessors)
	return e
}
