//go:build flink

package flink_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/internal/evidence/jar"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
)

func jarJob(t *testing.T, probe *flinkprobe.Probe, job string) jar.Job {
	jars, err := probe.Release.Jars(t.Context())
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "job.jar")
	require.NoError(t, probe.WriteStepsJar(path))
	return jar.Job{Classpath: jars, Jar: path, Args: steps(job), Config: config{"parallelism.default": "2"}, Timeout: 15 * time.Minute, Log: t.Output(), CacheDir: probe.TempDir()}
}

func graphOf(t *testing.T, job jar.Job) *snapshot.Graph {
	t.Helper()
	result, err := jar.Run(t.Context(), job)
	require.NoError(t, err)
	require.Empty(t, said(result))
	return result.Graph
}

func TestTheProbeSeesTheJobAsFlinkBuildsIt(t *testing.T) {
	onEachFlink(t, func(t *testing.T, probe *flinkprobe.Probe) {
		const code = "set execution.savepoint.ignore-unclaimed-state true; max 64; " + plainJob + "; hook é\"😀 uid=none"
		job := jarJob(t, probe, code)
		job.Config["pipeline.jobvertex-parallelism-overrides"] = snapshot.IDOf("count").String() + ":7"
		graph := graphOf(t, job)
		assert.Equal(t, probe.Release.Name, graph.Flink)
		assert.True(t, graph.AllowNonRestoredState)
		assert.Equal(t, 1, graph.Hooks)
		var uids, stateful []string
		for chain, node := range graph.Nodes {
			if uids = append(uids, node.UID); node.Stateful {
				stateful = append(stateful, node.UID)
			}
			assert.True(t, node.UID == "" || node.ID == snapshot.IDOf(node.UID))
			assert.Equal(t, 64, chain.MaxParallelism)
		}
		assert.Equal(t, []string{"in", "pace", "count", "buffer", "out", ""}, uids)
		assert.Equal(t, []string{"in", "count", "buffer"}, stateful)
		assert.Equal(t, "é\"😀", graph.Chains[2].Operators[0].Name)
		assert.Equal(t, since(probe, "1.17"), graph.Chains[1].Parallelism == 7)

		graph, err := probe.Build(t.Context(), config{"parallelism.default": "2"}, steps(sumQuery))
		require.NoError(t, err)
		assert.True(t, graph.Chains[1].Head().SQL && graph.Chains[1].Head().Keyed)
	})
}

// lastProbe is for what does not depend on the release.
func lastProbe(t *testing.T) *flinkprobe.Probe {
	releases := chosenReleases(t)
	return probeOf(t, releases[len(releases)-1])
}

func TestAJobThatFailsKeepsItsSecrets(t *testing.T) {
	probe := lastProbe(t)
	var log strings.Builder
	job := jarJob(t, probe, "fail password=hunter2")
	job.Log = &log
	result, err := jar.Run(t.Context(), job)
	require.NoError(t, err)
	assert.Contains(t, said(result), "it threw java.lang.IllegalStateException at Steps.main(Steps.java:")
	assert.NotContains(t, said(result), "hunter2")
	assert.Contains(t, log.String(), "hunter2")

	t.Setenv("FROM_A_SECRET", "hunter2")
	job = jobOf(t, probe, nil, faults(t, probe, "class from variable", "FROM_A_SECRET"), "")
	job.InPod = true
	assert.Contains(t, inOwnJVM(t, job), "fails : the class *** is missing")
}

func TestTheJobGetsItsJVMOptions(t *testing.T) {
	probe := lastProbe(t)
	job := jobOf(t, probe, config{"env.java.opts.all": `-Xmx1m -javaagent:/none.jar -Dshop.mode="set here" -ea`}, faults(t, probe, "property", "shop.mode"), "")
	assert.Empty(t, inOwnJVM(t, job))
}

// The whole of Shop, saved at parallelism 2 and tried at 3, by a JVM that has nothing loaded yet.
func TestASoundJobOfManyOperatorsPasses(t *testing.T) {
	onEachFlink(t, func(t *testing.T, probe *flinkprobe.Probe) {
		dir, kind := t.TempDir(), snapshotKinds[1]
		program := shop(t, probe, "old", append(slices.DeleteFunc(slices.Clone(savedBranches), func(b string) bool { return strings.HasPrefix(b, "late") }), "files files dir="+dir)...)
		saved, err := probe.RunProgram(kind.config(dir, 2), program, kind.end)
		require.NoError(t, err)
		result, err := jar.Run(t.Context(), jobOf(t, probe, kind.config(dir, 3), program, saved))
		require.NoError(t, err)
		assert.Empty(t, said(result))
		var kryo []string
		for _, states := range result.Kryo {
			kryo = append(kryo, states.Operator.Name)
		}
		assert.ElementsMatch(t, []string{"blob", "blobs", "same", "kryo-buffer"}, kryo)
	})
}

