package operator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/test/operator/replay"
	"github.com/flink-guard/flink-guard/test/operator/scenario"
)

// Each of these runs ends with the redeploy of a dead job. As that makes nothing worse, the replay would let it pass.
func TestARedeployThatCannotWorkIsDenied(t *testing.T) {
	g, err := guard.Load(nil)
	require.NoError(t, err)
	for name, rule := range map[string]string{
		"seed-7105": "max-parallelism-change", "seed-7109": "parallelism-beyond-state", "seed-7111": "max-parallelism-change",
	} {
		recording, err := scenario.Read(scenario.Recordings(), name)
		require.NoError(t, err)
		verdicts, err := replay.Verdicts(t.Context(), g, recording, replay.Options{})
		require.NoError(t, err)
		last := len(verdicts) - 1
		assert.Contains(t, recording.Records[last].Step.Job, "savepointRedeployNonce", name)
		assert.Equal(t, scenario.Dead, recording.Records[last].Outcome, name)
		assert.Equal(t, []string{rule}, verdicts[last].Denied, name)
	}
}
