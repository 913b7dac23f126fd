package controlplane

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

// Grant returns a user with a new role of the same name: in a namespace or, if that is empty, in all.
// The flags are those of `kubectl create role`. The API server may take a moment to act on the role.
func (cp *ControlPlane) Grant(tb testing.TB, name, namespace string, flags ...string) *Client {
	tb.Helper()
	role := "role"
	if namespace == "" {
		role = "clusterrole"
	}
	cp.Kubectl("", append([]string{"create", role, name, "--namespace", namespace}, flags...)...).Must(tb)
	cp.Kubectl("", "create", role+"binding", name, "--namespace", namespace, "--"+role, name, "--user", name).Must(tb)
	user, err := cp.User(name)
	require.NoError(tb, err)
	return user
}

// TrustOperatorIn gives a namespace's flink-operator account the cluster-wide right by which flink-guard
// knows a real operator. The ConfigMap flink-operator-config in that namespace then counts.
func (cp *ControlPlane) TrustOperatorIn(tb testing.TB, namespace string) {
	tb.Helper()
	cp.Kubectl(fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: flink-status}
rules: [{apiGroups: [flink.apache.org], resources: ["*/status"], verbs: [update]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: flink-status-%[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: flink-status}
subjects: [{kind: ServiceAccount, name: flink-operator, namespace: %[1]s}]
`, namespace), "apply", "--filename=-").Must(tb)
	Eventually(tb, func() error {
		return cp.Kubectl("", "auth", "can-i", "update", "flinkdeployments.flink.apache.org", "--subresource=status", "--all-namespaces",
			"--as", "system:serviceaccount:"+namespace+":flink-operator").Err()
	})
}
