package option

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

func table(name string) *Table {
	version, _ := release.Parse(name)
	return For(version)
}

func TestAVersionWithoutATableGetsTheNearest(t *testing.T) {
	versions := tabledVersions()
	newest := versions[len(versions)-1]
	for version, want := range map[release.Version]release.Version{
		{}: newest, release.V(9, 0): newest, release.V(1, 13): release.V(1, 15),
		release.V(1, 21): release.V(1, 20), release.V(1, 18): release.V(1, 18),
	} {
		assert.Equal(t, want, For(version).Version())
		assert.Equal(t, version == want, Exact(version))
	}
}

func TestLookupGivesEachVersionsOrderOfSpellings(t *testing.T) {
	for _, test := range []struct{ versions, spellings string }{
		{"1.15 1.19", "state.checkpoints.dir state.backend.fs.checkpointdir"},
		{"1.20 2.1", "execution.checkpointing.dir state.checkpoints.dir state.backend.fs.checkpointdir"},
		{"1.20 2.1", "execution.checkpointing.savepoint-dir state.savepoints.dir savepoints.state.backend.fs.dir"},
		{"1.15 1.16", "state.backend"},
		{"1.17 1.20 2.1", "state.backend.type state.backend"},
		{"1.15 1.16", "high-availability recovery.mode"},
		{"1.17 1.20 2.1", "high-availability.type recovery.mode high-availability"},
		{"1.15 1.16", "restart-strategy"},
		{"1.17 2.1", "restart-strategy.type restart-strategy"},
		{"1.15 1.19", "execution.savepoint.path"},
		{"1.20 2.1", "execution.state-recovery.path execution.savepoint.path"},
		{"1.20 2.1", "execution.checkpointing.incremental state.backend.incremental"},
		{"1.18 2.1", "high-availability.storageDir high-availability.zookeeper.storageDir recovery.zookeeper.storageDir"},
		{"1.15 2.1", "job.autoscaler.enabled kubernetes.operator.job.autoscaler.enabled"},
	} {
		for version := range strings.FieldsSeq(test.versions) {
			for key := range strings.FieldsSeq(test.spellings) {
				o := table(version).Lookup(key)
				require.NotNil(t, o, "%s on %s", key, version)
				assert.Equal(t, strings.Fields(test.spellings), o.Spellings, "%s on %s", key, version)
			}
		}
	}
}

func TestAKeyThatOthersFallBackOnStaysItsOwnOption(t *testing.T) {
	for _, key := range []string{"kubernetes.service-account", "rest.port", "security.ssl.enabled", "pekko.ask.timeout"} {
		assert.Equal(t, key, table("1.20").Lookup(key).Key)
	}
	assert.Contains(t, table("1.20").Lookup("security.ssl.rest.enabled").Spellings, "security.ssl.enabled")
	assert.NotContains(t, table("2.1").Lookup("security.ssl.rest.enabled").Spellings, "security.ssl.enabled")
}

func TestOptionsKnowTheirReaderAndTheirOldSpellings(t *testing.T) {
	backend := table("1.20").Lookup("state.backend")
	assert.True(t, backend.IsDeprecatedSpelling("state.backend"))
	assert.False(t, backend.IsDeprecatedSpelling("state.backend.type"))
	assert.False(t, backend.Operator)
	assert.True(t, table("1.20").Lookup("kubernetes.operator.reconcile.interval").Operator)
	for _, scoped := range []string{"path", "connector", "port", "factory.class", "sink.parallelism"} {
		assert.Nil(t, table("1.20").Lookup(scoped), scoped)
	}
}

func TestEveryDefaultParses(t *testing.T) {
	for _, version := range tabledVersions() {
		for key, o := range For(version).options {
			assert.True(t, o.Type == String || want(o) != "", "%s has the type %q", key, o.Type)
			if o.Default != "" {
				assert.Nil(t, For(version).Check(o, o.Default), "%s on %s", key, version)
			}
		}
	}
}

