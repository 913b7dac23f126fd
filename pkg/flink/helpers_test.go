package flink_test

import (
	"strconv"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

const application = `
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

const sessionJob = `
kind: FlinkSessionJob
metadata: {name: clicks, namespace: shop}
spec:
  deploymentName: orders
  job: {parallelism: 3, upgradeMode: savepoint}
`

// compose merges each YAML patch into those before it.
func compose(t *testing.T, patches ...string) []byte {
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

func stored(t *testing.T, patches ...string) *flink.Resource {
	t.Helper()
	r, err := flink.Decode(compose(t, patches...))
	require.NoError(t, err)
	return r
}

func file(t *testing.T, patches ...string) *flink.Resource {
	t.Helper()
	r, err := flink.DecodeManifest(compose(t, patches...))
	require.NoError(t, err)
	return r
}

func config(entries string) string { return "spec: {flinkConfiguration: {" + entries + "}}" }
func job(fields string) string     { return "spec: {job: {" + fields + "}}" }

// recorded is a status in which the named records hold the spec of the composed object.
func recorded(t *testing.T, record string, patches ...string) string {
	t.Helper()
	return "status: {reconciliationStatus: {" + record + ": " + strconv.Quote(string(compose(t, patches...))) + "}}"
}

type environment struct {
	operator *flink.Operator
	others   []*flink.Resource
}

func (e environment) Operator() *flink.Operator { return e.operator }

func (e environment) Get(ref flink.Ref) (*flink.Resource, flink.Presence) {
	for _, r := range e.others {
		if r.Ref() == ref {
			return r, flink.Found
		}
	}
	return nil, flink.Missing
}

func resolved(t *testing.T, patches ...string) *flink.Workload {
	t.Helper()
	return flink.Resolve(stored(t, patches...), environment{})
}
