//go:build operator

package operator_test

import (
	"context"
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/operator/bed"
	"github.com/flink-guard/flink-guard/test/operator/run"
	"github.com/flink-guard/flink-guard/test/operator/scenario"
)

var (
	firstSeed = flag.Uint64("first-seed", 9, "the explorer's first seed")
	seeds     = flag.Uint64("seeds", 4, "how many seeds the explorer runs")
)

func openBed(t *testing.T) *bed.Bed {
	b, err := bed.Open(context.Background()) // The test's own context ends before its clean-up.
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, b.Close()) })
	return b
}

// TestOperator runs the written scenarios and the explorer on the real operator, behind the real webhook.
func TestOperator(t *testing.T) {
	scenarios, err := scenario.Load()
	require.NoError(t, err)
	b := openBed(t)

	test := func(name string, record func(context.Context) (scenario.Recording, error)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			recording, err := record(t.Context())
			verdicts := recording.LiveVerdicts()
			t.Log("\n" + recording.Describe(verdicts))
			require.NoError(t, err)
			assert.Empty(t, recording.Faults(verdicts))
		})
	}
	for _, s := range scenarios {
		test(s.Name, func(ctx context.Context) (scenario.Recording, error) { return run.Scenario(ctx, b, s) })
	}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		test(run.SeedName(seed), func(ctx context.Context) (scenario.Recording, error) { return run.Explore(ctx, b, seed, 10) })
	}
}
