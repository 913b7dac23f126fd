package webhook_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/sample"
)

func TestARunningReplicaOutlivesABrokenPolicyAndANewOneSaysWhyItCannot(t *testing.T) {
	webhook := cp.Guard(t, controlplane.WebhookOptions{Args: []string{"--drain-period=0"}})
	job := newJob(t, sample.WithoutHA)
	replacePolicy := func(text string) {
		require.NoError(t, os.WriteFile(webhook.PolicyFile+".new", []byte(text), 0o600))
		require.NoError(t, os.Rename(webhook.PolicyFile+".new", webhook.PolicyFile))
	}
	assertRefused(t, job.kubectl("apply", "--dry-run=server"), "last-state-without-ha")

	replacePolicy("mode: warn")
	controlplane.AwaitMetric(t, webhook.MetricsAddress, `flink_guard_policy_reloads_total{result="success"}`, 1)
	assertWarned(t, job.kubectl("apply", "--dry-run=server"), `\[last-state-without-ha]`)

	replacePolicy("rules: {ha-disbled: deny}")
	controlplane.AwaitMetric(t, webhook.MetricsAddress, "flink_guard_policy_valid", 0)
	assertWarned(t, job.kubectl("apply", "--dry-run=server"), `\[last-state-without-ha]`)

	second, err := cp.Launch("--no-cluster", "--policy", webhook.PolicyFile)
	require.NoError(t, err)
	assert.Equal(t, 1, second.Wait())
	assert.Regexp(t, `ha-disbled.*ha-disabled`, second.Logs())

	require.NoError(t, webhook.Terminate())
	assert.Zero(t, webhook.Wait())
}