func TestCheckOffersTheValueMeant(t *testing.T) {
	for _, test := range []struct {
		version, key, text, meant string
		doubtful                  bool
	}{
		{"1.20", "taskmanager.memory.managed.size", "2Gi", "2g", false},
		{"1.20", "execution.checkpointing.interval", "PT1M", "1min", false},
		{"2.1", "kubernetes.operator.reconcile.interval", "PT1M", "1min", false},
		{"1.20", "execution.checkpointing.mode", "exactly-once", "EXACTLY_ONCE", false},
		{"1.20", "execution.checkpointing.mode", "twice", "", false},
		{"1.20", "execution.checkpointing.incremental", "yes", "true", false},
		{"1.20", "execution.checkpointing.incremental", "flase", "false", false},
		{"1.20", "taskmanager.numberOfTaskSlots", "2.0", "2", false},
		{"1.20", "taskmanager.numberOfTaskSlots", "2.5", "", false},
		{"1.20", "taskmanager.numberOfTaskSlots", "2 # per pod", "2", true},
		{"1.20", "taskmanager.numberOfTaskSlots", "", "", true},
		{"1.20", "taskmanager.memory.managed.fraction", "40%", "0.4", false},
		{"1.18", "heartbeat.timeout", "60s", "60000", false},
		{"1.20", "metrics.job.status.enable", "STATE,TOTAL_TIME", "STATE;TOTAL_TIME", false},
		{"1.20", "kubernetes.taskmanager.labels", "team=data", "", false},
		{"1.20", "kubernetes.taskmanager.tolerations", "key:a;spot", "", false},
	} {
		mistake := table(test.version).Check(table(test.version).Lookup(test.key), test.text)
		require.NotNil(t, mistake, "%v", test)
		assert.NotEmpty(t, mistake.Want)
		assert.Equal(t, Mistake{mistake.Want, test.meant, test.doubtful}, *mistake, "%v", test)
	}
}

func TestElsewhereNamesTheVersionsAndTheSpellingToUse(t *testing.T) {
	e, ok := table("1.18").Elsewhere("execution.checkpointing.dir")
	assert.True(t, ok)
	assert.Equal(t, Elsewhere{Since: release.V(1, 20), Instead: "state.checkpoints.dir"}, e)

	e, ok = table("2.1").Elsewhere("pipeline.time-characteristic")
	assert.True(t, ok)
	assert.Equal(t, Elsewhere{Until: release.V(1, 20)}, e)

	for _, key := range []string{"state.checkpoints.dir", "s3.endpoint", "kubernetes.jobmanager.cpu.amount"} {
		_, ok = table("1.16").Elsewhere(key)
		assert.False(t, ok, key)
	}
}

func TestNearMissFindsTypos(t *testing.T) {
	for typed, want := range map[string]string{
		"taskmanager.numberofTaskSlots":        "taskmanager.numberOfTaskSlots",
		"taskmanager.number-of-task-slots":     "taskmanager.numberOfTaskSlots",
		"taskmanger.numberOfTaskSlots":         "taskmanager.numberOfTaskSlots",
		"state.checkpoint.dir":                 "state.checkpoints.dir",
		"state.checkpoints.dri":                "state.checkpoints.dir",
		"execution.checkpointing.intreval":     "execution.checkpointing.interval",
		"execution.checkpoining.intervall":     "execution.checkpointing.interval",
		"pipeline.max_parallelism":             "pipeline.max-parallelism",
		"pipeline.max-paralellism":             "pipeline.max-parallelism",
		"high-avalability":                     "high-availability.type",
		"high-availability.storage-dir":        "high-availability.storageDir",
		"job.autoscaler.enable":                "job.autoscaler.enabled",
		"kubernetes.operator.job.restart.fail": "kubernetes.operator.job.restart.failed",
	} {
		got, ok := table("1.20").NearMiss(typed)
		assert.True(t, ok, typed)
		assert.Equal(t, want, got, typed)
	}
}

var foreignKeys = strings.Fields(`s3.endpoint s3.path.style.access fs.s3a.aws.credentials.provider fs.azure.account.key
	metrics.reporter.prom.factory.class metrics.reporter.prom.port app.port test.port app.kafka.bootstrap.servers
	containerized.master.env.TZ kubernetes.jobmanager.labels.a license.accept taskmanager.memory.network.mid.size
	job.autoscaler.scale-in.max-factor kubernetes.operator.plugins.listeners.audit.class execution.checkpointing.dir`)

func TestNearMissLeavesOtherPeoplesKeysAlone(t *testing.T) {
	for _, key := range append([]string{"", "state.backend", strings.Repeat("x", 1000)}, foreignKeys...) {
		got, ok := table("1.18").NearMiss(key)
		assert.False(t, ok, "%s taken for %s", key, got)
	}
}

func TestAnAdmittedKeyCostsNoAllocation(t *testing.T) {
	flink := table("1.20")
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		flink.Check(For(flink.Version()).Lookup("execution.checkpointing.mode"), "exactly_once")
		for _, key := range foreignKeys {
			flink.NearMiss(key)
			flink.Elsewhere(key)
		}
	}))
}

func BenchmarkNearMissOnForeignKeys(b *testing.B) {
	flink := table("1.18")
	for i := 0; b.Loop(); i++ {
		flink.NearMiss(foreignKeys[i%len(foreignKeys)])
	}
}

func BenchmarkFirstUse(b *testing.B) {
	for b.Loop() {
		for line := range dataLines(flinkRows) {
			parseRow(line, false)
		}
		load(release.V(1, 20)).NearMiss("s3.endpoint")
	}
}
