package install_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

// writer returns a ServiceAccount that may write every Flink resource in its namespace, and the listed subresources.
func writer(t *testing.T, namespace, name string, subresources ...string) *controlplane.Client {
	t.Helper()
	var resources []string
	for _, resource := range []string{"flinkdeployments", "flinkstatesnapshots"} {
		resources = append(resources, resource)
		for _, subresource := range subresources {
			resources = append(resources, resource+"/"+subresource)
		}
	}
	cp.Kubectl(strings.NewReplacer("NAME", name, "RESOURCES", strings.Join(resources, ", ")).Replace(`
{apiVersion: v1, kind: ServiceAccount, metadata: {name: NAME}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: NAME}
rules: [{apiGroups: [flink.apache.org], resources: [RESOURCES], verbs: [get, create, update, patch, delete]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: NAME}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: NAME}
subjects: [{kind: ServiceAccount, name: NAME}]
`[1:]), "create", "--namespace", namespace, "--filename=-").Must(t)
	client, err := cp.ServiceAccount(t.Context(), namespace, name)
	require.NoError(t, err)
	controlplane.Eventually(t, func() error {
		return client.Kubectl("", "auth", "can-i", "patch", "flinkdeployments.flink.apache.org", "--namespace", namespace).Err()
	})
	return client
}

// controller is a ServiceAccount with every right, as Argo CD and Flux have.
func controller(t *testing.T, namespace, name string) *controlplane.Client {
	t.Helper()
	cp.Kubectl("", "create", "rolebinding", name+"-admin", "--namespace", namespace,
		"--clusterrole=cluster-admin", "--serviceaccount", namespace+":"+name).Must(t)
	return writer(t, namespace, name)
}

// onCall returns a person who may write Flink resources in a namespace, and break glass there.
func onCall(t *testing.T, namespace string) *controlplane.Client {
	t.Helper()
	name := "on-call-" + namespace
	cp.Kubectl("", "create", "rolebinding", "break-glass", "--namespace", namespace, "--clusterrole=flink-guard-break-glass", "--user", name).Must(t)
	client := cp.Grant(t, name, namespace, "--verb=get,create,update,patch,delete", "--resource=flinkdeployments")
	controlplane.Eventually(t, func() error {
		return client.Kubectl("", "auth", "can-i", "patch", "flinkdeployments.flink.apache.org", "--namespace", namespace).Err()
	})
	return client
}
