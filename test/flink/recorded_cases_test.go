//go:build flink

package flink_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
)

// recordedCase is a restore that was really run. Real starts with "fails" or "restored".
type recordedCase struct{ Change, Base, Backend, Snapshot, SavedBy, Flink, Real string }

func (c recordedCase) kind() snapshotKind {
	end := map[string]flinkprobe.Snapshot{"canonical": flinkprobe.CanonicalSavepoint, "native": flinkprobe.NativeSavepoint}[c.Snapshot]
	if end == flinkprobe.NoSnapshot {
		end = flinkprobe.Checkpoint
	}
	return snapshotKind{c.Backend, end, config{"state.backend.incremental": "true", "pipeline.max-parallelism": "128"}}
}

// recordedJob is the job of the recorded cases, with the arguments and classes of each.
type recordedJob struct {
	source, built string
	// variants has the old arguments, the new arguments and the model of each base and change.
	variants map[[2]string][]string
}

func loadRecordedJob(t *testing.T, dir string) recordedJob {
	j := recordedJob{source: t.TempDir(), built: t.TempDir(), variants: map[[2]string][]string{}}
	require.NoError(t, exec.CommandContext(t.Context(), "python3", filepath.Join(dir, "job", "cases.py"), j.built).Run())
	table, err := os.ReadFile(filepath.Join(j.built, "cases.tsv"))
	require.NoError(t, err)
	for line := range strings.Lines(string(table)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		j.variants[[2]string{fields[1], fields[0]}] = fields[2:]
	}
	adapt := strings.NewReplacer("Seen.sent = true", `System.setProperty("probe.ready", "true")`, "port = 1;", "port = "+listen(t).port+";")
	for _, name := range []string{"Job.java", "Seen.java"} {
		text, err := os.ReadFile(filepath.Join(dir, "job", name))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(j.source, name), []byte(strings.ReplaceAll(adapt.Replace(string(text)), "Job", "Cases")), 0o600))
	}
	require.NoError(t, os.Rename(filepath.Join(j.source, "Job.java"), filepath.Join(j.source, "Cases.java"))) // the probe has a Job of its own
	return j
}

func (j recordedJob) program(t *testing.T, probe *flinkprobe.Probe, args, model string) flinkprobe.Program {
	avro := maven(t, false, "org.apache.flink:flink-avro:"+probe.Release.Name, "org.apache.avro:avro:1.11.4", "com.fasterxml.jackson.core:jackson-core:2.14.3",
		"com.fasterxml.jackson.core:jackson-databind:2.14.3", "com.fasterxml.jackson.core:jackson-annotations:2.14.3")
	program := flinkprobe.Program{EntryClass: "Cases", Args: strings.Split(args, "|")}
	for _, dir := range []string{j.source, filepath.Join(j.built, "models", model)} {
		classes, err := once(&compiled, probe.Release.Name+dir, func() (string, error) {
			files, _ := filepath.Glob(filepath.Join(dir, "*.java"))
			return probe.Compile(avro, files...)
		})
		require.NoError(t, err)
		program.Classpath = append(program.Classpath, classes)
	}
	if strings.Contains(args, "avro:") {
		program.Classpath = append(program.Classpath, avro...)
	}
	return program
}

// FLINK_STATE_CASES names a folder with CASES.jsonl, which records real restores, and with the job/ that they were of.
// The snapshots are taken afresh.
func TestTheTrialAgreesWithRecordedRestores(t *testing.T) {
	dir := os.Getenv("FLINK_STATE_CASES")
	if dir == "" {
		t.Skip("FLINK_STATE_CASES is not set")
	}
	records, err := os.ReadFile(filepath.Join(dir, "CASES.jsonl"))
	require.NoError(t, err)
	job, checkpoints, verdicts := loadRecordedJob(t, dir), t.TempDir(), map[string]int{}
	probeNamed := func(name string) *flinkprobe.Probe {
		release, err := flinkprobe.Named(name)
		require.NoError(t, err)
		return probeOf(t, release)
	}
	var saved sync.Map
	for line := range bytes.Lines(records) {
		var c recordedCase
		require.NoError(t, json.Unmarshal(line, &c, json.MatchCaseInsensitiveNames(true)))
		variant, given := job.variants[[2]string{c.Base, c.Change}], c.kind().config(checkpoints, 1)
		path, err := once(&saved, c.SavedBy+c.Base+c.kind().String(), func() (string, error) {
			return probeNamed(c.SavedBy).RunProgram(given, job.program(t, probeNamed(c.SavedBy), variant[0], "base"), c.kind().end)
		})
		require.NoError(t, err, c)
		probe := probeNamed(c.Flink)
		result := try(t, probe, jobOf(t, probe, given, job.program(t, probe, variant[1], variant[2]), path))

		verdict := "passed"
		switch {
		case denies(result):
			verdict = "denied"
		case slices.ContainsFunc(result.Gaps, func(g trial.Gap) bool { return !g.Minor }):
			verdict = "not checked"
		case len(result.Unclaimed)+len(result.Misfits)+len(result.Failures) > 0:
			verdict = "warned"
		}
		verdicts[c.Real+": "+verdict]++
		t.Logf("%v: %s %s", c, verdict, said(result))
		if strings.HasPrefix(c.Real, "fails") {
			assert.Contains(t, []string{"denied", "not checked"}, verdict, c)
		} else {
			assert.NotEqual(t, "denied", verdict, c)
		}
	}
	t.Log(verdicts)
	assert.GreaterOrEqual(t, verdicts["fails at restore: denied"]+verdicts["fails at first access: denied"], 571)
}
