// Package cluster_test tests what the webhook knows of its surroundings, against a real API server.
package cluster_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/zap/zaptest"
	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/internal/evidence/operator"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/test/controlplane"
)

var cp *controlplane.ControlPlane

func TestMain(m *testing.M) { controlplane.Main(m, &cp) }

const (
	stateDirs = `state.checkpoints.dir: "s3://state/checkpoints", state.savepoints.dir: "s3://state/savepoints"`
	lastState = `{jarURI: "local:///job.jar", parallelism: 1, upgradeMode: last-state}`
)

// haIn gives each test a storage directory of its own, so that only twins share state.
func haIn(directory string) string {
	return fmt.Sprintf(`%s, high-availability.type: kubernetes, high-availability.storageDir: "s3://state/%s"`, stateDirs, directory)
}

// deployment is a session cluster if job is "null".
func deployment(t *testing.T, namespace, name, config, job string) *controlplane.Object {
	return controlplane.Manifest(t, namespace, fmt.Sprintf(`
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: %s}
spec:
  image: registry.example.com/job:1
  flinkVersion: v1_20
  serviceAccount: flink
  flinkConfiguration: {%s}
  jobManager: {resource: {cpu: 1, memory: 2g}}
  taskManager: {resource: {cpu: 1, memory: 2g}}
  job: %s`, name, config, job))
}

func sessionJob(t *testing.T, namespace, on string) *controlplane.Object {
	return controlplane.Manifest(t, namespace, fmt.Sprintf(`
apiVersion: flink.apache.org/v1beta1
kind: FlinkSessionJob
metadata: {name: job}
spec:
  deploymentName: %s
  job: {jarURI: "https://example.com/job.jar", parallelism: 1, upgradeMode: last-state}`, on))
}

// putConfigMap stores operator defaults until the test ends.
func putConfigMap(t *testing.T, namespace, name, defaults string) {
	cp.TrustOperatorIn(t, namespace)
	configMap := controlplane.Manifest(t, namespace, fmt.Sprintf(`
apiVersion: v1
kind: ConfigMap
metadata: {name: %s, labels: {app.kubernetes.io/version: 1.15.0}}
data: {flink-conf.yaml: %q}`, name, defaults))
	cp.Put(t.Context(), configMap).Must(t)
	t.Cleanup(func() { cp.Delete(context.Background(), configMap) })
}

func refOf(o *controlplane.Object) api.Ref {
	return api.Ref{Kind: api.Kind(o.GetKind()), Namespace: o.GetNamespace(), Name: o.GetName()}
}

func newClient(t *testing.T, config *rest.Config) *kube.Client {
	client, err := kube.NewClient(config)
	require.NoError(t, err)
	return client
}

// startCache returns a synced cache that runs until the test ends.
func startCache(t *testing.T, config *rest.Config, settings policy.Operator) *fleet.Cache {
	cache := fleet.NewCache(kube.NewWatches(newClient(t, config), zaptest.NewLogger(t)), settings, operator.Trust{})
	var running sync.WaitGroup
	running.Go(func() { cache.Run(t.Context()) })
	t.Cleanup(running.Wait)
	eventually(t, "the cache syncs", cache.Synced)
	return cache
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	controlplane.Eventually(t, func() error {
		if !holds() {
			return fmt.Errorf("still waiting until %s", what)
		}
		return nil
	})
}
