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

const pythonJob = `from pyflink.table import EnvironmentSettings, TableEnvironment
import helper

tables = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
tables.execute_sql("CREATE TABLE orders (id INT) WITH ('connector' = 'datagen')")
tables.execute_sql("CREATE TABLE counts (id INT, n BIGINT) WITH ('connector' = 'blackhole')")
tables.execute_sql("INSERT INTO counts SELECT id, COUNT(*) FROM orders GROUP BY id")
`

func TestAPythonJobIsRun(t *testing.T) {
	release, err := flinkprobe.Named("1.20.1")
	require.NoError(t, err)
	interpreter, err := release.PyFlink(t.Context())
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "helper.py"), nil, 0o600))
	job := jobOf(t, probeOf(t, release), nil, flinkprobe.Program{
		EntryClass: jar.PythonDriver, Args: []string{"-pyclientexec", "/usr/local/bin/python3", "-py", filepath.Join(dir, "job.py")},
	}, "")
	i := slices.IndexFunc(job.Classpath, func(path string) bool { return strings.Contains(filepath.Base(path), "flink-python") })
	job.PythonJar = job.Classpath[i]
	job.Classpath = slices.Delete(job.Classpath, i, i+1)

	t.Setenv("PATH", interpreter+string(os.PathListSeparator)+os.Getenv("PATH"))
	for script, want := range map[string]string{
		pythonJob:                               "",
		replaced(pythonJob, "datagen", "kafka"): "fails : there is no factory for the connector 'kafka' at job.py:7",
		replaced(pythonJob, "import helper", "import pandas"):             "may fail : there is no Python module pandas at job.py:2; the pod's own Java or Python may differ",
		replaced(pythonJob, "import helper", "raise KeyError('hunter2')"): "may fail : it threw KeyError at job.py:2; ",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "job.py"), []byte(script), 0o600))
		got := inOwnJVM(t, job)
		assert.True(t, strings.HasPrefix(got, want) && (want != "" || got == ""), got)
	}

	job.PythonJar = filepath.Join(dir, "flink-python-1.99.0.jar")
	_, err = jar.Run(t.Context(), job)
	assert.ErrorContains(t, err, "has no PyFlink 1.99")
}