// State that is larger than a sample is cut off in the middle of a value, which must not pass for a misfit.
func TestLargeStateIsJudgedByItsStart(t *testing.T) {
	probe := lastProbe(t)
	for _, kind := range snapshotKinds[:4] {
		given := keeping(t.TempDir(), kind.config(t.TempDir(), 1), config{"pipeline.max-parallelism": "1"})
		saved, err := probe.RunProgram(given, shop(t, probe, "old", "source keys=40000", "blob value type=Blob", "bytes value type=bytes"), kind.end)
		require.NoError(t, err)
		sound := jobOf(t, probe, given, shop(t, probe, "old", "blob value type=Blob", "bytes value type=bytes"), saved)
		assert.True(t, slices.ContainsFunc(sound.State, func(s snapshot.Sample) bool {
			return len(s.Subtasks) > 0 && (s.Subtasks[0].CutOff || (s.Subtasks[0].Format == snapshot.RocksDBFormat && s.Subtasks[0].Files == nil))
		}), kind)
		assert.False(t, denies(try(t, probe, sound)), kind)
		changed := said(try(t, probe, jobOf(t, probe, given, shop(t, probe, "new", "blob value type=Blob", "bytes value type=long"), saved)))
		assert.Contains(t, changed, "refused bytes", kind)
		assert.Contains(t, changed, "refused blob", kind)
	}
}

func TestForStAndAsynchronousStateGetNoFalseDenial(t *testing.T) {
	probe := lastProbe(t)
	if !since(probe, "2.0") {
		t.Skip("they came with Flink 2")
	}
	for _, backend := range []string{"forst", "hashmap"} {
		given, sound := keeping(t.TempDir(), config{"state.backend.type": backend}), shop(t, probe, "old", "long value", "window window async=1")
		saved, err := probe.RunProgram(given, sound, flinkprobe.Checkpoint)
		require.NoError(t, err)
		assert.Regexp(t, "^(unchecked window .*ForSt.*)?$", said(try(t, probe, jobOf(t, probe, given, sound, saved))))
		changed := said(try(t, probe, jobOf(t, probe, given, shop(t, probe, "old", "long value type=text", "window window async=1 type=text"), saved)))
		assert.Contains(t, changed, "refused long", backend)
		assert.Regexp(t, "(refused|unchecked) window", changed, backend)
	}
}

// The operator's defaults may name a backend that the manifest does not.
func TestWithoutABackendOnlyWhatBothRefuseIsDenied(t *testing.T) {
	probe, given := lastProbe(t), keeping(t.TempDir())
	saved, err := probe.RunProgram(given, shop(t, probe, "old", "long value", "blob value type=Blob"), flinkprobe.CanonicalSavepoint)
	require.NoError(t, err)
	// RocksDB never reads a state that is not declared.
	got := said(try(t, probe, jobOf(t, probe, given, shop(t, probe, "new", "long value type=text", "blob stateless"), saved)))
	assert.Contains(t, got, "refused long")
	assert.Contains(t, got, "doubted blob")
}

func TestChangelogAndFileMergingAreSampled(t *testing.T) {
	probe := lastProbe(t)
	for name, more := range map[string]config{
		"file merging": {"execution.checkpointing.file-merging.enabled": "true", "state.storage.fs.memory-threshold": "0"},
		"changelog":    {"state.backend.changelog.enabled": "true", "state.backend.changelog.storage": "filesystem", "dstl.dfs.base-path": "file://" + t.TempDir()},
	} {
		given := keeping(t.TempDir(), more)
		saved, err := probe.RunProgram(given, shop(t, probe, "old", "long value", "buffer buffer"), flinkprobe.Checkpoint)
		require.NoError(t, err)
		got := said(try(t, probe, jobOf(t, probe, given, shop(t, probe, "new", "long value type=text", "buffer buffer type=text"), saved)))
		assert.Contains(t, got, "refused buffer", name)
		assert.Regexp(t, "refused long|unchecked long .* only in the changelog", got, name)
	}
}

func TestTheProbeNeedsEitherJaninoOrAJDK(t *testing.T) {
	probe := lastProbe(t)
	job := jarJob(t, probe, plainJob)
	job.UserClasspath, job.Jar, job.EntryClass, job.CacheDir = []string{job.Jar}, "", "Steps", ""
	job.Classpath = slices.DeleteFunc(job.Classpath, func(path string) bool { return strings.Contains(path, "flink-table-runtime") })
	graphOf(t, job)
}

func TestTheProbeRunsOnAJRE(t *testing.T) {
	home := filepath.Join(t.TempDir(), "jre")
	if out, err := exec.CommandContext(t.Context(), "jlink", "--add-modules", "java.se,jdk.unsupported,jdk.management", "--output", home).CombinedOutput(); err != nil {
		t.Skipf("jlink cannot make a runtime without a compiler: %v\n%s", err, out)
	}
	t.Setenv("JAVA_HOME", home)
	probe := probeOf(t, chosenReleases(t)[0])
	job := jarJob(t, probe, plainJob)
	job.CacheDir = ""
	graphOf(t, job)
}

func TestAJobOfDataStreamV2IsNotRun(t *testing.T) {
	probe := lastProbe(t)
	if !since(probe, "2.0") {
		t.Skip("the API is too incomplete before 2.0")
	}
	job, dir := jarJob(t, probe, ""), t.TempDir()
	out, err := exec.CommandContext(t.Context(), "javac", "-proc:none", "-cp", strings.Join(job.Classpath, ":"), "-d", dir, "testdata/SecondAPI.java").CombinedOutput()
	require.NoError(t, err, "%s", out)
	job.Jar, job.EntryClass, job.Classpath = "", "SecondAPI", append(job.Classpath, dir)
	graph := graphOf(t, job)
	assert.NotEmpty(t, graph.Chains)
}
