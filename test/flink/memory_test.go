//go:build flink

package flink_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/pkg/flink/memory"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

const mebibyte = 1 << 20

var roles = []memory.Role{memory.JobManager, memory.TaskManager}

func processKey(role memory.Role) string { return memory.Keys(role)[0] }

func getter(c config) func(string) (string, bool) {
	return func(key string) (string, bool) {
		text, ok := c[key]
		return text, ok
	}
}

// memorySettings sets a few of the role's keys, to figures near where sums stop adding up.
func (d dice) memorySettings(role memory.Role) config {
	settings, total := config{}, 400+d.IntN(1<<(10+d.IntN(5)))
	for _, key := range memory.Keys(role) {
		switch {
		case key == processKey(role) && !d.oneIn(6):
			settings[key] = fmt.Sprintf("%dm", total)
		case !d.oneIn(7):
		case key == "jobmanager.heap.size": // the operator, not Flink itself, gives it its meaning
		case d.oneIn(60):
			settings[key] = d.pick("1Gi", "1.5g", "-1", "lots", "9223372036854775807")
		case strings.HasSuffix(key, "fraction"):
			settings[key] = d.pick("0", "0.05", "0.7", "1", fmt.Sprintf("%.2f", d.Float64()), fmt.Sprint(d.Float64()/3), fmt.Sprint(d.Float64()/2))
		case strings.HasSuffix(key, "numberOfBuffers"):
			settings[key] = d.pick("2048", "4096", "20000", "-1")
		case strings.HasSuffix(key, "segment-size"):
			settings[key] = d.pick("4k", "32k", "64k", "48k")
		case strings.HasSuffix(key, "flink.size"), strings.HasSuffix(key, ".max"):
			settings[key] = fmt.Sprintf("%dm", total/2+d.IntN(total/2))
		default:
			settings[key] = d.pick(fmt.Sprintf("%dm", d.IntN(total/3)), fmt.Sprint(d.IntN(total*mebibyte/4)), "128m")
		}
	}
	return settings
}

func TestMemoryDividesExactlyAsFlinkDividesIt(t *testing.T) {
	onEachFlink(t, func(t *testing.T, probe *flinkprobe.Probe) {
		d := newDice(t)
		var cases tally
		for i := range 6000 {
			role := roles[min(i%4, 1)]
			settings := d.memorySettings(role)
			theirs, flinkErr := probe.Memory(role, settings)
			cases.count(refused(t, flinkErr))
			ours, err := memory.Compute(role, probe.Release.Version(), getter(settings))
			require.Equal(t, flinkErr != nil, err != nil, "%v\nFlink: %v\nours: %v", settings, flinkErr, err)
			require.Equal(t, theirs, ours, "%v", settings)
		}
		cases.requireBothWays(t)
	})
}

func TestTheSizeWeOfferIsTheNearestThatFlinkTakes(t *testing.T) {
	onEachFlink(t, func(t *testing.T, probe *flinkprobe.Probe) {
		d := newDice(t)
		for i := range 1000 {
			role := roles[min(i%4, 1)]
			settings := d.memorySettings(role)
			takes := func(size int64) bool {
				resized := maps.Clone(settings)
				resized[processKey(role)] = value.FormatMemory(size)
				_, err := probe.Memory(role, resized)
				return !refused(t, err)
			}
			given, _ := value.Memory(settings[processKey(role)])
			offered, ok := memory.Workable(role, probe.Release.Version(), getter(settings))
			if !ok {
				for size := int64(512 * mebibyte); size <= 64<<30; size *= 2 {
					require.False(t, takes(size), "we offer nothing, but %d works for %v", size, settings)
				}
				continue
			}
			require.True(t, takes(offered), "%d for %v", offered, settings)
			if nearer := offered + max(-mebibyte, min(mebibyte, given-offered)); nearer%mebibyte == 0 && nearer != offered {
				require.False(t, takes(nearer), "%d is nearer than %d for %v", nearer, offered, settings)
			}
		}
	})
}
