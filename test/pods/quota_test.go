package pods_test

import (
	"strings"
	"testing"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/pods/manifests"
)

func TestNewJobsAreAddedToWhatAQuotaHasCounted(t *testing.T) {
	cp := controlplane.New(t, controlplane.Options{})
	home := emptyNamespace(t, cp, nil)
	apply(t, cp, home, ready+"---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {cpu: 8}}}\n")
	cp.Kubectl("", "patch", "resourcequota", "team", "--namespace", home, "--subresource=status", "--patch", `{"status":{"hard":{"cpu":8},"used":{"cpu":3}}}`).Must(t)
	another := strings.Replace(manifests.Job, "name: orders", "name: payments", 1)

	check(t, cp.Client, home, manifests.Job+strings.Replace(another, "parallelism: 2", "parallelism: 1", 1))
	check(t, cp.Client, home, manifests.Job+another, "deny resource-quota")
}
