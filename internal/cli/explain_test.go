package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

func TestExplainMatchesItsGoldenFiles(t *testing.T) {
	input := files{"orders.yaml": orders, "session.yaml": session, "config.yaml": "execution.checkpointing.interval: 5min\nrest.flamegraph.enabled: true"}

	assertGolden(t, "orders.explain", input.run(t, "explain orders.yaml").stdout)
	assertGolden(t, "session.explain", input.run(t, "explain session.yaml --operator-config config.yaml").stdout)
}

func TestExplainSaysWhetherTheJobRestartsAndFromWhat(t *testing.T) {
	image := edited(orders, "1.4.0", "1.4.1")
	for next, want := range map[string]string{
		orders:                                   `Effect +no restart\n`,
		image:                                    `Effect +the job restarts\n +Starts from +the latest checkpoint in its HA metadata\n`,
		edited(image, "last-state", "savepoint"): `Starts from +a savepoint taken as the job stops\n`,
		edited(image, "last-state", "stateless"): `Starts from +empty state: the state that it has now is lost\n`,
		edited(orders, "  job:\n", "  job:\n    state: suspended\n"): `Effect +the job is suspended\n +Resumes from +the latest checkpoint`,
	} {
		assert.Regexp(t, want, files{"old.yaml": orders, "new.yaml": next}.run(t, "explain new.yaml --old old.yaml").stdout)
	}
}

func TestExplainCountsKeyGroupsWithAndWithoutAPin(t *testing.T) {
	unpinned := edited(orders, "metadata:\n", "metadata:\n  annotations: {flink-guard.io/skip-defaults: pipeline.max-parallelism}\n")
	input := files{
		"pinned.yaml": edited(orders, haLine, haLine+pinLine), "unpinned.yaml": unpinned, "was-wide.yaml": atParallelism(unpinned, "200"),
		"restored.yaml": edited(orders, "  job:\n", "  job:\n    initialSavepointPath: s3://state/sp\n"),
	}
	for arguments, want := range map[string]string{
		"pinned.yaml":                       "720, 72 per subtask",
		"unpinned.yaml":                     "128 (Flink's choice, as nothing pins it), 12 or 13 per subtask",
		"unpinned.yaml --old was-wide.yaml": "512 (an estimate of its state's), 51 or 52 per subtask",
		"restored.yaml":                     "as many as the state that it restores has",
	} {
		assert.Contains(t, input.run(t, "explain "+arguments).stdout, "Key groups     "+want)
	}
}

func TestExplainSaysWhatItCannotTell(t *testing.T) {
	_, jobAlone, _ := strings.Cut(session, "---\n")
	const header = "apiVersion: flink.apache.org/v1beta1\nmetadata: {name: a}\n"
	for text, want := range map[string]string{
		jobAlone: "which is not here",
		edited(orders, "memory: 4g", "memory: 512m"): "Flink will not start: ",
		edited(orders, `"2"`, "${SLOTS}"):            "TaskManagers   cannot be told",
		atParallelism(orders, "${P}"):                "Parallelism    cannot be told",
		header + "kind: FlinkDeployment":             "nothing will run",
		header + "kind: FlinkStateSnapshot\nspec: {savepoint: {}, jobReference: {kind: FlinkDeployment, name: b}}": `A savepoint of FlinkDeployment "b"`,
	} {
		got := files{"-": text}.run(t, "explain -")

		assert.Equal(t, 0, got.code)
		assert.Contains(t, got.stdout, want)
	}
}

func TestExplainWritesJSONWithTheSourceOfEachFact(t *testing.T) {
	input := files{"old.yaml": orders, "new.yaml": atParallelism(orders, "16")}

	assertGolden(t, "orders.explain.json", input.run(t, "explain new.yaml --old old.yaml -o json").stdout)
	assert.JSONEq(t, `{"resources": []}`, run(t, "", "explain - -o json").stdout)
}

func TestAnArgumentThatIsNoFileNamesALiveResource(t *testing.T) {
	files{"jobs/a.yaml": orders}.write(t)
	for arguments, want := range map[string][]api.Ref{
		"orders":                              {{Name: "orders"}},
		"flinkdeployment a b":                 {{Kind: api.KindDeployment, Name: "a"}, {Kind: api.KindDeployment, Name: "b"}},
		"FlinkSessionJob/a b":                 {{Kind: api.KindSessionJob, Name: "a"}, {Name: "b"}},
		"flinkdep/a":                          {{Kind: api.KindDeployment, Name: "a"}},
		"jobs":                                nil,
		"absent.yaml":                         nil,
		"absent/orders":                       nil,
		"-":                                   nil,
		"flinkdeployments.flink.apache.org a": {{Kind: api.KindDeployment, Name: "a"}},
	} {
		assert.Equal(t, want, liveNames(strings.Fields(arguments)), arguments)
	}
}
