package preflight

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

// Real snapshots. The first has max parallelism 128 and no other file. The second has 720, and RocksDB's files.
const (
	small = "1.20.1-canonical-hashmap"
	wide  = "1.20.1-full-rocksdb"
)

const jobID, otherID = "0123456789abcdef0123456789abcdef", "ffffffffffffffffffffffffffffffff"

func metadataFile(name string) string {
	return controlplane.Path("pkg", "flink", "snapshot", "testdata", name, "_metadata")
}

func metadata(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(metadataFile(name))
	require.NoError(t, err)
	return string(content)
}

// putSnapshot stores a snapshot under the test's own directory, with files of the right size, and gives those.
func putSnapshot(t *testing.T, dir, name string) []snapshot.File {
	t.Helper()
	put, content := bucket(t), metadata(t, name)
	read, err := snapshot.Read(strings.NewReader(content))
	require.NoError(t, err)
	for _, file := range read.Files {
		put(t.Name()+"/"+dir+"/"+file.Path, strings.Repeat("x", int(file.Size)))
	}
	put(t.Name()+"/"+dir+"/_metadata", content)
	return read.Files
}

func from(path string) string { return flinktest.Job("initialSavepointPath: '" + path + "'") }

func pinned(maxParallelism int) string {
	return flinktest.Config(fmt.Sprintf("pipeline.max-parallelism: '%d'", maxParallelism))
}

func TestBucketsAndJars(t *testing.T) {
	bucket(t)("jars/orders.jar", "x")
	run(t, manifest(t, flinktest.Config("state.savepoints.dir: 's3://stat/savepoints'")), "--no-image").is(t, `"s3://stat"`, "deny bucket-missing")
	run(t, manifest(t, flinktest.Config("state.savepoints.dir: 's3://stat/savepoints'")), "--no-image", "--no-storage").is(t, "")
	run(t, manifest(t, flinktest.Config("state.savepoints.dir: 'hdfs://nn/savepoints'")), "--no-image").is(t, "cannot read hdfs", "warn not-checked")
	run(t, manifest(t, flinktest.Job("jarURI: 's3://state/jars/orders.jar'")), "--no-image").is(t, "")
	run(t, manifest(t, flinktest.Job("jarURI: 's3://state/jars/order.jar'")), "--no-image").is(t, "there is no jar", "deny job-file")
}

func TestTheRestorePathIsOpened(t *testing.T) {
	put, files := bucket(t), putSnapshot(t, "wide", wide)
	check := func(patches ...string) result { return run(t, manifest(t, patches...), "--no-image") }

	check(from("s3://state/DIR/wide"), pinned(720)).is(t, "")
	check(from("s3p://state/DIR/wide/_metadata"), pinned(720)).is(t, "")
	check(from("s3://state/DIR/wid"), pinned(720)).is(t, "there is no snapshot", "deny restore-path")
	check(from("s3://state/DIR/wide")).is(t, "720", "deny max-parallelism-change")
	check(from("s3://state/DIR/wide"), pinned(720), flinktest.Config("state.backend.type: hashmap")).is(t, "", "deny state-backend-switch")
	putSnapshot(t, "newer", "2.1.0-canonical-hashmap")
	check(from("s3://state/DIR/newer")).is(t, "", "deny flink-downgrade")

	put(t.Name()+"/cut/_metadata", metadata(t, small)[:300])
	check(from("s3://state/DIR/cut")).is(t, "Flink cannot read", "deny restore-path")
	put(t.Name()+"/copy/_metadata", metadata(t, wide))
	check(from("s3://state/DIR/copy"), pinned(720)).is(t, "(16 of 16)", "deny restore-path")
	put(t.Name()+"/wide/"+files[3].Path, "short")
	check(from("s3://state/DIR/wide"), pinned(720)).is(t, "(1 of 16), such as "+files[3].Path, "deny restore-path")
}

func TestALocalRestorePath(t *testing.T) {
	bucket(t)
	dir := filepath.Dir(write(t, "sp/_metadata", metadata(t, small)))
	check := func(path string, more ...string) result {
		return run(t, append(more, manifest(t, from("file://"+path)), "--no-image")...)
	}
	assert.NotContains(t, check(dir).said, "snapshot")
	assert.Contains(t, check(dir+"2").found, "deny restore-path")
	assert.Contains(t, check(dir+"2/sp").said, "the folder above it is not on this machine")
	assert.NotContains(t, check(dir+"2/sp").found, "deny restore-path")
	assert.NotContains(t, check(dir+"2", "--state", dir).found, "deny restore-path")
}

