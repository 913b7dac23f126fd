package workload_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

func TestParallelismAndPods(t *testing.T) {
	overrides := flinktest.Config("pipeline.jobvertex-parallelism-overrides: 'a:3,b:7'")
	for name, c := range map[string]struct {
		edits             []string
		parallelism, pods int64
	}{
		"pods round up":                     {[]string{flinktest.Job("parallelism: 9")}, 9, 5},
		"replicas displace the parallelism": {[]string{"spec: {taskManager: {replicas: 3}}"}, 6, 3},
		"native overrides leave the rest":   {[]string{overrides}, 10, 5},
		"standalone overrides replace it":   {[]string{"spec: {mode: standalone}", overrides}, 7, 4},
	} {
		w := flinktest.Resolved(t, append([]string{flinktest.Application}, c.edits...)...)
		pods, _ := w.TaskManagers()
		assert.Equal(t, c.parallelism, w.Parallelism().N, name)
		assert.Equal(t, c.pods, pods, name)
	}
}

func TestResourcesDisplaceResource(t *testing.T) {
	w := flinktest.Resolved(t, flinktest.Application, "spec: {taskManager: {resources: {requests: {cpu: 500m}, limits: {cpu: 4, memory: 4Gi}}}}")
	cores, _ := pod.TotalCPU(w)
	bytes, _ := pod.TotalMemory(w)
	assert.Equal(t, 3.0, cores)
	assert.Equal(t, float64(21<<30), bytes)
	assert.Equal(t, "spec.taskManager.resources.limits.memory", w.MemoryField(workload.TaskManager).String())
}

func TestStateLocationsAreEqualExactlyForTheSamePlace(t *testing.T) {
	place := func(namespace, entries string) string {
		r := flinktest.Stored(t, flinktest.Application, "metadata: {namespace: "+namespace+"}", flinktest.Config(entries))
		whole := workload.Resolve(r, nil).StateLocations()
		assert.Equal(t, whole, workload.Resolve(r.Summary(), nil).StateLocations(), "a summary has the same")
		require.Len(t, whole, 1)
		return whole[0].ID
	}
	const dir = "high-availability.storageDir: "
	assert.Equal(t, place("a", dir+"'s3://b/ha'"), place("b", dir+"'s3a://b/ha/'"))
	assert.NotEqual(t, place("a", dir+"'s3://b/ha/a'"), place("b", dir+"'s3://b/ha/b'"))
	for _, perNamespace := range []string{dir + "'file:///ha'", dir + "'s3://b/ha', s3.endpoint: 'http://minio:9000'"} {
		assert.NotEqual(t, place("a", perNamespace), place("b", perNamespace), perNamespace)
	}
}
