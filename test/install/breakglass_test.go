package install_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

const (
	breakGlass     = "flink-guard.io/break-glass"
	lastBreakGlass = "flink-guard.io/last-break-glass"
)

func withBreakGlass(object *controlplane.Object, value string) *controlplane.Object {
	object = object.DeepCopy()
	object.SetAnnotations(map[string]string{breakGlass: value})
	return object
}

func TestBreakGlassWhileTheWebhookIsUp(t *testing.T) {
	ctx, namespace := t.Context(), cp.Namespace(t)
	in := install(t, "{policy: {rules: {stateful-delete: deny}}, breakGlass: {serviceAccounts: ["+namespace+"/runbook]}}")
	replica := in.start(1)[0]
	in.awaitGuarding()
	engineer := onCall(t, namespace)
	job := controlplane.Manifest(t, namespace, soundJob)
	unsafe := controlplane.Manifest(t, namespace, strings.Replace(unsafeJob, "name: unsafe", "name: orders", 1))
	filled := cp.Put(ctx, job).Must(t)
	require.NoError(t, cp.MarkStable(ctx, job))

	t.Run("a GitOps controller cannot break it", func(t *testing.T) {
		gitOps := controller(t, namespace, "gitops")
		assert.Equal(t, http.StatusForbidden, gitOps.Put(ctx, withBreakGlass(unsafe, "INC-1")).Code)
		for _, value := range []string{"INC-1", "create: INC-1"} {
			assert.Equal(t, http.StatusForbidden, gitOps.Put(ctx, withBreakGlass(controlplane.Manifest(t, namespace, unsafeJob), value)).Code)
		}
	})

	t.Run("a listed account can, but not with a value left in Git", func(t *testing.T) {
		runbook, created := controller(t, namespace, "runbook"), controlplane.Manifest(t, namespace, unsafeJob)
		assert.Equal(t, http.StatusForbidden, runbook.DryRun(ctx, withBreakGlass(created, "INC-1")).Code)
		runbook.DryRun(ctx, withBreakGlass(created, "create: INC-1")).Must(t)
		runbook.DryRun(ctx, withBreakGlass(unsafe, "INC-1")).Must(t)
	})

	t.Run("a replace keeps filled values, and is warned, logged and recorded", func(t *testing.T) {
		answer := engineer.Put(ctx, withBreakGlass(unsafe, "INC-2"))
		stored := answer.Must(t)
		assert.Equal(t, "flink 128", in.jobField(namespace, `{.spec.serviceAccount} {.spec.flinkConfiguration.pipeline\.max-parallelism}`))
		assert.Equal(t, filled.GetAnnotations()["flink-guard.io/defaulted"], stored.GetAnnotations()["flink-guard.io/defaulted"])
		assert.Regexp(t, `^\d{4}-\S+Z by on-call-\S+: INC-2$`, stored.GetAnnotations()[lastBreakGlass])
		assert.Regexp(t, `break-glass.*\[last-state-without-ha]`, strings.Join(answer.Warnings, "\n"))
		awaitLog(t, replica, `"break-glass":"INC-2"`)
		assert.Regexp(t, `"bypassed":"[^"]*last-state-without-ha`, replica.Logs())
	})

	t.Run("nobody can remove or forge the record", func(t *testing.T) {
		const path = `{.metadata.annotations.flink-guard\.io/last-break-glass}`
		record := in.jobField(namespace, path)
		for _, value := range []string{"null", "forged"} {
			cp.Patch(ctx, job, "{metadata: {annotations: {"+lastBreakGlass+": "+value+"}}}").Must(t)
			assert.Equal(t, record, in.jobField(namespace, path))
		}
		forged := controlplane.Manifest(t, namespace, strings.ReplaceAll(soundJob, "orders", "forged"))
		forged.SetAnnotations(map[string]string{lastBreakGlass: "forged"})
		assert.NotContains(t, cp.DryRun(ctx, forged).Must(t).GetAnnotations(), lastBreakGlass)
	})

	t.Run("audit shows it", func(t *testing.T) {
		assert.Regexp(t, `by on-call-\S+: INC-2`, cp.CLI("", "audit", "--namespace", namespace).Stdout)
	})

	t.Run("a delete is logged, and each real use is counted once", func(t *testing.T) {
		assert.Equal(t, http.StatusForbidden, engineer.Delete(ctx, job).Code)
		engineer.Patch(ctx, job, `{metadata: {annotations: {flink-guard.io/break-glass: "delete: INC-3"}}}`).Must(t)
		engineer.Delete(ctx, job).Must(t)
		awaitLog(t, replica, `"break-glass":"delete: INC-3"`)
		metrics, err := replica.Metrics(ctx)
		require.NoError(t, err)
		for operation, count := range map[string]string{"CREATE": "0", "UPDATE": "1", "DELETE": "1"} {
			assert.Contains(t, metrics, `flink_guard_break_glass_total{operation="`+operation+`"} `+count+"\n")
		}
	})
}

func (in *installation) jobField(namespace, path string) string {
	in.t.Helper()
	return cp.Kubectl("", "get", "flinkdeployment", "orders", "--namespace", namespace, "--output=jsonpath="+path).Must(in.t)
}