func TestAFolderThatEveryMachineHasProvesNoPathMissing(t *testing.T) {
	bucket(t)
	mnt := filepath.Dir(write(t, "lost+found", ""))
	for _, path := range []string{mnt + "/savepoint-1", mnt} {
		run(t, manifest(t, from("file://"+path)), "--no-image").is(t, "it is not on this machine", "warn not-checked")
	}
}

func TestAnArchivedSnapshotCannotBeRestored(t *testing.T) {
	archive := func(key string, size int64) {
		admin, err := startS3()
		require.NoError(t, err)
		_, err = admin.PutObject(t.Context(), &s3.PutObjectInput{
			Bucket: new("state"), Key: new(t.Name() + "/" + key), Body: bytes.NewReader(make([]byte, size)), StorageClass: types.StorageClassGlacier,
		})
		require.NoError(t, err)
	}
	files := putSnapshot(t, "checkpoints/"+jobID+"/chk-9", wide)
	putSnapshot(t, "checkpoints/"+jobID+"/chk-8", wide)
	archive("checkpoints/"+jobID+"/chk-9/"+files[2].Path, files[2].Size)
	run(t, manifest(t, from("s3://state/DIR/checkpoints/"+jobID+"/chk-9"), pinned(720)), "--no-image").is(t, "archive storage class (1 of 16)", "deny restore-path")
	exit, said := command(t, "fix", "--restore", manifest(t))
	assert.Equal(t, 1, exit)
	assert.Contains(t, said, "restore it from the archive first")

	archive("cold/_metadata", 100)
	run(t, manifest(t, from("s3://state/DIR/cold")), "--no-image").is(t, "Restore its files from the archive", "deny restore-path")
}

func TestABucketIsMissingOnlyAtTheJobsOwnEndpoint(t *testing.T) {
	bucket(t)
	const elsewhere = "state.checkpoints.dir: 's3://aws/c', state.savepoints.dir: 's3://aws/s', high-availability.storageDir: 's3://aws/ha'"
	const minio, other = "s3.endpoint: 'http://minio:9000'", "state.savepoints.dir: 's3://other/s'"
	for name, c := range map[string]struct {
		patches []string
		found   []string
	}{
		"a job that names no endpoint may be on AWS": {[]string{flinktest.Config(elsewhere)}, []string{"warn not-checked"}},
		"so may its restore path":                    {[]string{flinktest.Config(elsewhere), from("s3://aws/sp")}, []string{"warn not-checked", "warn not-checked"}},
		"a job that names AWS":                       {[]string{flinktest.Config("s3.endpoint: s3.eu-west-1.amazonaws.com")}, []string{"warn not-checked"}},
		"the only endpoint":                          {[]string{flinktest.Config(elsewhere + ", " + minio)}, []string{"deny bucket-missing"}},
		"a bucket with an endpoint of its own":       {[]string{flinktest.Config(other + ", " + minio + ", fs.s3a.bucket.other.endpoint: 'http://ceph'")}, []string{"warn not-checked"}},
		"another bucket's endpoint":                  {[]string{flinktest.Config(other + ", fs.s3a.bucket.third.endpoint: 'http://ceph'")}, []string{"deny bucket-missing"}},
		"an access point's alias":                    {[]string{flinktest.Config("state.savepoints.dir: 's3://sp-hrzrlukc5m36ft7o-s3alias/s'")}, []string{"warn not-checked"}},
		"an access point's ARN":                      {[]string{flinktest.Config(other + ", fs.s3a.bucket.other.accesspoint.arn: 'arn:aws:s3:r:1:accesspoint/sp'")}, []string{"warn not-checked"}},
	} {
		got := run(t, manifest(t, c.patches...), "--no-image")
		assert.ElementsMatch(t, c.found, got.found, "%s: %s", name, got.said)
	}
}

func TestCheckpointsInADirectoryWithoutJobIDs(t *testing.T) {
	flat := flinktest.Config("pipeline.max-parallelism: null, execution.checkpointing.create-subdir: 'false'")
	putSnapshot(t, "checkpoints/chk-10", wide)
	spec, err := os.ReadFile(manifest(t, flat))
	require.NoError(t, err)
	status := fmt.Sprintf("status: {jobStatus: {state: RUNNING, jobId: '%s'}, reconciliationStatus: {lastReconciledSpec: %q, lastStableSpec: %[2]q}}", jobID, spec)
	run(t, manifest(t, flat, pinned(128)), "--old", manifest(t, flat, status), "--no-image").is(t, "720 (measured)", "deny max-parallelism-change")
}

