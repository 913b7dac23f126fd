package webhook_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/sample"
)

func TestOddInput(t *testing.T) {
	webhook := cp.Guard(t, controlplane.WebhookOptions{})
	stateless := set("job/upgradeMode", "stateless")

	t.Run("a missing spec is refused", func(t *testing.T) {
		result := newJob(t, func(o sample.Object) { delete(o, "spec") }).kubectl("create")
		assertRefused(t, result, `[a-z-]+`)
		assert.Contains(t, result.Stderr, "* spec")
	})

	t.Run("a null flinkConfiguration takes defaults", func(t *testing.T) {
		job := newJob(t, stateless, func(o sample.Object) { sample.At(o, "spec")["flinkConfiguration"] = nil })
		job.kubectl("create").Must(t)
		assert.Equal(t, sample.Object{"pipeline.max-parallelism": "128"}, sample.Config(job.stored().Object))
	})

	for name, config := range map[string]any{"string": "parallelism.default: 2", "list": []any{"parallelism.default: 2"}} {
		t.Run("a "+name+" as flinkConfiguration is refused", func(t *testing.T) {
			assertRefused(t, newJob(t, stateless, set("flinkConfiguration", config)).kubectl("create"), "config-shape")
		})
	}

	t.Run("a mistyped field is left to the API server to explain", func(t *testing.T) {
		result := newJob(t, sample.WithoutDefaults, set("serviceAccount", int64(7))).kubectl("create")
		assert.Contains(t, result.Stderr, "spec.serviceAccount in body must be of type string")
	})

	t.Run("fields that only a vendor knows survive a patch", func(t *testing.T) {
		// As a vendor's CRD would, let them past the API server.
		cp.Kubectl("", "patch", "crd", "flinkdeployments.flink.apache.org", "--type=json", "--patch",
			`[{"op":"add","path":"/spec/versions/0/schema/openAPIV3Schema/properties/spec/x-kubernetes-preserve-unknown-fields","value":true}]`).Must(t)
		job := newJob(t, set("flinkConfiguration/pipeline.max-parallelism", nil),
			set("executionRoleArn", "arn:aws:iam::111122223333:role/tracking"), set("emrReleaseLabel", "emr-7.9.0-flink-latest"),
			set("monitoringConfiguration", sample.Object{"a/b~c": []any{int64(9007199254740993), 0.1, "<é>", sample.Object{}}}))
		controlplane.Eventually(t, func() error { return job.kubectl("create").Err() })
		assert.Equal(t, job.with(set("flinkConfiguration/pipeline.max-parallelism", "128")).Object.Object["spec"], job.stored().Object["spec"])
	})

	t.Run("what is not a review gets an HTTP error", func(t *testing.T) {
		client := directClient(t, webhook)
		for _, c := range []struct{ method, contentType, status, says string }{
			{http.MethodPost, "application/json", "400 Bad Request", "is not an AdmissionReview"},
			{http.MethodPost, "text/plain", "415 Unsupported Media Type", "Content-Type: application/json"},
			{http.MethodGet, "application/json", "405 Method Not Allowed", "Method Not Allowed"},
		} {
			request, err := http.NewRequestWithContext(t.Context(), c.method, "https://"+webhook.Address+"/validate", strings.NewReader(`{"request":`))
			require.NoError(t, err)
			request.Header.Set("Content-Type", c.contentType)
			response, err := client.Do(request)
			require.NoError(t, err)
			body, err := io.ReadAll(response.Body)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			assert.Equal(t, c.status, response.Status)
			assert.Contains(t, string(body), c.says)
		}
	})

	assert.NoError(t, webhook.Ready(t.Context()))
	assert.NotContains(t, webhook.Logs(), "internal error")
}

// directClient reaches the webhook without the API server.
func directClient(t *testing.T, webhook *controlplane.Webhook) *http.Client {
	ca, err := os.ReadFile(filepath.Join(filepath.Dir(webhook.PolicyFile), "tls.crt"))
	require.NoError(t, err)
	return &http.Client{Transport: &http.Transport{TLSClientConfig: controlplane.Certificate{CA: ca}.ClientConfig()}}
}

func TestABurstOfTheLargestReviewsStaysWithinTheChartsMemoryLimit(t *testing.T) {
	webhook := cp.Guard(t, controlplane.WebhookOptions{})
	client := directClient(t, webhook)
	job := sample.Small("tracking")
	for i := range 50_000 { // about as much as etcd stores
		sample.Config(job)[fmt.Sprintf("tracking.depot-%d", i)] = "scans"
	}
	review := sample.Update(job, sample.NewImage)

	var burst sync.WaitGroup
	for range 24 {
		burst.Go(func() {
			response, err := client.Post("https://"+webhook.Address+"/validate?timeout=30s", "application/json", bytes.NewReader(review))
			if assert.NoError(t, err) {
				assert.Equal(t, http.StatusOK, response.StatusCode)
				assert.NoError(t, response.Body.Close())
			}
		})
	}
	burst.Wait()

	metrics, err := webhook.Metrics(t.Context())
	require.NoError(t, err)
	everHeld := controlplane.Metric(metrics, "go_memstats_sys_bytes") // the runtime never unmaps what it has taken
	require.Positive(t, everHeld)
	assert.Less(t, everHeld/(1<<20), 192.0, "MiB, which leaves room for the program itself in 256")
}
