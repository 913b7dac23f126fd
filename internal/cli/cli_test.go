package cli

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/buildinfo"
	"github.com/flink-guard/flink-guard/internal/report"
	"github.com/flink-guard/flink-guard/pkg/rules"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// The sound manifests that tests edit.
var (
	orders  = mustRead("testdata/orders.yaml")
	session = mustRead("testdata/session.yaml")
)

const (
	haLine  = "    high-availability.type: kubernetes\n"
	pinLine = "    pipeline.max-parallelism: \"720\"\n"
)

func mustRead(name string) string {
	data, err := os.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// edited replaces each old text, which must be there, with the new one after it.
func edited(text string, oldNew ...string) string {
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(text, oldNew[i]) {
			panic("the manifest has no " + oldNew[i])
		}
		text = strings.Replace(text, oldNew[i], oldNew[i+1], 1)
	}
	return text
}

type outcome struct {
	stdout, stderr string
	code           int
}

// files are written into a new working directory. The one named "-" is standard input.
type files map[string]string

func (f files) write(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range f {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
}

func (f files) run(t *testing.T, commandLine string) outcome {
	f.write(t)
	return run(t, f["-"], commandLine)
}

func run(t *testing.T, stdin, commandLine string) outcome {
	var stdout, stderr strings.Builder
	code := Run(t.Context(), strings.Fields(commandLine), strings.NewReader(stdin), &stdout, &stderr)
	return outcome{stdout.String(), stderr.String(), code}
}

type result struct {
	Namespace string       `json:"namespace"`
	Removed   bool         `json:"removed"`
	Plan      *report.Plan `json:"plan"`
	Defaults  []struct {
		Key   string `json:"key"`
		Value string `json:"value"`
	} `json:"defaults"`
	Findings []struct {
		Rule    string           `json:"rule"`
		Action  string           `json:"action"`
		Message string           `json:"message"`
		Old     bool             `json:"old"`
		Edits   []map[string]any `json:"edits"`
	} `json:"findings"`
}

func (o outcome) results(t *testing.T) []result {
	var report struct {
		Results []result `json:"results"`
	}
	require.NoError(t, json.Unmarshal([]byte(o.stdout), &report), o.stderr)
	return report.Results
}

// rules lists the rules of all findings with one action.
func (o outcome) rules(t *testing.T, action string) []string {
	var ids []string
	for _, r := range o.results(t) {
		for _, f := range r.Findings {
			if f.Action == action {
				ids = append(ids, f.Rule)
			}
		}
	}
	return ids
}

func (r result) fills() map[string]string {
	fills := map[string]string{}
	for _, fill := range r.Defaults {
		fills[fill.Key] = fill.Value
	}
	return fills
}

var testdata, _ = filepath.Abs("testdata")

func assertGolden(t *testing.T, name, got string) {
	path := filepath.Join(testdata, name)
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(got), 0o600))
	}
	assert.Equal(t, mustRead(path), got)
}

func TestAWrongCommandLineExitsWith2AndSaysWhy(t *testing.T) {
	for commandLine, want := range map[string]string{
		"chekc":                              "Did you mean this?",
		"check":                              "name files or folders",
		"explain":                            "name files or folders",
		"check job.yaml -o yaml":             "choose one of github, json, junit, markdown, sarif, text",
		"check job.yaml --fail-on note":      "choose deny or warn",
		"check - --old -":                    "standard input can be read only once",
		"check job.yaml --flink-version 3.9": "choose a Flink version from v1_15 to v2_",
		"check job.yaml --context other":     "without --cluster",
		"check job.yaml --policy absent":     "no such file",
		"check absent.yaml":                  "absent.yaml: no such file",
		"check job.yaml --old absent":        "absent: no such file",
		"check job.yaml --operator-config x": "x: no such file",
		"fix job.yaml":                       "pass --new",
		"audit --kubeconfig absent":          "no such file",
		"chek":                               "\n    check\n",
		"rules memory":                       "memory-budget",
		"rules last-state-without-hq":        "the nearest is last-state-without-ha",
	} {
		got := files{"job.yaml": orders}.run(t, commandLine)
		assert.Equal(t, 2, got.code, commandLine)
		assert.Contains(t, got.stderr, want, commandLine)
	}
}

func TestEveryCommandHasExamplesInItsHelp(t *testing.T) {
	for _, cmd := range newRootCommand().Commands() {
		if !cmd.Hidden {
			assert.Regexp(t, `(?s)Examples:\n.*  flink-guard `+cmd.Name(), run(t, "", cmd.Name()+" --help").stdout)
		}
	}
}

func TestShellsCompleteRulesAndFormats(t *testing.T) {
	assert.Contains(t, run(t, "", "completion bash").stdout, "__start_flink-guard")
	assert.Contains(t, run(t, "", "__complete rules last").stdout, "last-state-without-ha\t")
	assert.Contains(t, run(t, "", "__complete check -o s").stdout, "sarif\n")
}

func TestVersionPrintsTheBuilds(t *testing.T) {
	assert.Contains(t, run(t, "", "version").stdout, "flink-guard "+buildinfo.Version()+" (go")
}

func TestRulesListsAndDescribesEveryRule(t *testing.T) {
	list := run(t, "", "rules").stdout
	for _, rule := range rules.All() {
		assert.Contains(t, list, "\n"+rule.ID+" ")
		assert.Contains(t, run(t, "", "rules "+rule.ID).stdout, rule.ID+": "+rule.Summary+"\n")
	}
}

func TestRulesShowsThePolicysActionsAndItsOwnRules(t *testing.T) {
	got := files{"policy.yaml": `
overrides: [{namespaces: [dev], rules: {public-rest: ignore}}]
customRules: [{id: few-slots, action: warn, expression: "job.slots <= 4", message: too many slots}]
`}.run(t, "rules --policy policy.yaml -n dev")

	assert.Regexp(t, `\npublic-rest +unsafe +ignore `, got.stdout)
	assert.Regexp(t, `\nfew-slots +custom +warn `, got.stdout)
}
