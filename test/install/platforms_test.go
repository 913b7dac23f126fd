package install_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
)

func TestAMeshIsKeptOffTheWebhooksPort(t *testing.T) {
	const sidecar, ambient = "traffic.sidecar.istio.io/excludeInboundPorts", "istio.io/dataplane-mode"
	pod := rendered[appsv1.Deployment](t, "ports: {webhook: 10260}", "Deployment")[0].Spec.Template
	assert.Equal(t, "10260", pod.Annotations[sidecar])
	assert.Equal(t, "none", pod.Labels[ambient])

	pod = rendered[appsv1.Deployment](t, `{podAnnotations: {`+sidecar+`: "10250,8080"}, podLabels: {`+ambient+`: ambient}}`, "Deployment")[0].Spec.Template
	assert.Equal(t, "10250,8080", pod.Annotations[sidecar])
	assert.Equal(t, "ambient", pod.Labels[ambient])
}

func TestANewInstallationOnEKSLeavesTheKubeletItsPort(t *testing.T) {
	onEKS := func(values string) string {
		return cp.Helm(values, "template", release, chart, "--kube-version", "v1.33.4-eks-113cf36", "--values", "-").Must(t)
	}
	assert.Contains(t, onEKS(""), "--port=9443")
	assert.Contains(t, onEKS("ports: {webhook: 10250}"), "--port=10250")
}

// Helm takes the version from the API server whenever it may look at one, so a copy of the chart takes ours for EKS.
func TestAnInstallationOnEKSKeepsItsPort(t *testing.T) {
	copied := t.TempDir()
	require.NoError(t, os.CopyFS(copied, os.DirFS(chart)))
	helpers := filepath.Join(copied, "templates", "_helpers.tpl")
	text, err := os.ReadFile(helpers)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(helpers, bytes.ReplaceAll(text, []byte(`"-eks-"`), []byte(`"v1."`)), 0o600))
	port := func(namespace string) string {
		return regexp.MustCompile(`--port=\d+`).FindString(cp.Helm("", "template", release, copied, "--namespace", namespace, "--dry-run=server").Must(t))
	}

	assert.Equal(t, "--port=9443", port("default"))
	assert.Equal(t, "--port=10250", port(install(t, "").namespace))
}

func TestArgoCDsDiffPassesButItsSyncIsDenied(t *testing.T) {
	in := install(t, "")
	in.start(1)
	in.awaitGuarding()
	apply := func(flags ...string) error {
		return cp.Kubectl(unsafeJob, append([]string{"apply", "--server-side", "--namespace", in.namespace, "--filename=-"}, flags...)...).Err()
	}

	assert.NoError(t, apply("--field-manager=argocd-controller", "--dry-run=server"))
	assert.ErrorContains(t, apply("--field-manager=argocd-controller"), "denied the request")
	assert.ErrorContains(t, apply("--dry-run=server"), "denied the request")
}

func TestWhoeverMayViewANamespaceMayReadItsReports(t *testing.T) {
	var rules []rbacv1.PolicyRule
	for _, role := range rendered[rbacv1.ClusterRole](t, "", "ClusterRole") {
		if role.Labels["rbac.authorization.k8s.io/aggregate-to-view"] == "true" {
			rules = append(rules, role.Rules...)
		}
	}
	assert.Equal(t, []rbacv1.PolicyRule{{APIGroups: []string{"openreports.io"}, Resources: []string{"reports"}, Verbs: []string{"get", "list", "watch"}}}, rules)
	assert.NotContains(t, template("reporter: {aggregateToView: false}").Must(t), "aggregate-to-view")
}
