package preflight

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/cli"
	"github.com/flink-guard/flink-guard/internal/parallel"
	"github.com/flink-guard/flink-guard/internal/preflight"
	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

func command(t *testing.T, args ...string) (exit int, said string) {
	t.Helper()
	var output strings.Builder
	exit = cli.Run(t.Context(), args, nil, &output, &output)
	return exit, output.String()
}

// countRequests puts a proxy before the S3 server.
func countRequests(t *testing.T) *atomic.Int64 {
	t.Helper()
	target, err := url.Parse(os.Getenv("AWS_ENDPOINT_URL_S3"))
	require.NoError(t, err)
	count, proxy := new(atomic.Int64), httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count.Add(1)
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("AWS_ENDPOINT_URL_S3", server.URL)
	return count
}

// putMany stores a small snapshot in each of n folders.
func putMany(t *testing.T, n int, dir func(i int) string) {
	t.Helper()
	admin, err := startS3()
	require.NoError(t, err)
	content, dirs := metadata(t, small), make([]string, n)
	for i := range dirs {
		dirs[i] = dir(i)
	}
	put := func(dir string) error { // SeaweedFS can fail one of two writes that make the same folder
		return controlplane.Until(t.Context(), func() error { return putS3(admin, "state", t.Name()+"/"+dir+"/_metadata", content) })
	}
	for _, err := range parallel.MapWith(8, dirs, put) {
		require.NoError(t, err)
	}
}

func TestListingTakesThreeRequestsForEachCheckpointAndShowsProgress(t *testing.T) {
	bucket(t)
	requests := countRequests(t)
	for _, n := range []int{200, 2000} {
		putMany(t, n, func(i int) string { return fmt.Sprintf("%d/%s/chk-%d", n, jobID, i+1) })
		var last string
		evidence := preflight.New(preflight.Options{Progress: func(text string) {
			if text != "" {
				last = text
			}
		}})
		requests.Store(0)
		start := time.Now()
		listed, err := evidence.List(t.Context(), fmt.Sprintf("s3://state/%s/%d", t.Name(), n))
		t.Logf("%d checkpoints: %d requests, %s", n, requests.Load(), time.Since(start))
		require.NoError(t, err)
		assert.Len(t, listed, n)
		assert.LessOrEqual(t, requests.Load(), int64(3*n+5))
		assert.Contains(t, last, fmt.Sprint(" of ", n))
	}
}

func TestRestoringTakesAFewRequestsForEachJob(t *testing.T) {
	bucket(t)
	requests := countRequests(t)
	id := func(i int) string { return fmt.Sprintf("%06x%026x", i+1, 0) }
	for _, layout := range []string{"own", "shared"} {
		for _, n := range []int{30, 300} {
			dirOf := func(i int) string {
				if layout == "shared" {
					return fmt.Sprint(layout, n)
				}
				return fmt.Sprintf("%s%d/job-%d", layout, n, i)
			}
			putMany(t, n, func(i int) string { return dirOf(i) + "/checkpoints/" + id(i) + "/chk-7" })
			args := []string{"fix", "--restore"}
			for i := range n {
				patches := []string{
					fmt.Sprintf("metadata: {name: job-%d}", i),
					flinktest.Config(fmt.Sprintf("state.checkpoints.dir: 's3://state/DIR/%s/checkpoints', state.savepoints.dir: 's3://state/DIR/%[1]s/savepoints'", dirOf(i))),
				}
				if layout == "shared" {
					patches = append(patches, fmt.Sprintf("status: {jobStatus: {jobId: '%s'}, reconciliationStatus: {lastStableSpec: '{}'}}", id(i)))
				}
				args = append(args, manifest(t, patches...))
			}
			requests.Store(0)
			start := time.Now()
			exit, said := command(t, args...)
			t.Logf("%d jobs, %s directories: %d requests, %s", n, layout, requests.Load(), time.Since(start))
			require.Zero(t, exit, said)
			assert.LessOrEqual(t, requests.Load(), int64(8*n))
			for i, file := range args[2:] {
				fixed, err := os.ReadFile(file)
				require.NoError(t, err)
				assert.Contains(t, string(fixed), id(i)+"/chk-7")
			}
		}
	}
}

func TestABucketThatRefusesIsNoJobWithoutState(t *testing.T) {
	putSnapshot(t, "checkpoints/"+jobID+"/chk-7", small)
	t.Setenv("AWS_ACCESS_KEY_ID", "stranger")
	exit, said := command(t, "fix", "--restore", manifest(t))
	assert.Equal(t, 2, exit)
	assert.Contains(t, said, "refused access")
}

func TestAStuckJobIsToldItsPath(t *testing.T) {
	putSnapshot(t, "checkpoints/"+jobID+"/chk-7", small)
	putSnapshot(t, "checkpoints/"+otherID+"/chk-9", small)
	spec, err := os.ReadFile(manifest(t))
	require.NoError(t, err)
	stuck := manifest(t, fmt.Sprintf(`status: {jobStatus: {state: FAILED, jobId: '%s', upgradeSavepointPath: KUBERNETES_OPERATOR_LAST_STATE},
  reconciliationStatus: {lastReconciledSpec: %q, lastStableSpec: %[2]q}}`, jobID, spec))
	other := manifest(t, "metadata: {name: other}", fmt.Sprintf("status: {jobStatus: {jobId: '%s'}, reconciliationStatus: {lastStableSpec: %q}}", otherID, spec))

	run(t, manifest(t, withImage("orders:2")), other, "--old", stuck, "--old", other, "--no-image").
		is(t, `{"initialSavepointPath":"s3://state/`+t.Name()+"/checkpoints/"+jobID+`/chk-7","savepointRedeployNonce":1}`, "warn stuck-job")
}
