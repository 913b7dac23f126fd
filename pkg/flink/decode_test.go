package flink_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

func TestAMistypedFieldIsNamedWithoutItsValue(t *testing.T) {
	_, err := flink.Decode([]byte(`{"spec":{"job":["hunter2"]}}`))
	assert.EqualError(t, err, "spec.job cannot be a list")
}

func TestOversizedConfigurationIsRefused(t *testing.T) {
	var many strings.Builder
	for i := range 250_001 {
		fmt.Fprintf(&many, `"%d":1,`, i)
	}
	longPrefix := `"` + strings.Repeat("k", 1<<20) + `":{` + strings.Repeat(`"a":1,`, 20) + `"z":1},`
	for _, entries := range []string{many.String(), longPrefix} {
		_, err := flink.Decode([]byte(`{"spec":{"flinkConfiguration":{` + entries + `"z":1}}}`))
		assert.ErrorContains(t, err, "flinkConfiguration is over the limit of")
	}
}

func TestASlimCopyOutlivesItsInputAndHoldsNoCredential(t *testing.T) {
	data := compose(t, application, "spec: {job: null}", config("s3.secret-key: hunter2, security.ssl.key-password: hunter2"),
		"spec: {podTemplate: {spec: {containers: [{name: flink-main-container, env: [{name: A, value: hunter2}], "+
			"volumeMounts: [{name: v, mountPath: /v}]}], volumes: [{name: v, nfs: {}}]}}}")
	r, err := flink.Decode(data)
	require.NoError(t, err)
	slim := flink.Resolve(r.Slim(), environment{})
	clear(data)
	assert.Equal(t, flink.Durable, slim.Durability(flink.JobManager, flink.ParseLocation("file:///v/c")))
	assert.NotContains(t, fmt.Sprint(slim.Spec.FlinkConfiguration, slim.Pod(flink.JobManager)), "hunter2")
}

func TestSchemaFaults(t *testing.T) {
	at := func(path string) flink.Field { return flink.Field{Path: path} }
	for edit, want := range map[string][]flink.SchemaFault{
		job("parallelism: '${P}'"):       nil,
		job("upgrademode: savepoint"):    {{Field: at("spec.job.upgrademode"), NearMiss: "upgradeMode"}},
		"spec: {upgradeMode: savepoint}": {{Field: at("spec.upgradeMode"), BelongsIn: "spec.job"}},
		"spec: {taskManager: {resources: {memory: 2g}}}": {
			{Field: at("spec.taskManager.resources.memory"), BelongsIn: "spec.taskManager.resource"},
		},
		"spec: {colour: red}":                 {{Field: at("spec.colour")}},
		job("parallelism: '4'"):               {{Field: at("spec.job.parallelism"), Want: "a whole number"}},
		job("args: [a, 5]"):                   {{Field: at("spec.job.args[1]"), Want: "a string", Quotable: true}},
		"spec: {image: 5}":                    {{Field: at("spec.image"), Want: "a string", Quotable: true}},
		"spec: {mode: Native}":                {{Field: at("spec.mode"), Want: "one of native, standalone"}},
		"metadata: {annotations: {a.b/c: 1}}": {{Field: flink.Field{Path: "metadata.annotations", Key: "a.b/c"}, Want: "a string", Quotable: true}},
	} {
		assert.Equal(t, want, file(t, application, edit).SchemaFaults(), edit)
	}
	assert.Empty(t, stored(t, application, "spec: {colour: red}").SchemaFaults(), "the cluster's own CRD has taken it")
}

func TestQuoteKeepsTextHarmless(t *testing.T) {
	assert.Equal(t, `"a\n\x1b[31m"`, flink.Quote("a\n\x1b[31m"))
	assert.Equal(t, `"s3://id:***@bucket/c"`, flink.Quote("s3://id:se/cret@bucket/c"))
	assert.Equal(t, `"https://host/a.jar?***"`, flink.Quote("https://host/a.jar?signature=secret"))
	assert.Equal(t, `"https://***@host/a.jar"`, flink.Quote("https://token@host/a.jar"))
	assert.Equal(t, `"abfs://container@account/c"`, flink.Quote("abfs://container@account/c"))
	assert.Less(t, len(flink.Quote(strings.Repeat("é", 1000))), 130)
}

func TestSecretsAreKnownByTheirLastWord(t *testing.T) {
	for _, name := range []string{"s3.secret-key", "AWS_SECRET_ACCESS_KEY", "security.ssl.keystore-password", "apiKey", "fs.azure.account.key.a.blob.core.windows.net"} {
		assert.True(t, flink.IsSecretKey(name), name)
	}
	for _, name := range []string{"kubernetes.secrets", "PASSWORD_FILE", "security.delegation.tokens.enabled", "key", ""} {
		assert.False(t, flink.IsSecretKey(name), name)
	}
}
