//go:build flink

package preflight

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/test/flinktest"
	"github.com/flink-guard/flink-guard/test/images"
)

const script = `import sys
from pyflink.table import EnvironmentSettings, TableEnvironment
from names import SINK

tables = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
tables.execute_sql("CREATE TABLE orders (id INT) WITH ('connector' = '%s')" % sys.argv[1])
tables.execute_sql("CREATE TABLE ids (id INT) WITH ('connector' = '%s')" % SINK)
tables.execute_sql("INSERT INTO ids SELECT id FROM orders")
`

// realJob is an image of a release's jars with a job that is compiled against them, and a savepoint of that job.
type realJob struct {
	reference, jar, savepoint string
	release                   flinkprobe.Release
}

func newRealJob(t *testing.T, version string) realJob {
	t.Helper()
	release, err := flinkprobe.Named(version)
	require.NoError(t, err)
	probe, err := flinkprobe.Start(context.Background(), release)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, probe.Close()) })
	classes, err := probe.Compile(nil, "testdata/Orders.java")
	require.NoError(t, err)
	j := realJob{release: release, jar: images.Jar(t, filesOf(t, classes, ""))}
	j.savepoint, err = probe.RunProgram(
		map[string]string{ // with the state in files of its own
			"parallelism.default": "2", "taskmanager.numberOfTaskSlots": "2", "state.checkpoints.dir": "file://" + t.TempDir(), "state.storage.fs.memory-threshold": "0",
		},
		flinkprobe.Program{Classpath: []string{classes}, EntryClass: "Orders", Args: []string{"count"}}, flinkprobe.CanonicalSavepoint)
	require.NoError(t, err)
	j.reference = images.Push(t, registry(t)+"/flink:"+version, realFlink(t, version, images.Files{
		"opt/flink/usrlib/orders.jar": j.jar, "opt/uid.txt": "count", "opt/job/orders.py": script, "opt/job/names.py": "SINK = 'blackhole'",
	}))
	return j
}

func TestAnImageOfFlinksRealJars(t *testing.T) {
	for version, flinkVersion := range map[string]string{"1.20.1": "v1_20", "2.1.0": "v2_1"} {
		t.Run(version, func(t *testing.T) {
			job, put := newRealJob(t, version), bucket(t)
			for name, content := range filesOf(t, job.savepoint, t.Name()+"/sp/") {
				put(name, content)
			}
			base := []string{withImage(job.reference), from("s3://state/DIR/sp"), "spec: {flinkVersion: " + flinkVersion + ", job: {entryClass: Orders, args: [count]}}"}
			check := func(patch string, flags ...string) result {
				return run(t, append(flags, manifest(t, append(base[:3:3], patch)...))...)
			}
			check("").is(t, "")
			check(flinktest.Job("entryClass: org.apache.flink.client.cli.CliFrontend")).is(t, "")
			check(flinktest.Job("entryClass: Order")).is(t, `The jar has "Orders"`, "deny entry-class")
			check(flinktest.Config("state.savepoints.dir: 's3a://state/savepoints'")).is(t, "s3a://", "deny image-plugin")
			assert.Contains(t, check("spec: {flinkVersion: v1_19}").said, "the image has Flink "+version)

			check(flinktest.Job("args: [/opt/uid.txt]"), "--run-job").is(t, "")
			check(flinktest.Job("args: [count, text]"), "--run-job").is(t, "its type was Long, and is now String", "deny state-type")
			if version == "1.20.1" { // the rest does not depend on the release
				t.Run("main fails", func(t *testing.T) { testMainFails(t, base[0], base[2]) })
				t.Run("a session job", func(t *testing.T) { testSessionJob(t, job, base[0], base[2]) })
				t.Run("Python", func(t *testing.T) { testPython(t, job, base[0]) })
				t.Run("a rehearsal", func(t *testing.T) { testRehearsal(t, job) })
			}
		})
	}
}