func TestStateThatTheCallerNames(t *testing.T) {
	putSnapshot(t, "dt=1/wide", wide)
	run(t, manifest(t), "--no-image", "--state", "s3://state/"+t.Name()+"/dt=1/wide").is(t, "720", "deny max-parallelism-change")
	run(t, manifest(t, pinned(720)), "--no-image", "--no-storage", "--state", "orders="+metadataFile(wide)).is(t, "")
	unpinned := flinktest.Config("pipeline.max-parallelism: null")
	update := func(edits ...string) result {
		return run(t, manifest(t, edits...), "--old", manifest(t, unpinned), "--no-image", "--no-storage", "--state", metadataFile(wide))
	}
	update(pinned(360)).is(t, "720 (measured) and cannot be restored under 360", "deny max-parallelism-change")
	update(pinned(128)).is(t, "720 (measured) and cannot be restored under 128", "deny max-parallelism-change") // what the old file suggests
	update(pinned(720)).is(t, "")
	update(unpinned, flinktest.Job("parallelism: 180")).is(t, "")
	update(unpinned, flinktest.Job("parallelism: 800")).is(t, "720", "deny parallelism-range")
	stateless := run(t, manifest(t, flinktest.Job("upgradeMode: stateless")), "--no-image", "--state", metadataFile(wide))
	assert.Contains(t, stateless.stderr, "--state was not used")
}

func TestAnUpgradeStartsFromTheLatestCompleteCheckpoint(t *testing.T) {
	unpinned := flinktest.Config("pipeline.max-parallelism: null")
	upgrade := func(status string) result {
		return run(t, manifest(t, pinned(720)), "--old", manifest(t, unpinned, status), "--no-image")
	}
	bucket(t)
	assert.Contains(t, upgrade("").said, "no complete checkpoint")

	putSnapshot(t, "checkpoints/"+jobID+"/chk-9", small)
	putSnapshot(t, "checkpoints/"+jobID+"/chk-10", wide)
	bucket(t)(t.Name()+"/checkpoints/"+jobID+"/chk-11/part", "x")
	upgrade("").is(t, "")

	putSnapshot(t, "checkpoints/"+otherID+"/chk-99", small)
	assert.Contains(t, upgrade("").said, "other jobs may keep their checkpoints there")
	spec, err := os.ReadFile(manifest(t, unpinned))
	require.NoError(t, err)
	running := func(id string) string {
		return fmt.Sprintf("status: {jobStatus: {state: RUNNING, jobId: '%s'}, reconciliationStatus: {state: DEPLOYED, lastReconciledSpec: %q, lastStableSpec: %[2]q}}", id, spec)
	}
	upgrade(running(jobID)).is(t, "")
	upgrade(running(otherID)).is(t, "128", "deny max-parallelism-change")
}

func TestANewJobIsToldOfNewerState(t *testing.T) {
	const savepoint, checkpoint = "savepoints/savepoint-012345-aaaaaaaaaaaa", "checkpoints/" + jobID + "/chk-7"
	putSnapshot(t, savepoint, small)
	run(t, manifest(t), "--no-image").is(t, savepoint, "deny newer-state")
	run(t, manifest(t, from("s3://state/DIR/"+savepoint)), "--no-image").is(t, "")

	time.Sleep(1100 * time.Millisecond) // S3 keeps whole seconds
	putSnapshot(t, checkpoint, small)
	run(t, manifest(t, from("s3://state/DIR/"+savepoint)), "--no-image").is(t, checkpoint, "deny newer-state")
	twin := manifest(t, "metadata: {name: twin}")
	run(t, manifest(t), twin, "--no-image").is(t, `may be its own: it shares`, "warn newer-state", "warn newer-state")
	run(t, manifest(t, from("s3://state/DIR/"+checkpoint)), "--no-image").is(t, "")

	shared := write(t, "config.yaml", "state.checkpoints.dir: s3://state/"+t.Name()+"/checkpoints")
	run(t, manifest(t, flinktest.Config("state.checkpoints.dir: null, state.savepoints.dir: 's3://state/empty'")), "--no-image", "--operator-config", shared).is(t, "")
}
