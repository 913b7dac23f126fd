package flink_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

func TestParallelismAndPods(t *testing.T) {
	overrides := config("pipeline.jobvertex-parallelism-overrides: 'a:3,b:7'")
	for name, c := range map[string]struct {
		edits             []string
		parallelism, pods int64
	}{
		"pods round up":                     {[]string{job("parallelism: 9")}, 9, 5},
		"replicas displace the parallelism": {[]string{"spec: {taskManager: {replicas: 3}}"}, 6, 3},
		"native overrides leave the rest":   {[]string{overrides}, 10, 5},
		"standalone overrides replace it":   {[]string{standalone, overrides}, 7, 4},
	} {
		w := resolved(t, append([]string{application}, c.edits...)...)
		pods, _ := w.TaskManagers()
		assert.Equal(t, c.parallelism, w.Parallelism().N, name)
		assert.Equal(t, c.pods, pods, name)
	}
}

func TestResourcesDisplaceResource(t *testing.T) {
	w := resolved(t, application, "spec: {taskManager: {resources: {requests: {cpu: 500m}, limits: {cpu: 4, memory: 4Gi}}}}")
	cores, _ := w.TotalCPU()
	bytes, _ := w.TotalMemory()
	assert.Equal(t, 3.0, cores)
	assert.Equal(t, float64(21<<30), bytes)
	assert.Equal(t, "spec.taskManager.resources.limits.memory", w.MemoryField(flink.TaskManager).String())
}

func TestDurabilityLooksThroughTheMergedTemplates(t *testing.T) {
	const common = `
spec:
  podTemplate:
    spec:
      containers:
      - name: flink-main-container
        volumeMounts: [{name: claim, mountPath: /data}, {name: scratch, mountPath: /data/tmp/}, {name: node, mountPath: /node}]
      volumes: [{name: claim, persistentVolumeClaim: {claimName: c}}, {name: scratch, emptyDir: {}}, {name: node, hostPath: {path: /x}}]`
	application := resolved(t, application, common)
	for dir, want := range map[string]flink.Durability{
		"s3://b/c": flink.Durable, "file:///data/c": flink.Durable, "file:/data": flink.Durable, "file:///data/tmp/c": flink.OnPodVolume,
		"file:///node/c": flink.OnNode, "file:///database": flink.OnNoVolume,
	} {
		assert.Equal(t, want, application.Durability(flink.TaskManager, flink.ParseLocation(dir)), dir)
	}

	// By position, the TaskManager's first mount takes the place of the claim's.
	own := "spec: {taskManager: {podTemplate: {spec: {containers: [{name: flink-main-container, volumeMounts: [{name: logs, mountPath: /logs}]}]}}}}"
	data, whole := flink.ParseLocation("file:///data/c"), string(application.Resource.JSON())
	assert.Equal(t, flink.OnNoVolume, resolved(t, whole, own).Durability(flink.TaskManager, data))
	assert.Equal(t, flink.Durable, resolved(t, whole, own).Durability(flink.JobManager, data))
	byName := config("kubernetes.operator.pod-template.merge-arrays-by-name: 'true'")
	assert.Equal(t, flink.Durable, resolved(t, whole, own, byName).Durability(flink.TaskManager, data))
}

func TestClaimsAreEqualExactlyForTheSamePlace(t *testing.T) {
	claims := func(namespace, entries string) []string {
		r := stored(t, application, "metadata: {namespace: "+namespace+"}", config(entries))
		whole := flink.Resolve(r, environment{}).Claims()
		assert.Equal(t, whole, flink.Resolve(r.Slim(), environment{}).Claims(), "a cached copy claims the same")
		return whole
	}
	const dir = "high-availability.storageDir: "
	assert.Equal(t, claims("a", dir+"'s3://b/ha'"), claims("b", dir+"'s3a://b/ha/'"))
	assert.NotEqual(t, claims("a", dir+"'s3://b/ha/a'"), claims("b", dir+"'s3://b/ha/b'"))
	for _, perNamespace := range []string{dir + "'file:///ha'", dir + "'s3://b/ha', s3.endpoint: 'http://minio:9000'"} {
		assert.NotEqual(t, claims("a", perNamespace), claims("b", perNamespace), perNamespace)
	}
}
