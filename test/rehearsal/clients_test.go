package rehearsal_test

import (
	"fmt"
	"net/http"
	"os"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

// Flux's library is in test/flux, a module of its own.
func TestEachClientWaitsAndThenFindsTheResultWhileTheStatusChanges(t *testing.T) {
	t.Parallel()
	kubectl := func(flags ...string) func(*tenant, int) controlplane.Result {
		return func(n *tenant, tag int) controlplane.Result {
			return cp.Kubectl(n.manifest("applied", tag), append([]string{"apply", "--namespace", n.namespace, "--filename=-"}, flags...)...)
		}
	}
	helm := func(n *tenant, tag int) controlplane.Result {
		chart := n.t.TempDir()
		assert.NoError(n.t, os.CopyFS(chart, fstest.MapFS{
			"Chart.yaml":         {Data: []byte("{apiVersion: v2, name: orders, version: 1.0.0}")},
			"templates/job.yaml": {Data: []byte(n.manifest("applied", tag))},
		}))
		return cp.Helm("", "upgrade", "--install", "orders", chart, "--namespace", n.namespace)
	}
	for name, apply := range map[string]func(*tenant, int) controlplane.Result{"apply": kubectl(), "server-side apply": kubectl("--server-side"), "helm": helm} {
		t.Run(name, func(t *testing.T) {
			n := newTenant(t, setup{})
			n.job = n.object("applied")
			rehearsed := func(tag int, after time.Duration, status string) controlplane.Result {
				result := start(func() controlplane.Result { return apply(n, tag) })
				pod := n.take()
				time.Sleep(after)
				n.report(pod, status)
				return result()
			}
			assert.NotContains(t, rehearsed(1, 0, pass).Must(t), "rehearsal")
			require.NoError(t, cp.MarkStable(t.Context(), n.job))
			defer cp.KeepChangingStatus(t.Context(), n.job)()

			assert.ErrorContains(t, rehearsed(2, 3*time.Second, controlplane.Reported(noJar)).Err(), "the image has no such jar")
			assert.ErrorContains(t, apply(n, 3).Err(), stillRunning)
			assert.Equal(t, "1", n.storedTag())
			n.report(n.take(), pass)
			apply(n, 3).Must(t)

			result := rehearsed(4, 3*time.Second, pass)
			assert.NotContains(t, result.Must(t)+result.Stderr, "rehearsal")
			assert.Equal(t, "4", n.storedTag())
			n.awaitEvents(4) // one pod for each change, and one Event for each pod
		})
	}
}

func TestAReplicaThatIsKilledInMidWaitLetsNothingThroughUnseen(t *testing.T) {
	t.Parallel()
	t.Run("the one that started the pod", func(t *testing.T) {
		n := newTenant(t, setup{replicas: 2})
		answer := start(func() controlplane.Answer { return n.patch(image(2)) })
		pod := n.take()
		n.Replicas[1].Kill()
		n.report(pod, controlplane.Reported(noJar))
		refused(t, answer(), "the image has no such jar")

		unseen := n.patch(image(3))
		warned(t, unseen, `no pod was started for it.*\[not-checked]`)
		assert.NotContains(t, fmt.Sprint(unseen), n.SecretPath)
	})
	t.Run("the one that only waits", func(t *testing.T) {
		n := newTenant(t, setup{replicas: 2})
		answer := start(func() controlplane.Answer { return n.patch(image(2)) })
		pod := n.take()
		n.Replicas[0].Kill()
		n.report(pod, pass)
		broken := answer()
		assert.Equal(t, http.StatusInternalServerError, broken.Code)

		require.NoError(t, n.Route(t.Context(), n.Replicas[1], n.Replicas[1]))
		admitted(t, n.patch(image(2)))
		assert.Equal(t, pod.UID, n.pods()[0].UID)

		// Errors name the URL of the call that failed, but never the secret one.
		answer = start(func() controlplane.Answer { return n.patch(image(3)) })
		n.take()
		n.Replicas[1].Kill()
		for _, failed := range []controlplane.Answer{broken, answer(), n.patch(image(4))} {
			assert.Contains(t, failed.Message, "/rehearse?timeout=")
			assert.NotContains(t, fmt.Sprint(failed), "/rehearse/")
		}
	})
}

// Argo CD tries five more times, after pauses of 5 to 80 s, each time with a dry run first. Here all times are a tenth.
func TestArgoCDsRetriesOutlastAPodThatNeverEnds(t *testing.T) {
	n := newTenant(t, setup{replicas: 1, flags: []string{"--rehearsal-deadline=15s"}})
	changed := controlplane.Manifest(t, n.namespace, n.manifest("orders", 2))
	sync := func() controlplane.Answer {
		admitted(t, cp.DryRun(t.Context(), changed))
		return hasty().Patch(t.Context(), n.job, image(2))
	}
	answer := sync()
	refused(t, answer, stillRunning)
	for pause := 500 * time.Millisecond; pause <= 8*time.Second && answer.Code == http.StatusForbidden; pause *= 2 {
		time.Sleep(pause)
		answer = sync()
	}
	warned(t, answer, `had not finished after 15s.*\[not-checked]`)
	assert.Equal(t, "RehearsalUnchecked", n.awaitEvents(1)[0].Reason)
}
