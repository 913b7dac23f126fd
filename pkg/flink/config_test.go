package flink_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flink-guard/flink-guard/pkg/flink"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

func withDefaults(flat string) environment {
	return environment{operator: flink.NewOperator(release.Version{}, map[string]string{flink.FlatConfigKey: flat}, "")}
}

func TestEachVersionReadsItsOwnSpellings(t *testing.T) {
	both := config("execution.checkpointing.dir: 's3://new/c', state.checkpoints.dir: 's3://old/c'")
	for version, want := range map[string]string{"v1_19": "s3://old/c", "v1_20": "s3://new/c", "v2_1": "s3://new/c", "v3_7": "s3://new/c"} {
		w := resolved(t, application, both, "spec: {flinkVersion: "+version+"}")
		assert.Equal(t, want, w.Config.Get(flink.CheckpointDir).Text, version)
	}
	assert.Equal(t, flink.HAOff, resolved(t, application, "spec: {flinkVersion: v1_16}").HA().Kind, "1.16 has no high-availability.type")
}

func TestTheOperatorReadsSpellingsThatAnOlderFlinkIgnores(t *testing.T) {
	w := resolved(t, application, "spec: {flinkVersion: v1_18}", config("state.checkpoints.dir: null, execution.checkpointing.dir: 's3://b/c'"))
	assert.True(t, w.Config.Get(flink.CheckpointDir).IsUnset())
	assert.Equal(t, "s3://b/c", w.Config.AsOperatorReads(flink.CheckpointDir).Text)
}

func TestASharedSpellingReachesEveryOptionThatHasIt(t *testing.T) {
	w := resolved(t, application, config("security.ssl.enabled: 'true', kubernetes.pod-template-file: /pod.yaml"))
	assert.Equal(t, flink.Yes, w.Config.Bool(flink.InternalTLS))
	assert.Equal(t, flink.Yes, w.Config.Bool(flink.RESTTLS))
	assert.True(t, w.Pod(flink.TaskManager).Incomplete)
}

func TestNestedKeysListsAndNumbersFlattenAsInTheOperator(t *testing.T) {
	r := stored(t, "kind: FlinkDeployment", config("a: {b: {c: 1}, d.e: true}, list: [x, 2], empty: [], a-b: 0.5"))
	assert.Equal(t, flink.Entries{
		{Key: "a-b", Text: "0.5"}, {Key: "a.b.c", Text: "1", Nested: true}, {Key: "a.d.e", Text: "true", Nested: true}, {Key: "list", Text: "x;2"},
	}, r.Spec.FlinkConfiguration.Entries)
	below, found := r.Spec.FlinkConfiguration.Entries.Below("a")
	assert.True(t, found)
	assert.Equal(t, "a.b.c", below.Key)
}

func TestOperatorDefaultsApplyByNamespaceThenVersion(t *testing.T) {
	const scoped = "kubernetes.operator.default-configuration."
	env := withDefaults(`state.backend.type: global # a comment
` + scoped + `namespace.shop.state.backend.type: namespace
` + scoped + `flink-version.v1_20.state.backend.type: exact
` + scoped + `flink-version.v2_0+.state.backend.type: from-2.0
` + scoped + `flink-version.v1_19+.state.backend.type: from-1.19
`)
	for edit, want := range map[string]string{
		"{metadata: {namespace: other}, spec: {flinkVersion: v1_18}}": "global",
		"spec: {flinkVersion: v1_18}":                                 "namespace",
		"spec: {flinkVersion: v1_19}":                                 "from-1.19",
		"spec: {flinkVersion: v1_20}":                                 "exact",
		"spec: {flinkVersion: v2_1}":                                  "from-2.0",
		config("state.backend.type: own"):                             "own",
		config("state.backend: own-but-older"):                        "exact",
	} {
		assert.Equal(t, want, flink.Resolve(stored(t, application, edit), env).Config.Get(flink.StateBackend).Text, edit)
	}
}

func TestAKeyOnlyInTheOtherConfigMapEntryIsUnknown(t *testing.T) {
	flat, nested := "parallelism.default: 1", "state:\n  backend: {type: hashmap}\nstate.backend.type: rocksdb"
	backend := func(data map[string]string, mounted string) flink.Value {
		env := environment{operator: flink.NewOperator(release.Version{}, data, mounted)}
		return flink.Resolve(stored(t, application), env).Config.Get(flink.StateBackend)
	}
	both := map[string]string{flink.FlatConfigKey: flat, flink.YAMLConfigKey: nested}
	assert.True(t, backend(both, "").IsUnknown())
	assert.True(t, backend(both, flink.FlatConfigKey).IsUnset())
	assert.True(t, backend(both, flink.YAMLConfigKey).Is("rocksdb"))
	assert.True(t, backend(map[string]string{flink.YAMLConfigKey: nested}, "").Is("rocksdb"))
	assert.True(t, backend(map[string]string{flink.YAMLConfigKey: "a: ["}, "").IsUnknown())
}

func TestASessionJobInheritsFromItsCluster(t *testing.T) {
	cluster := stored(t, application, "spec: {job: null}")
	for name, host := range map[string]*flink.Resource{"whole": cluster, "slim": cluster.Slim()} {
		w := flink.Resolve(stored(t, sessionJob, config("high-availability.type: none")), environment{others: []*flink.Resource{host}})
		assert.Equal(t, flink.FromSessionCluster, w.Config.Get(flink.CheckpointDir).Origin, name)
		assert.Equal(t, flink.HAKubernetes, w.HA().Kind, "%s: a job cannot turn its cluster's HA off", name)
		assert.Equal(t, release.V(1, 20), w.Version, name)
		cores, _ := w.TotalCPU()
		assert.Equal(t, 4.0, cores, name)
	}
	alone := resolved(t, sessionJob)
	assert.True(t, alone.Config.Get(flink.CheckpointDir).IsUnknown())
	assert.Equal(t, flink.Maybe, alone.HA().On())
}

func TestPlaceholdersAreUnknownOnlyInFiles(t *testing.T) {
	for _, text := range []string{"${DIR}", "s3://$BUCKET/c", "s3://<bucket>/c", "{{ .dir }}", "$(DIR)"} {
		edit := config("state.checkpoints.dir: '" + text + "'")
		assert.True(t, flink.Resolve(file(t, application, edit), environment{}).Config.Get(flink.CheckpointDir).IsUnknown(), text)
		assert.True(t, resolved(t, application, edit).Config.Get(flink.CheckpointDir).IsSet(), text)
	}
	assert.False(t, flink.HasPlaceholder("com.example.Outer$Inner"))
}
