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
	return jar.Job{Classpath: jars, Jar: path, Args: steps(job), Config: config{"parallelism.default": "2"}, Timeout: 15 * time.Minute, Log: t.Output()}
}

func describeGraph(g *snapshot.Graph) (nodes []string) {
	for chain, node := range g.Nodes {
		nodes = append(nodes, node.ID.String()+" in "+chain.ID.String())
	}
	return nodes
}

func TestTheProbeSeesTheJobAsFlinkBuildsIt(t *testing.T) {
	onEachFlink(t, func(t *testing.T, probe *flinkprobe.Probe) {
		const code = "set execution.savepoint.ignore-unclaimed-state true; max 64; " + plainJob + "; hook é\"😀 uid=none"
		job := jarJob(t, probe, code)
		job.Config["pipeline.jobvertex-parallelism-overrides"] = snapshot.IDOf("count").String() + ":7"
		graph, err := jar.Run(t.Context(), job)
		require.NoError(t, err)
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

		graph, err = jar.Run(t.Context(), jarJob(t, probe, sumQuery))
		require.NoError(t, err)
		inProcess, err := probe.Build(config{"parallelism.default": "2"}, steps(sumQuery))
		require.NoError(t, err)
		assert.Equal(t, describeGraph(inProcess), describeGraph(graph))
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
	_, err := jar.Run(t.Context(), job)
	require.ErrorContains(t, err, "java.lang.IllegalStateException at Steps.main(Steps.java:")
	assert.NotContains(t, err.Error(), "hunter2")
	assert.Contains(t, log.String(), "hunter2")

	job.Args = steps("return")
	_, err = jar.Run(t.Context(), job)
	require.ErrorContains(t, err, "without calling execute()")

	job.EntryClass = "com.example.Absent"
	_, err = jar.Run(t.Context(), job)
	require.ErrorContains(t, err, "ClassNotFoundException (com.example.Absent)")
}

func TestTheProbeNeedsEitherJaninoOrAJDK(t *testing.T) {
	probe := lastProbe(t)
	job := jarJob(t, probe, plainJob)
	job.UserClasspath, job.Jar, job.EntryClass = []string{job.Jar}, "", "Steps"
	job.Classpath = slices.DeleteFunc(job.Classpath, func(path string) bool { return strings.Contains(path, "flink-table-runtime") })
	_, err := jar.Run(t.Context(), job)
	require.NoError(t, err)
}

func TestTheProbeRunsOnAJRE(t *testing.T) {
	home := filepath.Join(t.TempDir(), "jre")
	if out, err := exec.CommandContext(t.Context(), "jlink", "--add-modules", "java.se,jdk.unsupported,jdk.management", "--output", home).CombinedOutput(); err != nil {
		t.Skipf("jlink cannot make a runtime without a compiler: %v\n%s", err, out)
	}
	t.Setenv("JAVA_HOME", home)
	probe := probeOf(t, chosenReleases(t)[0])
	_, err := jar.Run(t.Context(), jarJob(t, probe, plainJob))
	require.NoError(t, err)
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
	graph, err := jar.Run(t.Context(), job)
	require.NoError(t, err)
	assert.NotEmpty(t, graph.Chains)
}
