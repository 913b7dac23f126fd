//go:build flink

package flink_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/internal/evidence/jar"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
)

// exhaustive is whether to try every change on every kind of snapshot, and the jobs that need large downloads.
func exhaustive() bool { return os.Getenv("FLINK_EXHAUSTIVE") != "" }

var compiled sync.Map

// shop is the job in testdata/shop, with its "old" or "new" classes.
func shop(t *testing.T, probe *flinkprobe.Probe, version string, branches ...string) flinkprobe.Program {
	classes, err := once(&compiled, probe.Release.Name+version, func() (string, error) {
		files, _ := filepath.Glob("testdata/shop/*.java")
		if !since(probe, "1.19") {
			files = append(files, "testdata/shop/before-1.19/TwoPhaseStatefulSink.java")
		}
		return probe.Compile(nil, append(files, "testdata/shop/"+version+"/Model.java")...)
	})
	require.NoError(t, err)
	return flinkprobe.Program{Classpath: []string{classes}, EntryClass: "shop.Shop", Args: branches}
}

func once(done *sync.Map, key string, do func() (string, error)) (string, error) {
	first, _ := done.LoadOrStore(key, sync.OnceValues(do))
	return first.(func() (string, error))()
}

// snapshotKind is a backend, and a way to save its state.
type snapshotKind struct {
	backend string
	end     flinkprobe.Snapshot
	extra   config
}

var snapshotKinds = []snapshotKind{
	{"hashmap", flinkprobe.CanonicalSavepoint, nil},
	{"rocksdb", flinkprobe.Checkpoint, config{"state.backend.incremental": "true"}},
	{"hashmap", flinkprobe.Checkpoint, config{"execution.checkpointing.snapshot-compression": "true", "state.storage.fs.memory-threshold": "0"}},
	{"rocksdb", flinkprobe.CanonicalSavepoint, config{"execution.checkpointing.snapshot-compression": "true"}},
	{"rocksdb", flinkprobe.NativeSavepoint, nil},
}

func (k snapshotKind) String() string { return k.backend + " " + string(k.end) }

func (k snapshotKind) config(dir string, parallelism int) config {
	return keeping(dir, k.extra, config{
		"state.backend": k.backend, "parallelism.default": fmt.Sprint(parallelism), "taskmanager.numberOfTaskSlots": "4",
		"execution.checkpointing.interval": "10 h", "execution.savepoint.ignore-unclaimed-state": "true",
	})
}

func jobOf(t *testing.T, probe *flinkprobe.Probe, given config, program flinkprobe.Program, saved string) jar.Job {
	job, err := probe.Job(t.Context(), given, program)
	require.NoError(t, err)
	if saved != "" {
		job.State, err = flinkprobe.Sample(saved)
		require.NoError(t, err)
	}
	return job
}

// said is all that a result would show, a line for each finding.
func said(r *trial.Result) string {
	var lines []string
	name := func(node *snapshot.Node) string { return cmp.Or(node, &snapshot.Node{}).Name }
	for _, f := range r.Failures {
		lines = append(lines, fmt.Sprintf("%s %s: %s at %s; %s", map[bool]string{true: "fails", false: "may fail"}[f.Certain], name(f.Operator), f.Cause, f.At, f.Doubt))
	}
	for _, m := range r.Misfits {
		lines = append(lines, fmt.Sprintf("%s %s %v: %s; %s", map[bool]string{true: "refused", false: "doubted"}[m.Doubt == ""], name(m.Operator), m.Names, m.Cause, m.Doubt))
	}
	for _, u := range r.Unclaimed {
		lines = append(lines, fmt.Sprintf("unclaimed %s %v, fresh %v", name(u.Operator), u.Names, u.Fresh))
	}
	for _, g := range r.Gaps {
		lines = append(lines, fmt.Sprintf("unchecked %s %v: %s", name(g.Operator), g.Names, g.Why))
	}
	return strings.Join(lines, "\n")
}

func denies(r *trial.Result) bool {
	return slices.ContainsFunc(r.Misfits, func(m trial.Misfit) bool { return m.Doubt == "" }) ||
		slices.ContainsFunc(r.Failures, func(f trial.Failure) bool { return f.Certain })
}

const totals = "sql SELECT k, COUNT(*), SUM(amount) FROM t GROUP BY k"

// savedBranches make up the job that takes the snapshots.
var savedBranches = []string{
	"long value timer=1", "ttl value ttl=1", "grows map type=Grows", "retyped value type=Retyped", "renamed list type=Renamed", "blob value type=Blob",
	"blobs map type=Blob", "same list type=SameBlob", "enum value type=Shrinks", "late value declare=record", "buffer buffer", "kryo-buffer buffer type=Blob", "rules rules",
	"literal value name=old", "window window", "async async", "sink sink",
}

