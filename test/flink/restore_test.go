//go:build flink

package flink_test

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	flinkupgrade "github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/sample"
)

// upgrade is a way in which the operator carries state over a restart.
type upgrade struct {
	name     string
	edits    []edit
	snapshot flinkprobe.Snapshot
}

var (
	// A retained checkpoint stands in for the one that HA metadata points to.
	lastState = upgrade{"last-state", nil, flinkprobe.Checkpoint}
	canonical = upgrade{"canonical savepoint", []edit{upgradeMode("savepoint")}, flinkprobe.CanonicalSavepoint}
	native    = upgrade{"native savepoint", []edit{upgradeMode("savepoint"), set("kubernetes.operator.savepoint.format.type", "NATIVE")}, flinkprobe.NativeSavepoint}
)

// live is a job that has run well, and the state that it leaves for an upgrade.
type live struct {
	object sample.Object
	flinkprobe.Outcome
}

// launch starts a job as it is written, as one that is older than flink-guard would be.
func (b bench) launch(by upgrade, o sample.Object) live {
	o = b.edited(o, by.edits...)
	outcome, err := b.start(o, "", by.snapshot)
	require.NoError(b, err)
	require.False(b, outcome.Restored, "a new job found state")
	return live{sample.Running(o), outcome}
}

// change asserts that we deny an update exactly if Flink cannot restore after it.
func (b bench) change(job live, end flinkprobe.Snapshot, ruleIDs []string, edits ...edit) live {
	b.Helper()
	stored, verdict := b.admit(job.object, b.edited(job.object, edits...))
	outcome, err := b.start(stored, job.Snapshot, end)
	b.agree(verdict, err, ruleIDs...)
	assert.Equal(b, err == nil, outcome.Restored, "the job ran without its state")
	b.Logf("restored: %t; denied by %v", outcome.Restored, denials(verdict))
	stored["status"] = sample.Status(stored)
	return live{stored, outcome}
}

var keyGroupRules = []string{"max-parallelism-change", "parallelism-beyond-state", "parallelism-range"}

// size is a job's parallelism and pin; a pin of 0 is none.
type size struct{ parallelism, pin int }

func (s size) String() string { return fmt.Sprintf("p=%d,pin=%d", s.parallelism, s.pin) }

func (s size) edits() []edit {
	if s.pin == 0 {
		return []edit{parallelism(s.parallelism), unset(pinKey)}
	}
	return []edit{parallelism(s.parallelism), pin(s.pin)}
}

func TestAResizeIsDeniedExactlyWhenTheRestoreFails(t *testing.T) {
	onEachBench(t, func(b bench) {
		for _, test := range []struct {
			by   upgrade
			from size
			to   []size
		}{
			{lastState, size{2, 0}, []size{{3, 0}, {128, 0}, {129, 0}, {2, 128}, {2, 64}, {2, 256}, {129, 256}}},
			{canonical, size{2, 0}, []size{{129, 0}, {2, 128}, {2, 256}}},
			{lastState, size{2, 12}, []size{{12, 12}, {13, 12}, {2, 128}, {13, 24}, {2, 0}, {12, 0}, {13, 0}}},
			{native, size{2, 720}, []size{{1, 720}, {2, 360}, {130, 0}}},
			{lastState, size{85, 0}, []size{{2, 128}, {2, 256}}},
			{lastState, size{86, 0}, []size{{2, 0}, {2, 128}, {2, 256}, {129, 0}, {257, 0}}},
		} {
			job := b.launch(test.by, b.application(test.from.edits()...))
			for _, to := range test.to {
				b.run(fmt.Sprintf("%s from %v to %v", test.by.name, test.from, to), func(b bench) {
					b.change(job, flinkprobe.NoSnapshot, keyGroupRules, to.edits()...)
				})
			}
		}
	})
}

// After the first change the spec no longer shows the state's max parallelism: only our record of it does.
func TestStateKeepsItsMaxParallelismOverSeveralChanges(t *testing.T) {
	onEachBench(t, func(b bench) {
		for _, test := range []struct {
			from, via size
			to        []size
		}{
			{size{86, 0}, size{2, 0}, []size{{2, 256}, {2, 128}, {129, 0}}},
			{size{2, 0}, size{100, 0}, []size{{2, 128}, {2, 256}, {129, 0}}},
			{size{2, 12}, size{2, 0}, []size{{2, 12}, {2, 128}, {13, 0}}},
		} {
			job := b.launch(lastState, b.application(test.from.edits()...))
			job = b.change(job, lastState.snapshot, keyGroupRules, test.via.edits()...)
			require.True(b, job.Restored)
			for _, to := range test.to {
				b.run(fmt.Sprintf("from %v via %v to %v", test.from, test.via, to), func(b bench) {
					b.change(job, flinkprobe.NoSnapshot, keyGroupRules, to.edits()...)
				})
			}
		}
	})
}

