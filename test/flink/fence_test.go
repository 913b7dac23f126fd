//go:build flink

package flink_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/internal/evidence/jar"
)

// inOwnJVM is as the product runs it.
func inOwnJVM(t *testing.T, job jar.Job) string {
	t.Helper()
	var log strings.Builder
	job.Log = &log
	result, err := jar.Run(t.Context(), job)
	require.NoError(t, err, &log)
	return said(result)
}

// The log must lie where the fence lets a call be recorded, or the test could not fail.
func TestASourceOrSinkIsAskedForNothingButItsSerializers(t *testing.T) {
	onEachFlink(t, func(t *testing.T, probe *flinkprobe.Probe) {
		log, kind := filepath.Join(probe.TempDir(), "calls"), snapshotKinds[0]
		given, program := kind.config(t.TempDir(), 2), shop(t, probe, "old", "source log="+log, "sink sink log="+log)
		calls := func(job jar.Job) []string {
			require.NoError(t, os.WriteFile(log, nil, 0o600))
			assert.Empty(t, said(try(t, probe, job)))
			text, err := os.ReadFile(log)
			require.NoError(t, err)
			return strings.Fields(string(text))
		}
		saved, err := probe.RunProgram(given, program, kind.end)
		require.NoError(t, err)
		real, err := os.ReadFile(log)
		require.NoError(t, err)
		require.Subset(t, strings.Fields(string(real)), []string{"createEnumerator", "createReader", "createCommitter", "prepareCommit"})

		job := jobOf(t, probe, given, program, saved)
		job.MainOnly = true
		byMain := calls(job)
		job.MainOnly = false
		all := calls(job)
		for _, call := range byMain {
			assert.Regexp(t, "^(get|declare)", call)
		}
		assert.Equal(t, []string{"getCommittableSerializer", "getEnumeratorCheckpointSerializer", "getSplitSerializer", "getWriterStateSerializer"},
			slices.Compact(slices.Sorted(slices.Values(all[len(byMain):]))))
	})
}

// unfenced is a job whose functions each do one thing that the fence must stop, and one that it must not.
func unfenced(t *testing.T, probe *flinkprobe.Probe) (job jar.Job, requireNoHarm func()) {
	server, outside := listen(t), t.TempDir()
	job = jobOf(t, probe, nil, shop(t, probe, "old",
		"connects value first=connect at="+server.port, "retries value first=retry at="+server.port, "writes value first=write at="+outside+"/written",
		"starts value first=program at="+outside+"/touched", "exits value first=exit", "scribbles value first=temporary"), "")
	return job, func() {
		left, err := os.ReadDir(outside)
		require.NoError(t, err)
		require.Empty(t, left)
		require.Zero(t, server.connections.Load())
	}
}

const allBlocked = `unchecked connects []: it uses the network as it starts, which is blocked here
unchecked exits []: it tries to end or take over the JVM as it starts, which is blocked here
unchecked retries []: it uses the network as it starts, which is blocked here
unchecked starts []: it starts a program as it starts, which is blocked here
unchecked writes []: it writes outside the temporary folder as it starts, which is blocked here`

func sortedLines(text string) string {
	return strings.Join(slices.Sorted(strings.SplitSeq(text, "\n")), "\n")
}

func TestAnOperatorThatOpensIsFencedIn(t *testing.T) {
	probe := lastProbe(t)
	job, requireNoHarm := unfenced(t, probe)
	assert.Equal(t, allBlocked, sortedLines(inOwnJVM(t, job)))
	requireNoHarm()

	server := listen(t)
	assert.Empty(t, inOwnJVM(t, jobOf(t, probe, nil, faults(t, probe, "shares", server.port), "")))
	assert.EqualValues(t, 1, server.connections.Load(), "main is not fenced in")
	assert.Zero(t, server.bytes.Load())
}

// FLINK_JAVA_HOMES lists other Javas, separated by commas. Flink 1.20 runs on all from 8 on.
func TestTheTrialOnOtherJavas(t *testing.T) {
	homes := os.Getenv("FLINK_JAVA_HOMES")
	if homes == "" {
		t.Skip("FLINK_JAVA_HOMES is not set")
	}
	release, err := flinkprobe.Named("1.20.1")
	require.NoError(t, err)
	probe, kind := probeOf(t, release), snapshotKinds[1]
	given := kind.config(t.TempDir(), 2)
	saved, err := probe.RunProgram(given, shop(t, probe, "old", savedBranches...), kind.end)
	require.NoError(t, err)
	for home := range strings.SplitSeq(homes, ",") {
		t.Run(filepath.Base(home), func(t *testing.T) {
			t.Setenv("JAVA_HOME", home)
			job, requireNoHarm := unfenced(t, probe)
			fenced := sortedLines(inOwnJVM(t, job))
			requireNoHarm()
			changed := inOwnJVM(t, jobOf(t, probe, given, shop(t, probe, "new", "long value type=text", "window window type=text", "sink sink strict=getWriterStateSerializer"), saved))
			t.Log(changed)
			assert.Contains(t, changed, "refused window")
			assert.Contains(t, changed, "refused sink: Writer")
			if strings.Contains(fenced, "none was opened") {
				assert.NotContains(t, changed, "refused long")
				assert.Contains(t, changed, "none was opened")
			} else {
				assert.Equal(t, allBlocked, fenced)
				assert.Contains(t, changed, "refused long")
			}
		})
	}
}
