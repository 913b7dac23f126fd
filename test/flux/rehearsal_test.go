package flux_test

import (
	"strings"
	"testing"
	"time"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling"
	"github.com/fluxcd/pkg/ssa"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/pods/manifests"
)

// With force, Flux deletes and recreates an object after some kinds of refusal.
func TestASyncWaitsForARehearsalAndTheNextFindsItsResult(t *testing.T) {
	t.Chdir("../..")
	ctx, cp := t.Context(), controlplane.New(t, controlplane.Options{})
	cp.Guard(t, controlplane.WebhookOptions{})
	namespace := cp.Namespace(t)
	kube, err := client.New(cp.Config, client.Options{})
	require.NoError(t, err)
	flux := ssa.NewResourceManager(kube, polling.NewStatusPoller(kube, kube.RESTMapper(), polling.Options{}),
		ssa.Owner{Field: "kustomize-controller", Group: "kustomize.toolkit.fluxcd.io"})
	options := ssa.DefaultApplyOptions()
	options.Force = true
	job := controlplane.Manifest(t, namespace, manifests.Job)
	sync := func(tag string) error {
		next := job.DeepCopy()
		next.Object["spec"].(map[string]any)["image"] = "registry.example.com/orders:" + tag
		_, err := flux.ApplyAllStaged(ctx, []*controlplane.Object{next}, options)
		return err
	}
	report := func(after time.Duration, findings ...string) {
		pod, err := cp.TakeRehearsal(ctx, namespace)
		if time.Sleep(after); assert.NoError(t, err) {
			assert.NoError(t, cp.SetPodStatus(ctx, pod, controlplane.Reported(findings...)))
		}
	}
	require.NoError(t, sync("1"))
	require.NoError(t, cp.MarkStable(ctx, job))
	first, err := cp.Get(ctx, job)
	require.NoError(t, err)
	cp.Rehearse(t, controlplane.RehearsalOptions{Namespace: namespace, Replicas: 2})
	defer cp.KeepChangingStatus(ctx, job)()

	go report(3*time.Second, `{"rule": "job-file", "denies": true, "message": "the field is immutable"}`)
	require.ErrorContains(t, sync("2"), "[job-file]")

	require.ErrorContains(t, sync("3"), "its rehearsal is still running")
	report(0)
	require.NoError(t, sync("3"))

	last, err := cp.Get(ctx, job)
	require.NoError(t, err)
	assert.Equal(t, first.GetUID(), last.GetUID())
	assert.True(t, strings.HasSuffix(last.Object["spec"].(map[string]any)["image"].(string), ":3"))
}