func testMainFails(t *testing.T, base ...string) {
	const secret = "spec: {podTemplate: {spec: {containers: [{name: flink-main-container, env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: shop, key: token}}}]}]}}}"
	with := func(patch string) string {
		return manifest(t, slices.Concat(base, []string{secret, flinktest.Job("upgradeMode: stateless"), patch})...)
	}
	old := with("")
	threw := run(t, with(flinktest.Job("args: [count, throw]")), "--run-job", "--old", old)
	threw.is(t, "the old version's does not: it threw java.lang.IllegalStateException, at Orders.main(Orders.java:", "deny job-fails")
	assert.NotContains(t, threw.said, "hunter2")
	run(t, with(flinktest.Job("args: [count, token]")), "--run-job", "--old", old).is(t, "reads the variable TOKEN", "warn not-checked")
	run(t, with(flinktest.Job("args: [/opt/uid.text]")), "--run-job", "--old", old).is(t, "the file uid.text is missing", "deny job-fails")
	run(t, with(flinktest.Job("entryClass: Order")), "--run-job", "--old", old).is(t, "", "deny entry-class")

	log := filepath.Join(t.TempDir(), "job.log")
	run(t, with(flinktest.Job("args: [count, spy]")), "--run-job", "--old", old, "--run-job-env", "AWS_SECRET_ACCESS_KEY", "--run-job-log", log).
		is(t, "SecurityException", "warn not-checked")
	printed, err := os.ReadFile(log)
	require.NoError(t, err)
	assert.Contains(t, string(printed), "the caller's variable was seen")
}

func testSessionJob(t *testing.T, job realJob, base ...string) {
	server := httptest.NewServer(http.FileServerFS(fstest.MapFS{"orders.jar": {Data: []byte(job.jar)}}))
	defer server.Close()
	bucket(t)("orders.jar", job.jar)
	onlyMetadata := write(t, "_metadata", filesOf(t, job.savepoint, "")["_metadata"])
	check := func(uri, args, state string) result {
		cluster := manifest(t, append(base[:2:2], "metadata: {name: session}\nspec: {job: null}")...)
		return run(t, cluster, "--run-job", "--state", state, write(t, "job.yaml", "{apiVersion: flink.apache.org/v1beta1, kind: FlinkSessionJob, metadata: {name: orders, namespace: shop}, "+
			"spec: {deploymentName: session, job: {jarURI: '"+uri+"', entryClass: Orders, args: ["+args+"], parallelism: 2, upgradeMode: savepoint}}}"))
	}
	assert.Contains(t, check("s3://state/orders.jar", "count, text", job.savepoint).found, "deny state-type")
	renamed := check(server.URL+"/orders.jar", "renamed", onlyMetadata)
	assert.Contains(t, renamed.found, "deny unmapped-state")
	assert.Contains(t, renamed.said, "could not check the types of the state")
	gone := check(server.URL+"/order.jar", "count", job.savepoint)
	assert.Contains(t, gone.found, "deny job-fails")
	assert.Contains(t, gone.said, "HTTP 404")
}

func testPython(t *testing.T, job realJob, image string) {
	interpreter, err := job.release.PyFlink(t.Context())
	require.NoError(t, err)
	check := func(connector string) result {
		return run(t, "--run-job", manifest(t, image, flinktest.Job("upgradeMode: stateless, jarURI: 'local:///opt/flink/opt/flink-python-1.20.1.jar', "+
			"entryClass: org.apache.flink.client.python.PythonDriver, args: [-pyclientexec, /usr/local/bin/python3, -py, /opt/job/orders.py, "+connector+"]")))
	}
	t.Setenv("PATH", interpreter+string(os.PathListSeparator)+os.Getenv("PATH"))
	check("datagen").is(t, "")
	check("kafka").is(t, "no factory for the connector 'kafka', at orders.py:8", "deny job-fails")
}
