//go:build flink

package flink_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/pkg/flink/memory"
	"github.com/flink-guard/flink-guard/pkg/flink/option"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// ranged are the keys that config-value also holds to a range, which parsing does not check.
var ranged = []string{"execution.checkpointing.interval", "execution.checkpointing.timeout", "taskmanager.numberOfTaskSlots"}

// overwritten are the keys that the operator sets from the spec's own fields.
var overwritten = []string{"parallelism.default", processKey(memory.JobManager), processKey(memory.TaskManager)}

func TestAValueIsReportedExactlyWhenFlinkCannotParseIt(t *testing.T) {
	onEachBench(t, func(b bench) {
		options, d := option.For(b.probe.Release.Version()), newDice(b.T)
		var cases tally
		for _, group := range typedOptions(b.T, b.probe) {
			for range 150 {
				declared := group[d.IntN(len(group))]
				key, text := declared.Key, d.text(options.Lookup(declared.Key))
				if slices.Contains(ranged, key) || slices.Contains(overwritten, key) {
					continue
				}
				_, err := b.probe.Value(declared, config{key: text})
				if err == nil && option.CheckItems(options.Lookup(key), text) != nil {
					continue // Flink parses the items later
				}
				cases.count(refused(b.T, err))
				_, verdict := b.admit(nil, b.application(set(key, text)))
				reported := finding(verdict, "config-value")
				require.Equal(b, err != nil, reported.Rule != "", "%s: %q\nFlink: %v\nours: %v", key, text, err, reported)
			}
		}
		cases.requireBothWays(b.T)
	})
}

// Flink parses a value only when it needs it, so each denial is tried on a job.
func TestAValueIsDeniedOnlyWhereFlinkReadsIt(t *testing.T) {
	onEachBench(t, func(b bench) {
		tried := map[string]bool{}
		for _, job := range [][]edit{
			nil,
			{set(backendKey, "rocksdb"), set("restart-strategy", "fixed-delay")},
			{set("restart-strategy", "exponential-delay")},
			{set("restart-strategy", "failure-rate")},
		} {
			for _, declared := range slices.Concat(typedOptions(b.T, b.probe)...) {
				key := declared.Key
				if tried[key] || !readByAMiniCluster(key) {
					continue
				}
				stored, verdict := b.admit(nil, b.edited(b.application(job...), set(key, "junk")))
				if finding(verdict, "config-value").Action == rule.Deny {
					tried[key] = true
					_, err := b.start(stored, "", flinkprobe.NoSnapshot)
					assert.True(b, refused(b.T, err), "we deny a bad %s, but the job runs", key)
				}
			}
		}
		b.Logf("tried %d keys", len(tried))
		require.NotEmpty(b, tried)
	})
}

func TestABadOverrideIsDeniedOnlyIfItCanNameAVertex(t *testing.T) {
	onEachBenchSince(t, "1.17", func(b bench) {
		for _, id := range []string{"source", b.launch(lastState, b.application()).Vertex} {
			b.run(id, func(b bench) { b.create([]string{"config-value"}, set(option.VertexOverrides, id+":two")) })
		}
	})
}

// readByAMiniCluster leaves out what only a process on Kubernetes reads. Memory has a test of its own.
func readByAMiniCluster(key string) bool {
	return !strings.HasPrefix(key, "kubernetes.") && key != "rest.port" && key != "jobmanager.rpc.port" &&
		!slices.Contains(memory.Keys(memory.JobManager), key) && !slices.Contains(memory.Keys(memory.TaskManager), key)
}

func TestAValueOutOfRangeIsDeniedExactlyWhenTheJobDoesNotStart(t *testing.T) {
	mayTimeOut := set("execution.checkpointing.tolerable-failed-checkpoints", 1000000)
	onEachBench(t, func(b bench) {
		for _, test := range [][2]string{
			{"execution.checkpointing.interval", "10ms"},
			{"execution.checkpointing.interval", "9ms"},
			{"execution.checkpointing.interval", "0"},
			{"execution.checkpointing.timeout", "10ms"},
			{"execution.checkpointing.timeout", "9ms"},
			{"execution.checkpointing.timeout", "0"},
		} {
			b.run(test[0]+"="+test[1], func(b bench) { b.create([]string{"config-value"}, set(test[0], test[1]), mayTimeOut) })
		}
	})
}
