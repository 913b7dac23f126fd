//go:build flink

package flink_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
)

func maven(t *testing.T, withDependencies bool, artifacts ...string) []string {
	jars, err := flinkprobe.Maven(t.Context(), withDependencies, artifacts...)
	require.NoError(t, err)
	return jars
}

// exhaustiveProbe is for a test that needs large downloads.
func exhaustiveProbe(t *testing.T, name string) *flinkprobe.Probe {
	if !exhaustive() {
		t.Skip("FLINK_EXHAUSTIVE is not set")
	}
	release, err := flinkprobe.Named(name)
	require.NoError(t, err)
	return probeOf(t, release)
}

func sqlProgram(t *testing.T, probe *flinkprobe.Probe, jars []string, script string) flinkprobe.Program {
	path := filepath.Join(t.TempDir(), "job.sql")
	require.NoError(t, os.WriteFile(path, []byte(script), 0o600))
	program := faults(t, probeOf(t, probe.Release), "script", path)
	program.Classpath = append(program.Classpath, jars...)
	return program
}

func running(t *testing.T) config {
	return keeping(t.TempDir(), config{flinkprobe.RunFor: "8000", "execution.checkpointing.interval": "2 s", "execution.checkpointing.tolerable-failed-checkpoints": "5"})
}

// agree tries a program on a snapshot, if there is one, and then really runs it. It gives what the trial said.
func agree(t *testing.T, probe *flinkprobe.Probe, program flinkprobe.Program, saved string, wantDenied bool) string {
	t.Helper()
	given := running(t)
	given["parallelism.default"] = "3"
	got := inOwnJVM(t, jobOf(t, probe, given, program, saved))
	t.Log(got)
	assert.Equal(t, wantDenied, strings.HasPrefix(got, "fails") || strings.Contains(got, "\nfails") || strings.Contains(got, "refused"))
	if !wantDenied { // Paimon fails once on purpose, after it has committed what it restored
		given["restart-strategy"], given["restart-strategy.fixed-delay.attempts"] = "fixed-delay", "1"
	}
	if saved != "" {
		given["execution.savepoint.path"] = saved
	}
	_, err := probe.RunProgram(given, program, flinkprobe.NoSnapshot)
	assert.Equal(t, wantDenied, refused(t, err), rootCause(err))
	return got
}

func startKafka(t *testing.T) (address string) {
	dir, port, controller := t.TempDir(), closedPort(t), closedPort(t)
	settings := filepath.Join(dir, "server.properties")
	require.NoError(t, os.WriteFile(settings, fmt.Appendf(nil, `process.roles=broker,controller
node.id=1
controller.quorum.voters=1@127.0.0.1:%[2]s
listeners=PLAINTEXT://127.0.0.1:%[1]s,CONTROLLER://127.0.0.1:%[2]s
controller.listener.names=CONTROLLER
log.dirs=%[3]s/data
num.partitions=4
offsets.topic.replication.factor=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=1
`, port, controller, dir), 0o600))
	java := func(args ...string) *exec.Cmd {
		classpath := strings.Join(maven(t, true, "org.apache.kafka:kafka_2.13:3.7.1"), ":")
		return exec.CommandContext(t.Context(), "java", append([]string{"-Xmx512m", "-XX:TieredStopAtLevel=1", "-cp", classpath}, args...)...)
	}
	out, err := java("kafka.tools.StorageTool", "format", "-t", "AAAAAAAAAAAAAAAAAAAAAQ", "-c", settings).CombinedOutput()
	require.NoError(t, err, "%s", out)
	broker := java("kafka.Kafka", settings)
	require.NoError(t, broker.Start())
	t.Cleanup(func() { _ = broker.Wait() })
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", "127.0.0.1:"+port)
		return err == nil && conn.Close() == nil
	}, 5*time.Minute, time.Second)
	return "127.0.0.1:" + port
}

const generated = "CREATE TEMPORARY TABLE made (id INT, amount BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '20', 'fields.id.min' = '0', 'fields.id.max' = '9');\n"

