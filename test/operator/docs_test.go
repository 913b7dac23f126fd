package operator_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/operator/replay"
	"github.com/flink-guard/flink-guard/test/operator/scenario"
)

var update = flag.Bool("update", false, "rewrite the tables in docs/operator-tests.md")

// evidence is what the recordings say of one rule.
type evidence struct {
	denials  int
	outcomes []string
	example  string
	fix      string
}

// tally is the replay of all recordings.
type tally struct {
	written, explored, noREST map[scenario.Agreement]int
	rules                     map[string]*evidence
	unseen                    map[string]int
}

func count(t *testing.T, g *guard.Guard) tally {
	t.Helper()
	all := tally{
		written: map[scenario.Agreement]int{}, explored: map[scenario.Agreement]int{}, noREST: map[scenario.Agreement]int{},
		rules: map[string]*evidence{}, unseen: map[string]int{},
	}
	of := func(id string) *evidence {
		all.rules[id] = cmp.Or(all.rules[id], &evidence{})
		return all.rules[id]
	}
	for _, recording := range recordings(t) {
		verdicts, err := replay.Verdicts(t.Context(), g, recording, replay.Options{})
		require.NoError(t, err, recording.Name)
		blind, err := replay.Verdicts(t.Context(), g, recording, replay.Options{NoREST: true})
		require.NoError(t, err, recording.Name)
		for i, agreement := range recording.Judge(blind) {
			if recording.Records[i].Target != "" || agreement.Wrong() {
				all.noREST[agreement]++
			}
		}
		counts := all.written
		if strings.HasPrefix(recording.Name, "seed-") {
			counts = all.explored
		}
		for i, agreement := range recording.Judge(verdicts) {
			record := recording.Records[i]
			if record.Target != "" || agreement.Wrong() {
				counts[agreement]++
			}
			if id := record.Step.Fixes; id != "" && record.Outcome != "" {
				of(id).fix = cmp.Or(of(id).fix, recording.Name)
			}
			if agreement == scenario.Unseen {
				all.unseen[record.Step.Unseen]++
			}
			// Where two rules deny one step, the harm confirms neither.
			if denied := verdicts[i].Denied; agreement == scenario.RightDenial && len(denied) == 1 {
				e := of(denied[0])
				e.denials, e.example = e.denials+1, cmp.Or(e.example, recording.Name)
				harm := slices.IndexFunc(recording.Records[i:], func(r scenario.Record) bool { return r.Outcome.Harmful() })
				e.outcomes = append(e.outcomes, string(recording.Records[i+harm].Outcome))
			}
		}
	}
	unrecorded, err := scenario.LoadPreflight()
	require.NoError(t, err)
	for _, s := range unrecorded {
		for _, step := range s.Steps {
			if step.Fixes != "" {
				of(step.Fixes).fix = cmp.Or(of(step.Fixes).fix, s.Name)
			}
		}
	}
	return all
}

func (all tally) results() string {
	var text strings.Builder
	text.WriteString("| Verdict and outcome | Written scenarios | Explorer | Both, without REST |\n|---|--:|--:|--:|\n")
	var written, explored int
	for _, a := range scenario.Agreements {
		fmt.Fprintf(&text, "| %s%s | %d | %d | %d |\n",
			strings.ToUpper(string(a[:1])), strings.ToLower(string(a[1:])), all.written[a], all.explored[a], all.noREST[a])
		written, explored = written+all.written[a], explored+all.explored[a]
	}
	return text.String() + fmt.Sprintf("| **All steps** | **%d** | **%d** | |\n", written, explored)
}

func (all tally) confirmed(g *guard.Guard) string {
	code := func(name string) string { return strings.TrimSuffix("`"+name+"`", "``") }
	var text strings.Builder
	text.WriteString("| Rule | Right denials | Pushed through, the job was | For example | Its fix ran in |\n|---|--:|---|---|---|\n")
	for _, r := range g.Rules() {
		if e := cmp.Or(all.rules[r.ID], &evidence{}); all.rules[r.ID] != nil || r.Class == rule.StateLoss {
			slices.Sort(e.outcomes)
			fmt.Fprintf(&text, "| [`%s`](rules.md#%[1]s) | %d | %s | %s | %s |\n",
				r.ID, e.denials, strings.Join(slices.Compact(e.outcomes), ", "), code(e.example), code(e.fix))
		}
	}
	return text.String()
}

func (all tally) undecided() string {
	var text strings.Builder
	text.WriteString("| The cause lay in | Steps |\n|---|--:|\n")
	for _, cause := range slices.Sorted(maps.Keys(all.unseen)) {
		fmt.Fprintf(&text, "| %s | %d |\n", cause, all.unseen[cause])
	}
	return text.String()
}

func TestTheDocsSayWhatTheRecordingsShow(t *testing.T) {
	g, err := guard.Load(nil)
	require.NoError(t, err)
	all := count(t, g)
	for _, r := range g.Rules() {
		if r.Class == rule.StateLoss {
			assert.NotEmpty(t, cmp.Or(all.rules[r.ID], &evidence{}).fix, "no scenario follows the fix of %s", r.ID)
		}
	}
	path := controlplane.Path("docs", "operator-tests.md")
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	want := string(page)
	for _, table := range []string{all.results(), all.confirmed(g), all.undecided()} {
		header, _, _ := strings.Cut(table, "\n")
		before, rest, found := strings.Cut(want, header)
		require.True(t, found, header)
		_, after, _ := strings.Cut(rest, "\n\n")
		want = before + table + "\n" + after
	}
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o600))
		return
	}
	assert.Equal(t, want, string(page), "run: go test ./test/operator -run Docs -update")
}

func TestEveryExampleAndRecipeHasAScenario(t *testing.T) {
	scenarios, err := scenario.Load()
	require.NoError(t, err)
	created := map[string]bool{}
	for _, s := range scenarios {
		steps, err := s.AllSteps()
		require.NoError(t, err)
		for _, step := range steps {
			file, _, _ := strings.Cut(step.Create, "#")
			created[controlplane.Path(file)] = true
		}
	}
	examples, _ := filepath.Glob(controlplane.Path("examples", "*.yaml"))
	nested, _ := filepath.Glob(controlplane.Path("examples", "*", "*.yaml"))
	require.NotEmpty(t, examples)
	for _, example := range append(examples, nested...) {
		assert.True(t, created[example], example)
	}
	require.NotEmpty(t, scenario.Recipes())
	for heading, patches := range scenario.Recipes() {
		var steps []scenario.Step
		for _, s := range scenarios {
			if s.Recipe == heading {
				steps = append(steps, s.Steps...)
			}
		}
		assert.NotEmpty(t, steps, "the recipe %q", heading)
		for i := range patches {
			assert.True(t, slices.ContainsFunc(steps, func(s scenario.Step) bool { return s.Command == i+1 && !s.DryRun }), "patch %d of %q", i+1, heading)
		}
	}
}
