//go:build flink

package flink_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/internal/evidence/jar"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
)

// faults is the job in testdata/faults, packaged with a class and a method missing.
func faults(t *testing.T, probe *flinkprobe.Probe, args ...string) flinkprobe.Program {
	classes, err := once(&compiled, probe.Release.Name+"faults", func() (string, error) {
		job, err := probe.Compile(nil, "testdata/faults/Faults.java", "testdata/shop/Deeds.java")
		require.NoError(t, err)
		other, err := probe.Compile(nil, "testdata/faults/Changed.java")
		require.NoError(t, err)
		require.NoError(t, os.Rename(filepath.Join(other, "shop", "Changed.class"), filepath.Join(job, "shop", "Changed.class")))
		return job, os.Remove(filepath.Join(job, "shop", "Gone.class"))
	})
	require.NoError(t, err)
	return flinkprobe.Program{Classpath: []string{classes}, EntryClass: "shop.Faults", Args: args}
}

func try(t *testing.T, probe *flinkprobe.Probe, job jar.Job) *trial.Result {
	t.Helper()
	result, err := probe.Try(t.Context(), job)
	require.NoError(t, err)
	assert.NotContains(t, fmt.Sprintf("%+v", result), "hunter2")
	return result
}

// listener counts the connections and the bytes that reach a port on loopback.
type listener struct {
	port               string
	connections, bytes atomic.Int64
}

func listen(t *testing.T) *listener {
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { socket.Close() })
	l := &listener{port: fmt.Sprint(socket.Addr().(*net.TCPAddr).Port)}
	go func() {
		for conn, err := socket.Accept(); err == nil; conn, err = socket.Accept() {
			l.connections.Add(1)
			go func() {
				n, _ := io.CopyN(io.Discard, conn, 1)
				l.bytes.Add(n)
				conn.Close()
			}()
		}
	}()
	return l
}

// closedPort is one on loopback that the test has just given up.
func closedPort(t *testing.T) string {
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer socket.Close()
	return fmt.Sprint(socket.Addr().(*net.TCPAddr).Port)
}

func TestAMissingClassIsDeniedExactlyWhenTheJobFails(t *testing.T) {
	onEachFlink(t, func(t *testing.T, probe *flinkprobe.Probe) {
		for fault, want := range map[string]string{
			"sound":           "",
			"class":           "fails : the class shop.Gone is missing at shop.Faults.main(Faults.java:",
			"method":          "fails : it met NoSuchMethodError for 'void shop.Changed.gone()' at shop.Faults.main(",
			"closure":         "fails : a function cannot be serialized, as it holds a java.lang.Thread at shop.Faults.main(",
			"same UID":        "fails : two operators have the UID 'twice'",
			"in open":         "fails Map: the class shop.Gone is missing at shop.Faults$Opens.open(",
			"in lambda":       "fails Map: the class shop.Gone is missing at shop.Faults.lambda$main",
			"method in map":   "fails Map: the method shop.Changed.gone is missing at shop.Faults$CallsChanged.help(",
			"behind a branch": "",
			"guarded":         "",
		} {
			t.Run(fault, func(t *testing.T) {
				given := keeping(t.TempDir(), config{"parallelism.default": "1"})
				result := try(t, probe, jobOf(t, probe, given, faults(t, probe, fault), ""))
				assert.True(t, strings.HasPrefix(said(result), want) && (want != "" || said(result) == ""), said(result))
				_, err := probe.RunProgram(given, faults(t, probe, fault), flinkprobe.NoSnapshot)
				assert.Equal(t, refused(t, err), denies(result), rootCause(err))
			})
		}
	})
}

func TestWhatThePodMayHaveExplainsAFailure(t *testing.T) {
	probe := lastProbe(t)
	lacking := func(name string) func(string) bool { return func(asked string) bool { return asked == name } }
	secret, volume := jar.Lacks{Variable: lacking("SECRET")}, jar.Lacks{File: lacking("/etc/shop/settings")}
	const certain, unexplained = "certain", ""
	for _, c := range []struct {
		args  []string
		lacks jar.Lacks
		// outside and inPod are the two constants, or a part of the doubt.
		outside, inPod string
	}{
		{[]string{"throw"}, secret, unexplained, certain},
		{[]string{"return"}, secret, unexplained, certain},
		{[]string{"exit"}, secret, unexplained, certain},
		{[]string{"variable", "SECRET"}, secret, "reads the variable SECRET", certain},
		{[]string{"variable", "NEW"}, secret, unexplained, certain},
		{[]string{"file", "/etc/shop/settings"}, volume, "looks for the file settings", certain},
		{[]string{"file", "/etc/shop/misspelt"}, volume, certain, certain},
		{[]string{"exists", "/etc/shop/settings"}, volume, "looks for the file settings", certain},
		{[]string{"connect", closedPort(t)}, jar.Lacks{}, "network", "network"},
		{[]string{"class"}, secret, certain, certain},
		{[]string{"class"}, jar.Lacks{Jars: `the volume "jars"`}, "may add jars", "may add jars"},
		{[]string{"load", "sun.misc.BASE64Encoder"}, jar.Lacks{}, "own Java", certain},
	} {
		for inPod, want := range map[bool]string{false: c.outside, true: c.inPod} {
			job := jobOf(t, probe, nil, faults(t, probe, c.args...), "")
			if job.Lacks, job.InPod = c.lacks, inPod; inPod {
				job.Lacks.Variable, job.Lacks.File = nil, nil
			}
			result := try(t, probe, job)
			require.Len(t, result.Failures, 1, c.args)
			f := result.Failures[0]
			assert.Equal(t, want == certain, f.Certain, "%v, in the pod %v: %+v", c.args, inPod, f)
			assert.True(t, (f.Doubt == "") == (want == certain || want == unexplained) && (f.Certain || strings.Contains(f.Doubt, want)), "%v: %+v", c.args, f)
		}
	}
}

