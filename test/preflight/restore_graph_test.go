//go:build flink

package preflight

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/flinktest"
)

func TestTheJobGraphTellsJobsInOneDirectoryApart(t *testing.T) {
	reference := newRealJob(t, "1.20.1").reference
	putSnapshot(t, "checkpoints/"+jobID+"/chk-7", small)
	putSnapshot(t, "checkpoints/"+otherID+"/chk-8", "1.20.1-sql")
	job := func(name, uid string) string {
		return manifest(t, "metadata: {name: "+name+"}", withImage(reference), flinktest.Job("entryClass: Orders, args: ["+uid+"]"))
	}
	pathIn := func(file string) string {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		return flinktest.File(t, string(text)).Spec.Job.InitialSavepointPath
	}

	counts, tallies := job("counts", "count"), job("tallies", "tally")
	exit, said := command(t, "fix", "--restore", "--run-job", counts, tallies)
	assert.Equal(t, 1, exit, said)
	assert.Contains(t, said, "known by its job graph")
	assert.Contains(t, pathIn(counts), jobID+"/chk-7")
	assert.Empty(t, pathIn(tallies), "the UID of its source is the other's too")

	left, right := job("left", "count"), job("right", "count")
	exit, said = command(t, "fix", "--restore", "--run-job", left, right)
	assert.Equal(t, 1, exit, said)
	assert.Empty(t, pathIn(left)+pathIn(right))
}
