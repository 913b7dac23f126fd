package install_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

// operatorConfig creates the operator's ConfigMap until the test ends.
func operatorConfig(t *testing.T, namespace string, data map[string]string) {
	t.Helper()
	api := cp.Clientset.CoreV1().ConfigMaps(namespace)
	created, err := api.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "flink-operator-config"}, Data: data}, metav1.CreateOptions{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, api.Delete(context.Background(), created.Name, metav1.DeleteOptions{})) })
}

func flat(lines ...string) map[string]string {
	return map[string]string{"flink-conf.yaml": strings.Join(lines, "\n")}
}

// awaitMaxParallelism waits until the webhook and the CLI both go by this default of the operator.
// It is too low for the job, so their denials name it. Zero means that there is no default.
func awaitMaxParallelism(t *testing.T, namespace string, want int) {
	t.Helper()
	wide := strings.Replace(soundJob, "parallelism: 2", "parallelism: 64", 1)
	agrees := func(refused bool, message string) error {
		return expect(refused == (want > 0) && (!refused || strings.Contains(message, fmt.Sprint(" ", want))), "want %d, got: %s", want, message)
	}
	controlplane.Eventually(t, func() error {
		answer := cp.DryRun(t.Context(), controlplane.Manifest(t, namespace, wide))
		return agrees(answer.Code == http.StatusForbidden, answer.Message)
	})
	result := cp.CLI(wide, "check", "--cluster", "--namespace", namespace, "-")
	require.NoError(t, agrees(result.ExitCode != 0, result.Stdout+result.Stderr))
}

func TestOnlyAnOperatorWithClusterWideRightsIsTrustedByDefault(t *testing.T) {
	tenant, operators, shop := cp.Namespace(t), cp.Namespace(t), cp.Namespace(t)
	impostor := writer(t, tenant, "flink-operator", "status")
	operatorConfig(t, tenant, flat("pipeline.max-parallelism: 13"))
	in := install(t, "")
	in.start(1)
	in.awaitGuarding()

	assert.Equal(t, http.StatusForbidden, impostor.DryRun(t.Context(), controlplane.Manifest(t, tenant, unsafeJob)).Code)
	awaitMaxParallelism(t, shop, 0)
	awaitMaxParallelism(t, tenant, 0)
	assert.Regexp(t, `warning +operator .*`+tenant+`.*\n.*operator.namespace`, cp.CLI("", "doctor").Stdout)

	// Helm creates the operator's ConfigMap before its ClusterRoleBinding.
	operatorConfig(t, operators, flat("pipeline.max-parallelism: 17"))
	awaitMaxParallelism(t, shop, 0)
	cp.TrustOperatorIn(t, operators)
	awaitMaxParallelism(t, shop, 17)
	awaitMaxParallelism(t, tenant, 17)
	writer(t, operators, "flink-operator").DryRun(t.Context(), controlplane.Manifest(t, operators, unsafeJob)).Must(t)
}

func TestEachNamedOperatorGovernsTheNamespacesThatItWatches(t *testing.T) {
	first, second, shop, bank, unwatched := cp.Namespace(t), cp.Namespace(t), cp.Namespace(t), cp.Namespace(t), cp.Namespace(t)
	operatorConfig(t, first, flat("pipeline.max-parallelism: 17", "kubernetes.operator.watched.namespaces: other, "+shop))
	operatorConfig(t, second, flat("pipeline.max-parallelism: 19", "kubernetes.operator.watched.namespaces: "+bank))
	operatorConfig(t, shop, flat("pipeline.max-parallelism: 13"))
	in := install(t, fmt.Sprintf("operator: {namespaces: [%s, %s/other-name]}", first, second))
	in.start(1)
	in.awaitGuarding()

	awaitMaxParallelism(t, shop, 17)
	awaitMaxParallelism(t, bank, 19)
	awaitMaxParallelism(t, unwatched, 0)
	warnings := strings.Join(cp.DryRun(t.Context(), controlplane.Manifest(t, unwatched, soundJob)).Warnings, "\n")
	assert.Contains(t, warnings, "[unwatched-namespace]")
	assert.NotContains(t, warnings, "[unknown-value]")
	writer(t, second, "other-name").DryRun(t.Context(), controlplane.Manifest(t, second, unsafeJob)).Must(t)
	assert.Equal(t, http.StatusForbidden, writer(t, second, "flink-operator", "status").DryRun(t.Context(), controlplane.Manifest(t, second, unsafeJob)).Code)
}

func TestNothingIsFilledFromAnEntryThatMayNotBeMounted(t *testing.T) {
	operators := cp.Namespace(t)
	const base = "taskmanager.numberOfTaskSlots: 1\n"
	operatorConfig(t, operators, map[string]string{"flink-conf.yaml": base, "config.yaml": base + "taskmanager.numberOfTaskSlots: 8\n"})
	in := install(t, "operator: {namespace: "+operators+"}")
	in.start(1)
	in.awaitGuarding()

	byReplicas := strings.NewReplacer("parallelism: 2, ", "", "taskManager: {", "taskManager: {replicas: 20, ").Replace(soundJob)
	answer := cp.DryRun(t.Context(), controlplane.Manifest(t, in.namespace, byReplicas))
	assert.NotContains(t, answer.Must(t).GetAnnotations()["flink-guard.io/defaulted"], "pipeline.max-parallelism")
	assert.Regexp(t, `numberOfTaskSlots.*operator.configKey.*\[unknown-value]`, strings.Join(answer.Warnings, "\n"))
}

func TestACallerWhoCannotVerifyAConfigMapIsToldSoAndNotDeniedByIt(t *testing.T) {
	tenant := cp.Namespace(t)
	operatorConfig(t, tenant, flat("pipeline.max-parallelism: 1"))
	viewer := cp.Grant(t, tenant, "", "--verb=get,list",
		"--resource=configmaps,namespaces,flinkdeployments,flinksessionjobs,flinkbluegreendeployments,flinkstatesnapshots")
	check := func(flags ...string) controlplane.Result {
		return viewer.CLI(soundJob, append([]string{"check", "--cluster", "--namespace", tenant, "-"}, flags...)...)
	}
	controlplane.Eventually(t, func() error { return viewer.Kubectl("", "get", "configmaps", "--all-namespaces").Err() })

	unverified := check()
	assert.Zero(t, unverified.ExitCode, unverified.Stdout)
	assert.Contains(t, unverified.Stderr, "what ConfigMap "+tenant+"/flink-operator-config sets is unknown")

	named := writeFile(t, "policy.yaml", "operator: {configMap: "+tenant+"/flink-operator-config}")
	assert.Equal(t, 1, check("--policy", named).ExitCode)
}