const script = `-- Totals of each customer
CREATE TABLE orders (id INT, amount BIGINT)
WITH ('connector' = 'datagen');

CREATE TABLE totals (id INT, total BIGINT) WITH (
  'connector' = 'blackhole'
);

INSERT INTO totals
SELECT id, SUM(amount)
FROM orders GROUP BY id;
`

func TestBadSQLIsDeniedWithItsCause(t *testing.T) {
	const files = "'filesystem', 'path' = 'file:///hunter2'"
	onEachFlink(t, func(t *testing.T, probe *flinkprobe.Probe) {
		changes := [][3]string{
			{"FROM orders", "FROM FROM orders", "fails : a SQL statement does not parse at line 11, column "},
			{"SUM(amount)", "SUM(amuont)", "fails : there is no column 'amuont' at line 10, column 16 of job.sql"},
			{"'datagen'", "'kafka', 'password' = 'hunter2'", "fails : there is no factory for the connector 'kafka' at shop.Faults.main("},
			{"'datagen'", files + ", 'format' = 'avro'", "fails : there is no factory for the format 'avro'"},
			{"'datagen'", "'datagen', 'rows' = 'hunter2'", "fails : 'datagen' has no option 'rows'"},
			{"FROM orders", "FROM order_s", "fails : there is no table 'order_s' at line 11, column 6 of job.sql"},
			{"SUM(amount)", "SUMM(amount)", "fails : there is no function SUMM for such arguments at line 10, column 12 of job.sql"},
			{"SUM(amount)", "amount", "fails : 'amount' is neither grouped nor aggregated at line 10, column 12 of job.sql"},
			{"SUM(amount)", "'hunter2'", "fails : the query does not fit the column 'total' of 'default_catalog.default_database.totals'"},
			{"'blackhole'", files + ", 'format' = 'csv'", "fails : the query makes update changes"},
			{"'datagen'", files, "fails : the option 'format' is missing"},
			{"'datagen'", "'datagen', 'rows-per-second' = 'hunter2'", "fails : the option 'rows-per-second' has an invalid value"},
			{"'datagen'", "'datagen' 'hunter2' hunter2", "fails : a SQL statement does not parse at line 3, column "},
			{"'datagen'", "'datagen', 'rows-per-second' = '${SECRET}'", "may fail : the option 'rows-per-second' has an invalid value"},
			{"FROM orders", "FROM ${SECRET}", "may fail : a SQL statement does not parse"},
			{"id;", "id;", ""},
		}
		for _, c := range changes {
			path := filepath.Join(t.TempDir(), "job.sql")
			require.NoError(t, os.WriteFile(path, []byte(replaced(script, c[0], c[1])), 0o600))
			job := jobOf(t, probe, nil, faults(t, probe, "script", path), "")
			job.Lacks.Variable = func(name string) bool { return name == "SECRET" }
			got := said(try(t, probe, job))
			assert.True(t, strings.HasPrefix(got, c[2]) && (c[2] != "" || got == ""), "%s: %s", c[1], got)
		}
	})
}

func TestAClassThatASettingNamesMustBeThere(t *testing.T) {
	probe := lastProbe(t)
	given := config{
		"state.backend.type": "rocksdb", "state.backend.rocksdb.options-factory": "com.shop.tuning.Options",
		"metrics.reporter.own.factory.class": "com.shop.metrics.Reporter", "metrics.reporter.fine.factory.class": "org.apache.flink.util.Preconditions",
	}
	lines := strings.Split(said(try(t, probe, jobOf(t, probe, given, faults(t, probe, "sound"), ""))), "\n")
	slices.Sort(lines)
	require.Len(t, lines, 2)
	assert.Contains(t, lines[0], "fails : the class com.shop.tuning.Options, which state.backend.rocksdb.options-factory names, is missing")
	assert.Contains(t, lines[1], "may fail : the class com.shop.metrics.Reporter")

	given = keeping(t.TempDir(), given)
	_, err := probe.RunProgram(given, shop(t, probe, "old", "long value"), flinkprobe.NoSnapshot)
	assert.True(t, refused(t, err))
	delete(given, "state.backend.rocksdb.options-factory")
	_, err = probe.RunProgram(given, shop(t, probe, "old", "long value"), flinkprobe.NoSnapshot)
	assert.NoError(t, err)
}
