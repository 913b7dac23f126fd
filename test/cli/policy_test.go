package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

// installChart installs the chart with no replica behind it, and guards no namespace.
func installChart(t *testing.T, values string) (namespace string) {
	namespace = cp.Namespace(t)
	t.Cleanup(func() { cp.Helm("", "uninstall", "flink-guard", "--namespace", namespace).Must(t) })
	cp.Helm(values, "install", "flink-guard", controlplane.Path("charts", "flink-guard"), "--namespace", namespace, "--values", "-",
		"--set", "webhook.namespaceSelector.matchLabels.guarded=nowhere").Must(t)
	return namespace
}

func valuesFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "values.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestTheCLIUsesTheInstalledPolicyAndSaysSo(t *testing.T) {
	ns := cp.Namespace(t)
	job := complete(t, ns, "wide", haLine)
	assert.Contains(t, cp.CLI(job, "check", "-", "--cluster", "-n", ns).Stderr, "using the default policy, as flink-guard is not installed")
	home := installChart(t, "policy: {limits: {maxCPU: 0.1}}")

	check := cp.CLI(job, "check", "-", "--cluster", "-n", ns, "-o", "json")
	assert.Equal(t, map[string][]string{"wide": {"policy-limits"}}, denials(t, check, ns))
	assert.Contains(t, check.Stderr, "using the installed policy, in the ConfigMap "+home+"/flink-guard")

	given := cp.CLI(job, "check", "-", "--cluster", "-n", ns, "--policy", valuesFile(t, "replicas: 3\npolicy: {limits: {maxCPU: 100}}"))
	assert.Equal(t, 0, given.ExitCode, given.Stdout)
	assert.Contains(t, given.Stderr, "using the policy in ")

	deploy(t, ns, job)
	pipeline := reader(t, "pipeline", "")
	blind := pipeline.CLI("", "audit", "-n", ns)
	assert.Equal(t, 0, blind.ExitCode)
	assert.Contains(t, blind.Stderr, "using the default policy, so the webhook may judge otherwise")

	cp.Kubectl("", "create", "clusterrolebinding", "pipeline-policy", "--clusterrole", "flink-guard-read-policy", "--user", "pipeline").Must(t)
	controlplane.Eventually(t, func() error {
		if result := pipeline.CLI("", "audit", "-n", ns); result.ExitCode != 1 {
			return assert.AnError
		}
		return nil
	})
}

func TestTheCLIFillsNothingInWhereTheWebhookOnlyValidates(t *testing.T) {
	ns := cp.Namespace(t)
	assert.Contains(t, cp.CLI(orders(t, ns), "check", "-", "--cluster", "-n", ns).Stdout, "is filled with")
	installChart(t, "webhook: {validateOnly: true}")
	assert.NotContains(t, cp.CLI(orders(t, ns), "check", "-", "--cluster", "-n", ns).Stdout, "is filled with")
}

func TestAuditShowsWhatAChangeOfPolicyWouldNewlyDeny(t *testing.T) {
	ns := cp.Namespace(t)
	deploy(t, ns, complete(t, ns, "risky", ""))
	deploy(t, ns, complete(t, ns, "sound", haLine))
	installChart(t, "policy: {}")
	audit := func(policy, old string) controlplane.Result {
		return cp.CLI("", "audit", "-n", ns, "-o", "json", "--policy", valuesFile(t, policy), "--old-policy", old)
	}

	assert.Equal(t, 0, audit("policy: {}", "installed").ExitCode)
	assert.Equal(t, map[string][]string{"risky": {"policy-limits"}, "sound": {"policy-limits"}},
		denials(t, audit("policy: {limits: {maxCPU: 0.1}}", "installed"), ns))
	assert.Equal(t, map[string][]string{"risky": {"last-state-without-ha"}, "sound": nil},
		denials(t, audit("policy: {}", valuesFile(t, "mode: warn")), ns))
}
