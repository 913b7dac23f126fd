//go:build operator

package operator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/operator/run"
	"github.com/flink-guard/flink-guard/test/operator/scenario"
)

// TestRehearsal shows that a refusal leaves the old job alone, and then pushes the change through to show that it was right.
func TestRehearsal(t *testing.T) {
	scenarios, err := scenario.LoadRehearsal()
	require.NoError(t, err)
	require.NotEmpty(t, scenarios)
	b := openBed(t)
	b.Rehearses = true
	for _, s := range scenarios {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			steps, err := s.AllSteps()
			require.NoError(t, err)
			r, err := run.New(t.Context(), b, s.Name)
			require.NoError(t, err)
			defer func() { assert.NoError(t, r.Close()) }()
			b.Kubectl("", "create", "secret", "generic", "keys", "--namespace", r.Namespace, "--from-literal=KEY=hunter2").Must(t)

			for i, step := range steps {
				before, err := r.Lives(t.Context())
				require.NoError(t, err)
				r.Denied = func() {
					after, err := r.Lives(t.Context())
					assert.NoError(t, err)
					assert.Equal(t, before, after, "step %d", i+1)
				}
				record, err := r.Do(t.Context(), step)
				require.NoError(t, err)
				assert.Contains(t, record.Live.Message, r.Expand(step.Says), "step %d", i+1)
				assert.NotContains(t, record.Live.Message, "hunter2", "step %d", i+1)
				if step.Denied == "" {
					assert.NotContains(t, record.Live.Warned, "not-checked", "step %d: %s", i+1, record.Live.Message)
				}
			}
			verdicts := r.Recording.LiveVerdicts()
			t.Log("\n" + r.Recording.Describe(verdicts))
			assert.Empty(t, r.Recording.Faults(verdicts))
		})
	}
}
