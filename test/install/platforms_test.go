package install_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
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
