//go:build flink

package flink_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	model "github.com/flink-guard/flink-guard/pkg/flink/upgrade"
)

// A plain job's state is the easiest to read, so a release that refuses it refuses any.
func TestOnlyTheDowngradesThatFailAreDenied(t *testing.T) {
	steps := flinkprobe.Steps{"source in", "pace pace", "count count", "buffer buffer"}
	releases := chosenReleases(t)
	for _, c := range []struct {
		backend string
		end     flinkprobe.Snapshot
	}{{"hashmap", flinkprobe.CanonicalSavepoint}, {"rocksdb", flinkprobe.NativeSavepoint}} {
		settings := config{"state.backend": c.backend, "state.backend.type": c.backend, "state.backend.incremental": "true", "execution.checkpointing.incremental": "true"}
		for i, newer := range releases[1:] {
			written, err := probeOf(t, newer).RunSteps(settings, steps, c.end)
			require.NoError(t, err, newer.Name)
			restore := config{"execution.savepoint.path": written.Snapshot, "execution.state-recovery.path": written.Snapshot}
			maps.Copy(restore, settings)
			for _, older := range releases[:i+1] {
				outcome, err := probeOf(t, older).RunSteps(restore, steps, flinkprobe.NoSnapshot)
				fails := refused(t, err)
				if fails {
					t.Logf("%s, %s to %s: %.150s", c.backend, newer.Name, older.Name, err.Error()[strings.LastIndexByte(strings.TrimSpace(err.Error()), '\n')+1:])
				} else {
					assert.Equal(t, written.Written, outcome.Found)
				}
				assert.Equal(t, fails, model.CannotRead(older.Version(), newer.Version()), "%s, %s to %s", c.backend, newer.Name, older.Name)
			}
		}
	}
}
