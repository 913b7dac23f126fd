package workload_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

func withDefaults(flat string) *lookup.Evidence {
	return flinktest.Among(config.NewOperator(release.Version{}, map[string]string{config.FlatConfigKey: flat}, ""))
}

func TestEachVersionReadsItsOwnSpellings(t *testing.T) {
	both := flinktest.Config("execution.checkpointing.dir: 's3://new/c', state.checkpoints.dir: 's3://old/c'")
	for version, want := range map[string]string{"v1_19": "s3://old/c", "v1_20": "s3://new/c", "v2_1": "s3://new/c", "v3_7": "s3://new/c"} {
		w := flinktest.Resolved(t, flinktest.Application, both, "spec: {flinkVersion: "+version+"}")
		assert.Equal(t, want, w.Config.Get(config.CheckpointDir).Text, version)
	}
	assert.Equal(t, workload.HAOff, flinktest.Resolved(t, flinktest.Application, "spec: {flinkVersion: v1_16}").HA().Kind, "1.16 has no high-availability.type")
}

func TestTheOperatorReadsSpellingsThatAnOlderFlinkIgnores(t *testing.T) {
	w := flinktest.Resolved(t, flinktest.Application, "spec: {flinkVersion: v1_18}", flinktest.Config("state.checkpoints.dir: null, execution.checkpointing.dir: 's3://b/c'"))
	assert.True(t, w.Config.Get(config.CheckpointDir).IsUnset())
	assert.Equal(t, "s3://b/c", w.Config.AsOperatorReads(config.CheckpointDir).Text)
}

func TestASharedSpellingReachesEveryOptionThatHasIt(t *testing.T) {
	w := flinktest.Resolved(t, flinktest.Application, flinktest.Config("security.ssl.enabled: 'true', kubernetes.pod-template-file: /pod.yaml"))
	assert.Equal(t, truth.Yes, w.Config.Bool(config.InternalTLS))
	assert.Equal(t, truth.Yes, w.Config.Bool(config.RESTTLS))
	assert.True(t, pod.Of(w, workload.TaskManager).Incomplete)
}

func TestNestedKeysListsAndNumbersFlattenAsInTheOperator(t *testing.T) {
	r := flinktest.Stored(t, "kind: FlinkDeployment", flinktest.Config("a: {b: {c: 1}, d.e: true}, list: [x, 2], empty: [], a-b: 0.5"))
	assert.Equal(t, api.Entries{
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
		flinktest.Config("state.backend.type: own"):                   "own",
		flinktest.Config("state.backend: own-but-older"):              "exact",
	} {
		assert.Equal(t, want, workload.Resolve(flinktest.Stored(t, flinktest.Application, edit), env).Config.Get(config.StateBackend).Text, edit)
	}
}

func TestAKeyOnlyInTheOtherConfigMapEntryIsUnknown(t *testing.T) {
	flat, nested := "parallelism.default: 1", "state:\n  backend: {type: hashmap}\nstate.backend.type: rocksdb"
	backend := func(data map[string]string, mounted string) config.Value {
		env := flinktest.Among(config.NewOperator(release.Version{}, data, mounted))
		return workload.Resolve(flinktest.Stored(t, flinktest.Application), env).Config.Get(config.StateBackend)
	}
	both := map[string]string{config.FlatConfigKey: flat, config.YAMLConfigKey: nested}
	assert.True(t, backend(both, "").IsUnknown())
	assert.True(t, backend(both, config.FlatConfigKey).IsUnset())
	assert.True(t, backend(both, config.YAMLConfigKey).Is("rocksdb"))
	assert.True(t, backend(map[string]string{config.YAMLConfigKey: nested}, "").Is("rocksdb"))
	assert.True(t, backend(map[string]string{config.YAMLConfigKey: "a: ["}, "").IsUnknown())
}

func TestASessionJobInheritsFromItsCluster(t *testing.T) {
	cluster := flinktest.Stored(t, flinktest.Application, "spec: {job: null}")
	for name, host := range map[string]*api.Resource{"whole": cluster, "slim": cluster.Summary()} {
		w := workload.Resolve(flinktest.Stored(t, flinktest.SessionJob, flinktest.Config("high-availability.type: none")), flinktest.Among(nil, host))
		assert.Equal(t, config.FromSessionCluster, w.Config.Get(config.CheckpointDir).Origin, name)
		assert.Equal(t, workload.HAKubernetes, w.HA().Kind, "%s: a job cannot turn its cluster's HA off", name)
		assert.Equal(t, release.V(1, 20), w.Version, name)
		cores, _ := w.Total(w.CPU)
		assert.Equal(t, 4.0, cores, name)
	}
	alone := flinktest.Resolved(t, flinktest.SessionJob)
	assert.True(t, alone.Config.Get(config.CheckpointDir).IsUnknown())
	assert.Equal(t, truth.Maybe, alone.HA().On())
}

func TestPlaceholdersAreUnknownOnlyInFiles(t *testing.T) {
	for _, text := range []string{"${DIR}", "s3://$BUCKET/c", "s3://<bucket>/c", "{{ .dir }}", "$(DIR)"} {
		edit := flinktest.Config("state.checkpoints.dir: '" + text + "'")
		assert.True(t, workload.Resolve(flinktest.File(t, flinktest.Application, edit), flinktest.Among(nil)).Config.Get(config.CheckpointDir).IsUnknown(), text)
		assert.True(t, flinktest.Resolved(t, flinktest.Application, edit).Config.Get(config.CheckpointDir).IsSet(), text)
	}
	assert.False(t, api.HasPlaceholder("com.example.Outer$Inner"))
}
