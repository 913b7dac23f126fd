package install_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

func TestInstallUpgradeAndUninstallLeaveRunningJobsAlone(t *testing.T) {
	jobs := cp.Namespace(t)
	older := cp.Put(t.Context(), controlplane.Manifest(t, jobs, unsafeJob)).Must(t)

	in := install(t, "")
	replicas := in.start(2)
	in.awaitGuarding()
	newer := cp.Put(t.Context(), controlplane.Manifest(t, jobs, soundJob)).Must(t)
	require.Contains(t, newer.GetAnnotations()["flink-guard.io/defaulted"], "pipeline.max-parallelism")
	assertUntouched := func() {
		t.Helper()
		for _, job := range []*controlplane.Object{older, newer} {
			stored, err := cp.Get(t.Context(), job)
			require.NoError(t, err)
			assert.Equal(t, job, stored)
		}
	}
	assertUntouched()

	keys := in.keys()
	in.upgrade("{image: {tag: next}, webhook: {validateOnly: true}}")
	assert.Equal(t, []string{"validatingwebhookconfiguration.admissionregistration.k8s.io/flink-guard"}, webhookConfigurations(t))
	unfilled := cp.DryRun(t.Context(), controlplane.Manifest(t, in.namespace, completeJob)).Must(t)
	assert.Empty(t, unfilled.GetAnnotations(), "the first request after an upgrade is answered, and nothing is filled")

	in.upgrade("{image: {tag: next}, policy: {profile: strict}}")
	in.awaitGuarding()
	assert.Equal(t, keys, in.keys())
	cp.Kubectl(unsafeJob, "apply", "--server-side", "--namespace", jobs, "--dry-run=server", "--filename=-").Must(t)
	assertUntouched()

	cp.Helm("", "uninstall", release, "--namespace", in.namespace).Must(t)
	for _, replica := range replicas {
		controlplane.AwaitMetric(t, replica.MetricsAddress, "flink_guard_certificate_ready", 0) // It has seen its objects go, and may not put them back.
	}
	assert.Empty(t, cp.Kubectl("", "get", "--all-namespaces", "--selector=app.kubernetes.io/name=flink-guard", "--output=name",
		"validatingwebhookconfigurations,mutatingwebhookconfigurations,clusterroles,clusterrolebindings,deployments,services,configmaps,secrets").Must(t))
	in.awaitVerdict(http.StatusOK)
	assertUntouched()
}

func TestAfterFixAJobNoLongerNeedsTheMutator(t *testing.T) {
	in := install(t, "")
	in.start(1)
	in.awaitGuarding()
	manifest := writeFile(t, "orders.yaml", soundJob)
	in.kubectl("apply", "--filename", manifest)

	cp.CLI("", "fix", "--cluster", "--namespace", in.namespace, manifest).Must(t)
	in.upgrade("webhook: {validateOnly: true}")
	assert.Equal(t, "1", in.kubectl("replace", "--filename", manifest, "--output=jsonpath={.metadata.generation}"))
}

func TestDoctorFindsAFreshInstallationSound(t *testing.T) {
	in := install(t, "")
	in.start(2)
	in.awaitGuarding()
	assert.Contains(t, cp.CLI("", "doctor").Must(t), "The installation is sound")
}

// completeJob is admitted without the mutator, though that would give it a max parallelism.
var completeJob = strings.NewReplacer(
	"  flinkConfiguration:", "  serviceAccount: flink\n  flinkConfiguration:\n    high-availability.storageDir: s3://state/ha",
).Replace(soundJob)

