package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func named(name, text string) string { return strings.ReplaceAll(text, "orders", name) + "---\n" }

var oldSpellings = edited(orders, "state.backend.type", "state.backend", "execution.checkpointing.incremental", "state.backend.incremental")

func TestFlinkVersionSumsUpWhatBlocksHowManyJobs(t *testing.T) {
	python := edited(orders, "usrlib/orders.jar", "opt/flink-python-1.20.1.jar\n    entryClass: org.apache.flink.client.python.PythonDriver")
	input := files{"jobs.yaml": named("a", oldSpellings) + named("b", oldSpellings) + named("ready", edited(orders, "orders:1.4.0", "orders:latest")) +
		named("done", edited(orders, "v1_20", "v2_2")) + named("python", python) + named("report", edited(orders, "orders.jar", "sql-runner.jar")) +
		edited(session, "    state.backend: hashmap\n", "    state.backend: rocksdb\n")}

	got := input.run(t, "check jobs.yaml --flink-version v2_1")

	assert.Equal(t, 1, got.code)
	assertGolden(t, "move.text", got.stdout)
	assertGolden(t, "move.markdown", run(t, "", "check jobs.yaml --flink-version v2_1 -o markdown").stdout)
	assert.Regexp(t, `"jobs": 7,\s+"blocked": 3,\s+"ready": 3,\s+"alreadyThere": 1`, run(t, "", "check jobs.yaml --flink-version 2.1 -o json").stdout)

	assert.Equal(t, 0, run(t, "", "fix --keys jobs.yaml").code)
	assert.NotContains(t, run(t, "", "check jobs.yaml --flink-version v2_1").stdout, "config-shape")
}

func TestAMoveIsBlamedNeitherForTheOldImageNorForOldProblems(t *testing.T) {
	stock := edited(ordersWithoutHA, "registry.example.com/orders:1.4.0", "flink:1.20.1")

	got := files{"job.yaml": stock}.run(t, "check job.yaml --flink-version v2_1")

	assert.Contains(t, got.stdout, "Moving 1 job to Flink 2.1")
	assert.NotContains(t, got.stdout, "the image is Flink")
	assert.NotContains(t, got.stdout, "last-state-without-ha")
}

func TestASessionJobIsBlockedByItsOwnSettings(t *testing.T) {
	job := edited(session, "    execution.checkpointing.interval: 10s\n", "    state.backend.type: filesystem\n")

	got := files{"job.yaml": job}.run(t, "check job.yaml --flink-version v2_1")

	assert.Regexp(t, `deny state-backend\n.*\n.*\n +in: default/clicks`, got.stdout)
}

func TestAnOldProblemStaysOldWhereAMoveRespellsItsKey(t *testing.T) {
	old := edited(ordersWithoutHA, "v1_20", "v1_16", "last-state", "savepoint")
	input := files{"job.yaml": old}

	assert.Contains(t, input.run(t, "check job.yaml").stdout, "ha-disabled")
	assert.NotContains(t, input.run(t, "check job.yaml --flink-version v2_1").stdout, "ha-disabled")
}
