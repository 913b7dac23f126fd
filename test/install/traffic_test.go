package install_test

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

func TestNoAdmissionFailsThroughMaintenance(t *testing.T) {
	in := install(t, "")
	replicas := in.start(2)
	in.awaitGuarding()
	jobs := existingJobs(t, in.namespace, "a", "b", "c")

	in.underTraffic("rolling restart", jobs, func() {
		for i, old := range replicas {
			replicas[i] = in.start(1)[0]
			in.stop(old)
		}
	})

	in.underTraffic("certificate renewal", jobs, func() {
		before := in.keys()
		in.dropFromSecret("tls.crt")
		after := in.awaitKeys(replicas, func(keys map[string][]byte) bool { return string(keys["tls.crt"]) != string(before["tls.crt"]) })
		assert.Equal(t, before["ca.crt"], after["ca.crt"])
	})

	in.underTraffic("CA rotation", jobs, func() {
		oldCA, began := string(in.keys()["ca.crt"]), time.Now()
		in.dropFromSecret("ca.key")
		in.awaitKeys(replicas, func(keys map[string][]byte) bool { return !strings.Contains(string(keys["ca.crt"]), oldCA) })
		// Nothing lags on loopback, so the traffic alone would not miss the waits. Load can only lengthen them.
		assert.GreaterOrEqual(t, time.Since(began), 2*overlap, "both CAs are trusted for one overlap on each side of the switch")
	})

	in.underTraffic("policy reload", jobs, func() {
		in.upgrade("policy: {mode: warn}")
		in.syncVolumes()
		for _, replica := range replicas {
			controlplane.AwaitMetric(t, replica.MetricsAddress, `flink_guard_policy_reloads_total{result="success"}`, 1)
		}
		in.awaitVerdict(http.StatusOK)
	})
}

func (in *installation) dropFromSecret(key string) {
	in.t.Helper()
	in.kubectl("patch", "secret", selfManagedSecret, "--type=merge", "--patch", `{"data": {"`+key+`": null}}`)
}

// tally counts attempts and keeps their errors.
type tally struct {
	mu       sync.Mutex
	attempts int
	failures []error
}

func (c *tally) repeat(until context.Context, attempt func(n int) error) {
	for n := 0; until.Err() == nil; n++ {
		err := attempt(n)
		c.mu.Lock()
		c.attempts++
		if err != nil {
			c.failures = append(c.failures, err)
		}
		c.mu.Unlock()
		time.Sleep(10 * time.Millisecond)
	}
}

func (c *tally) awaitMore(t *testing.T) {
	t.Helper()
	count := func() int {
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.attempts
	}
	want := count() + 20
	controlplane.Eventually(t, func() error { return expect(count() >= want, "the traffic has stalled") })
}

// underTraffic runs maintenance while each job's spec is applied again and again, each time changed. The API server
// keeps its connections, which would hide a bad certificate, so new ones are made alongside.
func (in *installation) underTraffic(name string, jobs map[string]*controlplane.Object, maintenance func()) {
	t, ctx := in.t, in.t.Context()
	var applies, handshakes tally
	var clients sync.WaitGroup
	running, stop := context.WithCancel(ctx)
	defer stop()
	for _, job := range jobs {
		clients.Go(func() {
			applies.repeat(running, func(n int) error {
				if err := unstructured.SetNestedStringSlice(job.Object, []string{name, strconv.Itoa(n)}, "spec", "job", "args"); err != nil {
					return err
				}
				_, err := cp.Resource(job).Apply(ctx, job.GetName(), job, metav1.ApplyOptions{FieldManager: "test"})
				return err
			})
		})
	}
	clients.Go(func() {
		handshakes.repeat(running, func(int) error {
			configuration, err := cp.Clientset.AdmissionregistrationV1().ValidatingWebhookConfigurations().Get(ctx, release, metav1.GetOptions{})
			if err == nil {
				_, err = in.handshake(in.service.address(), configuration.Webhooks[0].ClientConfig.CABundle)
			}
			return err
		})
	})

	applies.awaitMore(t)
	maintenance()
	applies.awaitMore(t)
	stop()
	clients.Wait()
	t.Logf("%s: %d of %d applies and %d of %d new connections failed",
		name, len(applies.failures), applies.attempts, len(handshakes.failures), handshakes.attempts)
	require.NoError(t, errors.Join(append(applies.failures, handshakes.failures...)...), name)
}
