package webhook_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/sample"
)

// badLine stands between the webhook and the API server. No watch gets through
// it, so the cache stays as it was first listed; while stalled, nothing does.
type badLine struct {
	kubeconfig string
	stalled    atomic.Bool
}

func newBadLine(t *testing.T) *badLine {
	proxy, err := cp.Proxy()
	require.NoError(t, err)
	line := &badLine{kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("watch") || line.stalled.Load() {
			<-r.Context().Done()
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	require.NoError(t, controlplane.WriteKubeconfig(line.kubeconfig, &rest.Config{Host: server.URL}))
	return line
}

func TestNothingIsDeniedOnTheWordOfAStaleCache(t *testing.T) {
	namespace := cp.Namespace(t)
	withHA := newManifest(t, namespace, sample.SessionCluster(namespace))
	withHA.with(sample.WithoutHA).kubectl("apply").Must(t)
	cp.Guard(t, controlplane.WebhookOptions{Args: []string{"--kubeconfig", newBadLine(t).kubeconfig}})
	job := newManifest(t, namespace, sample.SessionJob("returns", namespace)).with(set("job/upgradeMode", "last-state"))
	assertRefused(t, job.kubectl("apply"), "last-state-without-ha")

	withHA.kubectl("apply").Must(t)

	job.kubectl("apply").Must(t)
}

func TestWhileTheAPIServerDoesNotAnswerItsReads(t *testing.T) {
	job := newJob(t).deploy()
	line := newBadLine(t)
	cp.Guard(t, controlplane.WebhookOptions{Args: []string{"--kubeconfig", line.kubeconfig}, Values: "webhook: {timeoutSeconds: 2}"})
	line.stalled.Store(true)

	t.Run("scaling is admitted with a warning, within the timeout", func(t *testing.T) {
		scaled := job.kubectl("scale", "--replicas=500")
		assertWarned(t, scaled, "could not check FlinkDeployment .*the API server did not answer")
		assert.Equal(t, 1, strings.Count(scaled.Stderr, "Warning:"), "nothing is said of what the cache leaves out: %s", scaled.Stderr)
	})
	t.Run("a job is still judged on its own account", func(t *testing.T) {
		assertRefused(t, job.with(set("job/upgradeMode", nil)).kubectl("apply"), "stateless-downgrade")
	})
}

func TestAReplicaIsNotReadyUntilItsCacheIsFilled(t *testing.T) {
	line := newBadLine(t)
	line.stalled.Store(true)
	certificate, err := cp.Certificate()
	require.NoError(t, err)
	webhook, err := cp.Launch("--cert-dir", certificate.Dir, "--kubeconfig", line.kubeconfig)
	require.NoError(t, err)
	t.Cleanup(webhook.Kill)

	controlplane.Eventually(t, func() error {
		if err = webhook.Ready(t.Context()); err != nil && !strings.Contains(err.Error(), "503") {
			return err // not listening yet
		}
		return nil
	})
	assert.ErrorContains(t, err, "the cache is still filling")
}