func TestKustomizeManifestsWork(t *testing.T) {
	in := newInstallation(t, "flink-guard")
	deploy := controlplane.Path("deploy")
	cp.Kubectl("", "apply", "--warnings-as-errors", "--kustomize", deploy).Must(t)
	t.Cleanup(func() {
		cp.Kubectl("", "delete", "--wait=false", "--kustomize", deploy).Must(t)
		assert.Empty(t, webhookConfigurations(t))
		require.NoError(t, cp.Settle(context.Background()))
	})

	overlay := t.TempDir()
	base, err := filepath.Rel(overlay, deploy)
	require.NoError(t, err)
	kustomization, err := os.ReadFile("testdata/kustomization.yaml")
	require.NoError(t, err)
	filled := strings.NewReplacer("DEPLOY", base, "PORT", in.service.port()).Replace(string(kustomization))
	require.NoError(t, os.WriteFile(filepath.Join(overlay, "kustomization.yaml"), []byte(filled), 0o600))
	cp.Kubectl("", "apply", "--kustomize", overlay).Must(t)
	assert.Equal(t, "registry.example.com/flink-guard:0.3.0", in.podSpec().Containers[0].Image)

	in.routeService()
	in.start(1)
	in.awaitGuarding()
	cp.Kubectl("", "diff", "--kustomize", overlay).Must(t)
}

func TestReplicasHaveNoRightsToSpare(t *testing.T) {
	in := install(t, "policy: {operator: {configMap: flink/operator-defaults}}")
	account, err := cp.ServiceAccount(t.Context(), in.namespace, release)
	require.NoError(t, err)

	tests := map[string]string{
		"patch secret/flink-guard-tls":                        "yes",
		"get configmap/operator-defaults --namespace=flink":   "yes",
		"get secret/another":                                  "no",
		"list secrets":                                        "no",
		"create secrets":                                      "no",
		"get secret/flink-guard-tls --namespace=default":      "no",
		"list configmaps":                                     "no",
		"patch flinkdeployments.flink.apache.org":             "no",
		"create validatingwebhookconfigurations":              "no",
		"patch mutatingwebhookconfigurations/somebody-else-s": "no",
	}
	for question, want := range tests {
		args := append([]string{"auth", "can-i", "--namespace", in.namespace}, strings.Fields(question)...)
		assert.Equal(t, want+"\n", account.Kubectl("", args...).Stdout, question)
	}
}

func TestABrokenPolicyStopsNewReplicasButNotRunningOnes(t *testing.T) {
	in := install(t, "")
	running := in.start(1)[0]
	in.awaitGuarding()

	in.upgrade("policy: {mode: warn, customRules: [{id: slots, action: deny, expression: 'job.slots <', message: too many, fix: use fewer}]}")
	in.syncVolumes()
	controlplane.AwaitMetric(t, running.MetricsAddress, "flink_guard_policy_valid", 0)
	require.NoError(t, running.Ready(t.Context()))
	in.awaitVerdict(http.StatusForbidden)

	fresh := in.launch(cp.Config.Host)
	assert.NotZero(t, fresh.Wait())
	assert.Contains(t, fresh.Logs(), "customRules[0].expression")
	checked := cp.CLI(soundJob, "check", "--policy", filepath.Join(in.mounts, "policy", "policy.yaml"), "-")
	assert.Equal(t, 2, checked.ExitCode)
	assert.Contains(t, checked.Stderr, "customRules[0].expression")

	in.upgrade("policy: {mode: warn}")
	in.syncVolumes()
	controlplane.AwaitMetric(t, running.MetricsAddress, "flink_guard_policy_valid", 1)
	in.awaitVerdict(http.StatusOK)
}

func TestAReplicaCutOffFromTheAPIServerKeepsAnswering(t *testing.T) {
	in := install(t, "")
	network := forward(t)
	network.add(strings.Trim(strings.TrimPrefix(cp.Config.Host, "https:"), "/"))
	in.syncVolumes()
	replica := in.launch("https://" + network.address())
	in.admit(replica)
	in.awaitGuarding()

	network.cut()
	controlplane.AwaitMetric(t, replica.MetricsAddress, "flink_guard_certificate_ready", 0)
	require.NoError(t, replica.Ready(t.Context()))
	cp.DryRun(t.Context(), controlplane.Manifest(t, in.namespace, soundJob)).Must(t)
	assert.Equal(t, http.StatusForbidden, cp.DryRun(t.Context(), controlplane.Manifest(t, in.namespace, unsafeJob)).Code)
}