func TestKafka(t *testing.T) {
	probe := exhaustiveProbe(t, "1.20.1")
	kafka := func(version string) []string {
		return maven(t, false, "org.apache.flink:flink-connector-kafka:"+version, "org.apache.kafka:kafka-clients:3.4.0")
	}
	broker, connector := startKafka(t), kafka("3.3.0-1.20")
	fill := generated + fmt.Sprintf(`CREATE TABLE orders (id INT, amount BIGINT) WITH ('connector' = 'kafka', 'topic' = 'orders', 'format' = 'json', 'properties.bootstrap.servers' = '%s');
INSERT INTO orders SELECT * FROM made;
`, broker)
	assert.Empty(t, agree(t, probe, sqlProgram(t, probe, connector, fill), "", false))

	classes, err := probe.Compile(connector, "testdata/connectors/Payments.java")
	require.NoError(t, err)
	payments := func(jars []string, args ...string) flinkprobe.Program {
		return flinkprobe.Program{Classpath: append([]string{classes}, jars...), EntryClass: "shop.Payments", Args: append([]string{broker}, args...)}
	}
	saved, err := probe.RunProgram(running(t), payments(connector), flinkprobe.CanonicalSavepoint)
	require.NoError(t, err)
	t.Run("a filter is added", func(t *testing.T) { assert.Empty(t, agree(t, probe, payments(connector, "filtered"), saved, false)) })
	t.Run("a newer connector", func(t *testing.T) {
		assert.Empty(t, agree(t, probe, payments(kafka("3.4.0-1.20")), saved, false))
	})
	t.Run("an older connector", func(t *testing.T) {
		// It is not really run, as Flink may hang when an enumerator cannot be restored.
		assert.Regexp(t, "^refused .*KafkaSourceEnumStateSerializer cannot read it", inOwnJVM(t, jobOf(t, probe, nil, payments(kafka("3.0.2-1.18")), saved)))
	})
	t.Run("a connector for Flink 1.17", func(t *testing.T) {
		assert.Contains(t, agree(t, probe, payments(kafka("1.17.2")), "", true), "org.apache.flink.shaded.guava30")
	})
	t.Run("a login module that is not there", func(t *testing.T) {
		const sasl = `'json', 'properties.security.protocol' = 'SASL_PLAINTEXT', 'properties.sasl.mechanism' = 'PLAIN', ` +
			`'properties.sasl.jaas.config' = 'software.amazon.msk.auth.iam.IAMLoginModule required username="shop" password="hunter2";'`
		got := agree(t, probe, sqlProgram(t, probe, connector, replaced(fill, "'json'", sasl)), "", true)
		assert.Contains(t, got, "IAMLoginModule, which sasl.jaas.config names, is missing")
		assert.NotContains(t, got, "hunter2")
	})
	t.Run("a connector for Flink 1 on Flink 2", func(t *testing.T) {
		probe := exhaustiveProbe(t, "2.1.0")
		agree(t, probe, sqlProgram(t, probe, connector, fill), "", true)
	})
	t.Run("a connector for Flink 2", func(t *testing.T) {
		probe := exhaustiveProbe(t, "2.1.0")
		assert.Empty(t, agree(t, probe, payments(kafka("4.0.1-2.0")), saved, false))
	})
}

func TestTableFormats(t *testing.T) {
	release := exhaustiveProbe(t, "1.20.1").Release
	release.Lib = maven(t, false, "org.apache.flink:flink-shaded-hadoop-2-uber:2.8.3-10.0")
	probe, err := flinkprobe.Start(t.Context(), release)
	require.NoError(t, err)
	defer probe.Close()
	for name, c := range map[string]struct{ artifact, catalog, options, said string }{
		"Paimon": {"org.apache.paimon:paimon-flink-1.20:1.0.1", "'type' = 'paimon'", "'bucket' = '2'", "those are never started"},
		// Its committer keeps its descriptors in fields, so its state is tried without starting it.
		"Iceberg": {"org.apache.iceberg:iceberg-flink-runtime-1.20:1.7.1", "'type' = 'iceberg', 'catalog-type' = 'hadoop'", "'format-version' = '2', 'write.upsert.enabled' = 'true'", "^$"},
	} {
		t.Run(name, func(t *testing.T) {
			jars := maven(t, false, c.artifact)
			script := generated + fmt.Sprintf(`CREATE CATALOG lake WITH (%s, 'warehouse' = 'file://%s');
CREATE DATABASE IF NOT EXISTS lake.shop;
CREATE TABLE IF NOT EXISTS lake.shop.totals (id INT, total BIGINT, PRIMARY KEY (id) NOT ENFORCED) WITH (%s);
INSERT INTO lake.shop.totals SELECT id, MAX(amount) FROM made WHERE amount > 5 GROUP BY id;
`, c.catalog, t.TempDir(), c.options)
			saved, err := probe.RunProgram(running(t), sqlProgram(t, probe, jars, script), flinkprobe.CanonicalSavepoint)
			require.NoError(t, err)
			got := agree(t, probe, sqlProgram(t, probe, jars, replaced(script, "> 5", "> 7")), saved, false)
			assert.NotContains(t, got, "may fail")
			assert.Regexp(t, c.said, got)
		})
	}
}

func TestAFileSinkOnS3BuildsAndContactsNothing(t *testing.T) {
	probe, endpoint := exhaustiveProbe(t, "1.20.1"), listen(t)
	given := config{"s3.endpoint": "http://127.0.0.1:" + endpoint.port, "s3.path.style.access": "true", "s3.access-key": "test", "s3.secret-key": "hunter2", "execution.checkpointing.interval": "1 min"}
	job := jobOf(t, probe, given, shop(t, probe, "old", "files files dir=s3://shop/orders"), "")
	assert.Contains(t, inOwnJVM(t, job), "fails : there is no file system for s3://")
	job.Plugins = [][]string{maven(t, false, "org.apache.flink:flink-s3-fs-hadoop:1.20.1")}
	assert.Empty(t, inOwnJVM(t, job))
	assert.Zero(t, endpoint.connections.Load())
}
