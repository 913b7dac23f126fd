package guard_test

import (
	"context"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

func (s *surroundings) Latest(context.Context, store.Search) (none *store.Latest, _ error) {
	return none, s.call(lookup.Stores, s.absence)
}

func (*surroundings) LatestPath(context.Context, *workload.Workload) (string, error) {
	return "", lookup.ErrUnknown
}

func (s *surroundings) Gaps(context.Context, store.SnapshotOf) (none store.Gaps, _ error) {
	return none, s.call(lookup.Stores, nil)
}
