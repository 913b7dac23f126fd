package cluster_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/evidence/operator"
	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/sample"
)

const haDefaults = "high-availability.type: kubernetes\nhigh-availability.storageDir: s3://state/from-defaults\n"

func assertDenied(t *testing.T, answer controlplane.Answer, rule string) {
	t.Helper()
	assert.Equal(t, http.StatusForbidden, answer.Code)
	assert.Contains(t, answer.Message, "["+rule+"]")
}

func TestLastStateTakesHAFromItsSurroundings(t *testing.T) {
	cp.Guard(t, controlplane.WebhookOptions{})

	t.Run("a session job applied before its cluster is admitted with a warning", func(t *testing.T) {
		answer := cp.DryRun(t.Context(), sessionJob(t, cp.Namespace(t), "not-yet"))
		answer.Must(t)
		assert.Contains(t, strings.Join(answer.Warnings, "\n"), "not-yet")
	})

	t.Run("from the session cluster", func(t *testing.T) {
		ns := cp.Namespace(t)
		cp.Put(t.Context(), deployment(t, ns, "with-ha", haIn(ns), "null")).Must(t)
		cp.Put(t.Context(), deployment(t, ns, "without", stateDirs, "null")).Must(t)
		cp.DryRun(t.Context(), sessionJob(t, ns, "with-ha")).Must(t)
		assertDenied(t, cp.DryRun(t.Context(), sessionJob(t, ns, "without")), "last-state-without-ha")
	})

	t.Run("from the operator's ConfigMap", func(t *testing.T) {
		application := deployment(t, cp.Namespace(t), "orders", stateDirs, lastState)
		assertDenied(t, cp.DryRun(t.Context(), application), "last-state-without-ha")
		putConfigMap(t, cp.Namespace(t), operator.DefaultConfigMap, haDefaults)
		controlplane.Eventually(t, func() error { return cp.DryRun(t.Context(), application).Err() })
	})
}

func TestAStaleCacheCausesNoDenial(t *testing.T) {
	ns, other, link := cp.Namespace(t), cp.Namespace(t), newLink(t)
	twin := deployment(t, other, "orders", haIn(ns), lastState)
	cp.Put(t.Context(), twin).Must(t)
	cp.Put(t.Context(), deployment(t, ns, "session", stateDirs, "null")).Must(t)
	putConfigMap(t, ns, operator.DefaultConfigMap, "")
	cp.Guard(t, controlplane.WebhookOptions{
		Args:   []string{"--kubeconfig", link.kubeconfig(t)},
		Policy: `overrides: [{namespaceSelector: {matchLabels: {tier: dev}}, profile: minimal}]`,
	})
	link.stale.Store(true)

	for _, c := range []struct {
		stale, rule string
		object      *controlplane.Object
		mend        func(t *testing.T)
	}{
		{"twin", "shared-state", deployment(t, ns, "orders", haIn(ns), lastState), func(t *testing.T) {
			cp.Delete(t.Context(), twin).Must(t)
		}},
		{"session cluster", "last-state-without-ha", sessionJob(t, ns, "session"), func(t *testing.T) {
			cp.Put(t.Context(), deployment(t, ns, "session", haIn(ns), "null")).Must(t)
		}},
		{"namespace", "last-state-without-ha", deployment(t, other, "plain", stateDirs, lastState), func(t *testing.T) {
			cp.Kubectl("", "label", "namespace", other, "tier=dev").Must(t)
		}},
		{"ConfigMap", "last-state-without-ha", deployment(t, ns, "plain", stateDirs, lastState), func(t *testing.T) {
			putConfigMap(t, ns, operator.DefaultConfigMap, haDefaults)
		}},
	} {
		t.Run(c.stale, func(t *testing.T) {
			assertDenied(t, cp.DryRun(t.Context(), c.object), c.rule)
			c.mend(t)
			cp.DryRun(t.Context(), c.object).Must(t)
		})
	}
}

func TestCustomRulesSeeTheObjectAsItWillBeStored(t *testing.T) {
	ns := cp.Namespace(t)
	cp.Guard(t, controlplane.WebhookOptions{Policy: `customRules:
- {id: few-replicas, expression: "object.spec.taskManager.?replicas.orValue(1) <= 4"}
- {id: pinned, expression: "'pipeline.max-parallelism' in config"}`})
	application := deployment(t, ns, "orders", haIn(ns), lastState)
	cp.Put(t.Context(), application).Must(t)

	scale := func(replicas int) controlplane.Result {
		return cp.Kubectl("", "-n", ns, "scale", "flinkdeployment", "orders", fmt.Sprint("--replicas=", replicas))
	}
	scale(4).Must(t)
	require.ErrorContains(t, scale(5).Err(), "[few-replicas]")
}

func TestWhatTheCacheCannotVouchForIsNotChecked(t *testing.T) {
	ns, link := cp.Namespace(t), newLink(t)
	session := cp.Put(t.Context(), deployment(t, ns, "session", stateDirs, "null")).Must(t)
	status := fmt.Sprintf(`status: {reconciliationStatus: {lastStableSpec: %[1]q, lastReconciledSpec: %[1]q}}`, sample.JSON(sample.Object{"spec": session.Object["spec"]}))
	cp.Patch(t.Context(), session, status, "status").Must(t)
	link.refused.Store(new("flinksessionjobs"))
	cp.Guard(t, controlplane.WebhookOptions{Args: []string{"--kubeconfig", link.kubeconfig(t)}, Policy: "rules: {not-checked: deny}"})
	restart := func() controlplane.Result {
		return cp.Kubectl("", "-n", ns, "patch", "flinkdeployment", "session", "--dry-run=server", "--type=merge", "-p", `{"spec":{"restartNonce":1}}`)
	}

	require.ErrorContains(t, restart().Err(), "could not check the session jobs of", "a list that was refused is not an empty one")
	link.refused.Store(nil)
	controlplane.Eventually(t, func() error { return restart().Err() })

	link.goDown()
	eventually(t, "a cache that has lost its watches says so", func() bool {
		return strings.Contains(restart().Stderr, "could not check the session jobs of")
	})
	link.down.Store(false)
	link.refused.Store(new("flinkdeployments/session"))
	require.ErrorContains(t, cp.Kubectl("", "-n", ns, "scale", "flinkdeployment", "session", "--replicas=2").Err(),
		`could not check FlinkDeployment "`+ns+`/session"`)
}

func TestAScaleIsJudgedByTheCacheIfItsParentCannotBeRead(t *testing.T) {
	ns, link := cp.Namespace(t), newLink(t)
	cp.Put(t.Context(), deployment(t, ns, "orders", haIn(ns), lastState)).Must(t)
	cp.Guard(t, controlplane.WebhookOptions{Args: []string{"--kubeconfig", link.kubeconfig(t)}, Policy: "limits: {maxTaskManagers: 4}"})
	link.refused.Store(new("flinkdeployments/orders"))

	assert.Contains(t, cp.Kubectl("", "-n", ns, "scale", "flinkdeployment", "orders", "--replicas=5").Stderr, "[policy-limits]")
	scaled := cp.Kubectl("", "-n", ns, "scale", "flinkdeployment", "orders", "--replicas=4")
	scaled.Must(t)
	assert.Contains(t, scaled.Stderr, "[not-checked]")
}
