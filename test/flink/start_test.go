//go:build flink

package flink_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/pkg/flink/memory"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/test/sample"
)

// create asserts that we deny a new job exactly if it does not start.
func (b bench) create(ruleIDs []string, edits ...edit) {
	b.Helper()
	stored, verdict := b.admit(nil, b.application(edits...))
	_, err := b.start(stored, "", flinkprobe.NoSnapshot)
	b.agree(verdict, err, ruleIDs...)
}

func standalone(_ bench, o sample.Object) {
	sample.At(o, "spec")["mode"] = "standalone"
	sample.At(o, "spec", "job")["jarURI"] = "local:///opt/flink/jobs/tracking.jar" // in this mode a volume hides usrlib
}

func TestParallelismIsDeniedExactlyWhenTheJobDoesNotStart(t *testing.T) {
	onEachBench(t, func(b bench) {
		for name, edits := range map[string][]edit{
			"at the pin":             {parallelism(4), pin(4)},
			"above the pin":          {parallelism(5), pin(4)},
			"the largest pin":        {pin(32768)},
			"too large a pin":        {pin(32769)},
			"a pin of 0":             {pin(0)},
			"a pin of -1":            {pin(-1)},
			"batch above the pin":    {parallelism(5), pin(4), upgradeMode("stateless"), set("execution.runtime-mode", "BATCH")},
			"reactive above the pin": {parallelism(5), pin(4), standalone, set("scheduler-mode", "reactive")},
			"adaptive above the pin": {parallelism(5), pin(4), set("jobmanager.scheduler", "adaptive")},
		} {
			b.run(name, func(b bench) { b.create([]string{"parallelism-range"}, edits...) })
		}
	})
}

func TestABackendIsDeniedExactlyWhenTheJobDoesNotStart(t *testing.T) {
	onEachBench(t, func(b bench) {
		for _, backend := range []string{
			"hashmap", "HashMap", "rocksdb", "filesystem", "jobmanager", "forst", "memory", "rocks",
			"org.apache.flink.runtime.state.hashmap.HashMapStateBackendFactory",
		} {
			b.run(backend, func(b bench) {
				b.create([]string{"state-backend"}, upgradeMode("stateless"), set(backendKey, backend))
			})
		}
	})
}

func TestHighAvailabilityIsDeniedExactlyWhenFlinkRefusesIt(t *testing.T) {
	onEachBench(t, func(b bench) {
		for _, kind := range []string{"kubernetes", "KUBERNETES", "zookeeper", "NONE", "k8s", "false", kubernetesHAFactory} {
			for name, edits := range map[string][]edit{
				"a storage dir": nil,
				"a quorum":      {set("high-availability.zookeeper.quorum", "127.0.0.1:1")},
				"no folder":     {unset(haDirKey), unset(checkpointDirKey)},
			} {
				b.run(kind+" with "+name, func(b bench) {
					stored, verdict := b.admit(nil, b.edited(b.application(upgradeMode("stateless"), set(haTypeKey, kind)), edits...))
					b.agree(verdict, b.probe.CheckHighAvailability(handedOver(stored)), "ha-config")
				})
			}
		}
	})
}

func TestACheckpointDirIsDeniedExactlyWhenFlinkRefusesIt(t *testing.T) {
	onEachBench(t, func(b bench) {
		for _, dir := range []string{
			"s3://b/c", "s3://b/c/", "S3://b/c", "s3://b", "s3://b/", "s3://b//", "gs://b/a b", "hdfs:///c", "hdfs://host:9000", "hdfs://host:9000/c",
			"abfss://c@a.example.net/c", "abfss://c@a.example.net", "file:///c", "file:/c", "file:///", "file://c", "/c", "c", "b/c",
		} {
			b.run(dir, func(b bench) {
				stored, verdict := b.admit(nil, b.application(upgradeMode("stateless"), set(checkpointDirKey, dir)))
				b.agree(verdict, b.probe.CheckCheckpointStorage(handedOver(stored)), "storage-uri")
			})
		}
	})
}

func TestMemoryIsDeniedExactlyWhenFlinkRefusesIt(t *testing.T) {
	onEachBench(t, func(b bench) {
		d := newDice(b.T)
		var cases tally
		for i := range 1500 {
			role := roles[min(i%4, 1)]
			settings := d.memorySettings(role)
			_, verdict := b.admit(nil, b.application(withMemory(role, settings)))
			_, err := b.probe.Memory(role, settings)
			cases.count(refused(b.T, err))
			require.True(b, b.agree(verdict, err, "memory-budget", "config-value"), "%v", settings)
		}
		cases.requireBothWays(b.T)
	})
}

// withMemory writes settings as a user would, with a well-formed process size in the role's resource.
func withMemory(role memory.Role, settings config) edit {
	return func(_ bench, o sample.Object) {
		resource := sample.At(o, "spec", map[memory.Role]string{memory.JobManager: "jobManager", memory.TaskManager: "taskManager"}[role], "resource")
		delete(resource, "memory")
		for key, text := range settings {
			if _, err := value.Memory(text); err == nil && key == processKey(role) {
				resource["memory"] = text
			} else {
				sample.Config(o)[key] = text
			}
		}
	}
}