// stateChanges gives, for a branch of the new job, how the result starts. With "?" it depends on the backend or the release.
var stateChanges = map[string]string{
	"long value timer=1":           "",
	"long value also=more":         "",
	"long value type=text":         "refused long [kept]: its type was Long, and is now String",
	"long value textKey=1":         "refused long []: the key has changed: it was Long, and is now String",
	"long list":                    "refused long [kept]: it was value state, and is now list state",
	"long value name=other":        "unclaimed long [kept], fresh [other]",
	"long stateless":               "unclaimed long [kept], fresh []",
	"long value ttl=1":             "?",
	"ttl value ttl=1":              "",
	"ttl value":                    "?",
	"grows map type=Grows":         "",
	"retyped value type=Retyped":   "refused retyped [kept]: the field id of shop.Model$Retyped was Long, and is now String",
	"renamed list type=NewName":    "refused renamed [kept]: it was saved with the class shop.Model$Renamed, which is missing",
	"blob value type=Blob":         "refused blob [kept]: a saved value cannot be read",
	"blobs map type=Blob":          "refused blobs [kept]: a saved value cannot be read",
	"same list type=SameBlob":      "",
	"enum value type=Shrinks":      "refused enum [kept]: the enum shop.Model$Shrinks has lost a constant",
	"late value declare=record":    "unchecked late [kept]: open() does not declare it",
	"literal value keepsOld=1":     "unchecked literal [old]: open() does not declare it",
	"late value declare=field":     "",
	"late list declare=field":      "refused late [kept]: it was value state, and is now list state",
	"buffer buffer type=text":      "refused buffer [kept]: its type was Long, and is now String",
	"buffer buffer union=1":        "refused buffer [kept]: it was list state, and is now union list state",
	"kryo-buffer buffer type=Blob": "refused kryo-buffer [kept]: a saved value cannot be read",
	"rules rules type=text":        "refused rules [kept]: its type was Long, and is now String",
	"window window type=text":      "refused window [window-contents]: its type was Long, and is now String",
	"async async type=text":        "refused async [_async_wait_operator_state_]: its type was StreamElement<Long>, and is now StreamElement<String>",
	"sink sink":                    "",

	"moved value type=text hash=" + snapshot.IDOf("long").String(): "refused moved [kept]: its type was Long",

	"sink sink strict=getWriterStateSerializer":       "refused sink: Writer [writer_raw_states]: shop.Recorded$Pieces cannot read it (java.io.IOException)",
	"sink sink strict=getCommittableSerializer":       "refused sink: Committer [streaming_committer_raw_states]: shop.Recorded$Pieces cannot read it",
	"source strict=getSplitSerializer":                "refused Source: keys [SourceReaderState]: shop.Recorded$Pieces cannot read it",
	"source strict=getEnumeratorCheckpointSerializer": "refused Source: keys [enumerator]: shop.Recorded$Pieces cannot read it",

	totals: "",
	replaced(totals, "SUM(amount)", "SUM(items)"):               "refused GroupAggregate",
	replaced(totals, "SUM(amount)", "SUM(amount), MAX(amount)"): "refused GroupAggregate",
}

// The state is saved at parallelism 2, and restored at 1, 2 or 3. Unless the run is exhaustive, each release tries each change on one kind of snapshot.
func TestTheTrialDeniesExactlyWhatFlinkCannotRestore(t *testing.T) {
	onEachFlink(t, func(t *testing.T, probe *flinkprobe.Probe) {
		dir, turn := t.TempDir(), slices.IndexFunc(flinkprobe.Releases, func(r flinkprobe.Release) bool { return r.Name == probe.Release.Name })
		var saved sync.Map
		var count tally
		for i, branch := range slices.Sorted(maps.Keys(stateChanges)) {
			from, kinds := savedBranches, []snapshotKind{snapshotKinds[(turn+i%2)%len(snapshotKinds)]}
			if strings.HasPrefix(branch, "sql ") {
				from, kinds = []string{totals}, []snapshotKind{snapshotKinds[turn%len(snapshotKinds)]}
			}
			if exhaustive() {
				kinds = snapshotKinds
			}
			for _, kind := range kinds {
				t.Run(branch+" from "+kind.String(), func(t *testing.T) {
					path, err := once(&saved, kind.String()+from[0], func() (string, error) {
						return probe.RunProgram(kind.config(dir, 2), shop(t, probe, "old", from...), kind.end)
					})
					require.NoError(t, err)
					given, program := kind.config(dir, 1+i%3), shop(t, probe, "new", branch)
					result, err := probe.Try(t.Context(), jobOf(t, probe, given, program, path))
					require.NoError(t, err)

					if !strings.Contains(branch, "Enumerator") { // on which Flink either fails or hangs
						given["execution.savepoint.path"] = path
						_, err = probe.RunProgram(given, program, flinkprobe.NoSnapshot)
						count.count(refused(t, err))
						assert.Equal(t, refused(t, err), denies(result), "%s\n%s", said(result), rootCause(err))
					}
					assert.NotContains(t, fmt.Sprintf("%+v", result), "hunter2")
					if want := stateChanges[branch]; want == "" {
						assert.Empty(t, said(result))
					} else if want != "?" {
						assert.True(t, strings.HasPrefix(said(result), want), said(result))
					}
				})
			}
		}
		count.requireBothWays(t)
	})
}

func rootCause(err error) string {
	text := fmt.Sprint(err)
	return text[strings.LastIndexByte(text, '\n')+1:]
}
