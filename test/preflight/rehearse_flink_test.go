//go:build flink

package preflight

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/test/flinktest"
	"github.com/flink-guard/flink-guard/test/images"
)

// testRehearsal runs the job where its savepoint is in the bucket, under DIR/sp.
func testRehearsal(t *testing.T, job realJob) {
	for name, content := range filesOf(t, job.savepoint, t.Name()+"/sp/") {
		bucket(t)(name, content)
	}
	n := newNode(t, images.Files{"jobs/orders.jar": job.jar, "plugins/s3/flink-s3-fs-presto-1.20.1.jar": images.Jar(t, nil)})
	require.NoError(t, os.Symlink(filepath.Join(flinkHome(t, job.release.Name), "lib"), n.at("lib")))
	n.env = []string{"JAVA_HOME="}
	with := func(keys, args string) result {
		return n.rehearse(keys, from("s3://state/DIR/sp"), flinktest.Job("entryClass: Orders, args: ["+args+"]"))
	}
	keys := ownKeys(t)
	with(keys, "count").is(t, "")
	with(keys, "count, text").is(t, "its type was Long, and is now String", "deny state-type")
	with(keys, "renamed").is(t, "", "deny unmapped-state")
	threw := with(keys, "count, token")
	threw.is(t, "it threw java.lang.IllegalStateException, at Orders.main", "deny job-fails")
	assert.Contains(t, threw.said, "kubectl logs -n shop orders-rehearsal-")
	assert.NotContains(t, threw.said, "hunter2")
	n.env = append(n.env, "TOKEN=from-a-secret")
	with(keys, "count, token").is(t, "")

	t.Run("a new job whose code sets a parallelism above our default limit", func(t *testing.T) {
		wide := func(limit string) result {
			return n.rehearse(keys, flinktest.Job("entryClass: Orders, args: [count, wide]"), flinktest.Config("pipeline.max-parallelism: '"+limit+"'"))
		}
		wide("128").is(t, "et pipeline.max-parallelism to 200 or more", "deny max-parallelism-in-code")
		wide("200").is(t, "")
	})
	t.Run("through Flink's own file system", func(t *testing.T) {
		if os.Getenv("FLINK_EXHAUSTIVE") == "" {
			t.Skip("FLINK_EXHAUSTIVE is not set")
		}
		plugin, err := flinkprobe.Maven(t.Context(), false, "org.apache.flink:flink-s3-fs-hadoop:1.20.1")
		require.NoError(t, err)
		require.NoError(t, os.Remove(n.at("plugins/s3/flink-s3-fs-presto-1.20.1.jar")))
		require.NoError(t, os.Symlink(plugin[0], n.at("plugins/s3/"+filepath.Base(plugin[0]))))
		// Only Java finds these keys.
		inProperties := flinktest.Config("s3.endpoint: '" + os.Getenv("AWS_ENDPOINT_URL_S3") + "', s3.path.style.access: 'true', " +
			"fs.s3a.aws.credentials.provider: com.amazonaws.auth.SystemPropertiesCredentialsProvider, env.java.opts.all: '-Daws.accessKeyId=reader -Daws.secretKey=reader-secret'")
		with(inProperties, "count").is(t, "")
		with(inProperties, "count, text").is(t, "", "deny state-type")
		n.rehearse(inProperties, from("s3://state/DIR/gone"), flinktest.Job("entryClass: Orders, args: [count]")).is(t, "no snapshot", "deny restore-path")
		assert.Contains(t, n.rehearse(inProperties, from("s3://nowhere/sp"), flinktest.Job("entryClass: Orders, args: [count]")).found, "deny restore-path")
	})
}
