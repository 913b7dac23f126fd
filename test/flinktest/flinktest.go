// Package flinktest builds small resources for unit tests.
package flinktest

import (
	"context"
	"strconv"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Application is a sound last-state application.
const Application = `
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: orders, namespace: shop}
spec:
  image: orders:1
  flinkVersion: v1_20
  flinkConfiguration:
    state.checkpoints.dir: s3://state/checkpoints
    state.savepoints.dir: s3://state/savepoints
    high-availability.type: kubernetes
    taskmanager.numberOfTaskSlots: "2"
  jobManager: {resource: {memory: 1g, cpu: 0.5}}
  taskManager: {resource: {memory: 2g, cpu: 2}}
  job: {parallelism: 10, upgradeMode: last-state}
`

// SessionJob runs on Application, once that has lost its job.
const SessionJob = `
kind: FlinkSessionJob
metadata: {name: clicks, namespace: shop}
spec:
  deploymentName: orders
  job: {parallelism: 3, upgradeMode: savepoint}
`

// Compose merges each YAML patch into those before it.
func Compose(t *testing.T, patches ...string) []byte {
	t.Helper()
	merged := []byte("{}")
	for _, text := range patches {
		if text == "" {
			continue
		}
		patch, err := yaml.YAMLToJSON([]byte(text))
		require.NoError(t, err)
		merged, err = jsonpatch.MergePatch(merged, patch)
		require.NoError(t, err)
	}
	return merged
}

// Stored is the composed object as it comes from a cluster.
func Stored(t *testing.T, patches ...string) *api.Resource {
	t.Helper()
	r, err := api.Decode(Compose(t, patches...))
	require.NoError(t, err)
	return r
}

// File is the composed object as it comes from a manifest.
func File(t *testing.T, patches ...string) *api.Resource {
	t.Helper()
	r, err := api.DecodeManifest(Compose(t, patches...))
	require.NoError(t, err)
	return r
}

// Config is a patch of flinkConfiguration.
func Config(entries string) string { return "spec: {flinkConfiguration: {" + entries + "}}" }

// Job is a patch of spec.job.
func Job(fields string) string { return "spec: {job: {" + fields + "}}" }

// Recorded is a status in which the named record holds the spec of the composed object.
func Recorded(t *testing.T, record string, patches ...string) string {
	t.Helper()
	return "status: {reconciliationStatus: {" + record + ": " + strconv.Quote(string(Compose(t, patches...))) + "}}"
}

// Stable is a status in which the spec of the composed object has run well.
// The operator copies the one record to the other, byte for byte.
func Stable(t *testing.T, patches ...string) string {
	t.Helper()
	record := strconv.Quote(string(Compose(t, patches...)))
	return "status: {reconciliationStatus: {lastReconciledSpec: " + record + ", lastStableSpec: " + record + "}}"
}

// Resolved is the composed object, alone in its cluster.
func Resolved(t *testing.T, patches ...string) *workload.Workload {
	t.Helper()
	return workload.Resolve(Stored(t, patches...), Among(nil))
}

// Among is the evidence of a cluster with this operator and these resources.
func Among(operator *config.Operator, others ...*api.Resource) *lookup.Evidence {
	index := fleet.NewIndex()
	index.SetComplete()
	index.SetOperator(operator)
	for _, r := range others {
		index.Put(r)
	}
	return workload.Among(context.Background(), index)
}