func TestAVertexOverrideIsDeniedExactlyWhenTheRestoreFails(t *testing.T) {
	onEachBenchSince(t, "1.17", func(b bench) {
		for from, widths := range map[size][]int{{2, 12}: {12, 13}, {2, 0}: {128, 129}} {
			job := b.launch(lastState, b.application(from.edits()...))
			for _, width := range widths {
				b.run(fmt.Sprintf("from %v to %d", from, width), func(b bench) {
					b.change(job, flinkprobe.NoSnapshot, keyGroupRules,
						set("pipeline.jobvertex-parallelism-overrides", fmt.Sprintf("%s:%d", job.Vertex, width)))
				})
			}
		}
	})
}

func TestABackendSwitchIsDeniedExactlyWhenTheRestoreFails(t *testing.T) {
	onEachBench(t, func(b bench) {
		backends := []string{"hashmap", "rocksdb", "filesystem"}
		if b.probe.Release.Version().AtLeast(2, 0) {
			backends[2] = "forst"
		}
		for _, by := range []upgrade{lastState, canonical, native} {
			for _, from := range backends {
				if from == "forst" && by.snapshot == flinkprobe.CanonicalSavepoint {
					continue // see TestForStIsWarnedOfItsSavepointFormatExactlyWhenItCannotTakeIt
				}
				b.run(by.name+" from "+from, func(b bench) {
					job := b.launch(by, b.application(set(backendKey, from)))
					for _, to := range backends {
						b.run("to "+to, func(b bench) {
							b.change(job, flinkprobe.NoSnapshot, []string{"state-backend-switch"}, set(backendKey, to), parallelism(3))
						})
					}
				})
			}
		}
	})
}

func TestForStIsWarnedOfItsSavepointFormatExactlyWhenItCannotTakeIt(t *testing.T) {
	onEachBenchSince(t, "2.0", func(b bench) {
		for _, by := range []upgrade{canonical, native} {
			stored, verdict := b.admit(nil, b.edited(b.application(set(backendKey, "forst")), by.edits...))
			_, err := b.start(stored, "", by.snapshot)
			assert.Equal(b, refused(b.T, err), finding(verdict, "state-backend").Rule != "", "%s: %v", by.name, err)
		}
	})
}

func TestHarmlessChangesAreAdmittedAndRestore(t *testing.T) {
	onEachBench(t, func(b bench) {
		job := b.launch(lastState, b.application(set(backendKey, "rocksdb")))
		for name, change := range map[string]edit{
			"incremental checkpoints":    set("state.backend.incremental", true),
			"another checkpoint folder":  set(checkpointDirKey, bucket+"/moved"),
			"the backend's name in caps": set(backendKey, "RocksDB"),
		} {
			b.run(name, func(b bench) { assert.True(b, b.change(job, flinkprobe.NoSnapshot, nil, change).Restored) })
		}
	})
}

func TestOurDefaultsAreWhatFlinkWouldPick(t *testing.T) {
	onEachBench(t, func(b bench) {
		for _, p := range []int{1, 85, 86, 172} {
			written := b.application(parallelism(p), unset(haDirKey))
			stored, verdict := b.admit(nil, written)
			require.True(b, verdict.Allowed(), "%v", verdict.Findings)
			assert.NoError(b, b.probe.CheckHighAvailability(handedOver(stored)))

			unguarded := b.launch(lastState, written)
			assert.Equal(b, strconv.Itoa(unguarded.MaxParallelism), sample.Config(stored)[pinKey], "p=%d", p)
			guarded, err := b.start(stored, "", flinkprobe.NoSnapshot)
			require.NoError(b, err)
			assert.Equal(b, unguarded.MaxParallelism, guarded.MaxParallelism)
		}
	})
}

type knownState struct{ saved *snapshot.Snapshot }

func (k knownState) Snapshot(context.Context, flinkupgrade.SnapshotKey) (*snapshot.Snapshot, error) {
	return k.saved, nil
}

func TestThePinThatWeCallSafeRestores(t *testing.T) {
	offered := regexp.MustCompile(`(?i)set it to (\d+)`)
	onEachBench(t, func(b bench) {
		for _, p := range []int{2, 100} {
			job := b.launch(lastState, b.application(parallelism(p)))
			request := b.request(rule.Audit, nil, job.object)
			request.Sources = guard.Sources{Snapshots: knownState{readSnapshot(b.T, job.Snapshot)}} // a value is offered only once it is measured
			verdict := b.engine.Review(context.Background(), request)
			match := offered.FindStringSubmatch(finding(verdict, "max-parallelism-unset").Fix)
			require.NotNil(b, match, "no pin is offered: %v", verdict.Findings)
			assert.True(b, b.change(job, flinkprobe.NoSnapshot, nil, set(pinKey, match[1])).Restored)
		}
	})
}
