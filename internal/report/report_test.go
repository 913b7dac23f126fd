package report

import (
	"encoding/xml"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xeipuuv/gojsonschema"

	"github.com/flink-guard/flink-guard/internal/manifest"
	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func config(key string) api.Field { return api.Field{Path: "spec.flinkConfiguration", Key: key} }

func ref(namespace, name string) api.Ref {
	return api.Ref{Kind: api.KindDeployment, Namespace: namespace, Name: name}
}

func sample() *Report {
	file := manifest.Parse("jobs/my orders.yaml", []byte(`kind: FlinkDeployment
spec:
  flinkConfiguration:
    state:
      backend: rocksdb # fast
  job: {parallelism: 7, upgradeMode: last-state}
---
kind: FlinkDeployment
---
a: [
`))
	findings := []rule.Finding{
		{Rule: "needs-ha", Action: rule.Deny, Field: api.Field{Path: "spec.job.upgradeMode"}, Message: "HA is off", Fix: "Turn it on"},
		{Rule: "no-interval", Action: rule.Warn, Field: config("interval"), Message: "none is set", Fix: "Set one"},
		{Rule: "incremental", Action: rule.Note, Field: config("state.backend"), Message: "100% is uploaded each time"},
	}
	return &Report{
		FailOn:     rule.Deny,
		Notes:      true,
		Rules:      []rule.Rule{{ID: "needs-ha", Summary: "last-state needs HA", Why: "It finds its checkpoint there.", Fix: "Turn HA on."}},
		Unreadable: []error{file.Errors[0], errors.New("flinksessionjobs is forbidden")},
		Results: []Result{
			{
				Ref: ref("shop", "orders"), Document: file.Documents[0],
				Plan:    &Plan{Action: Update, Effect: "the job restarts", Restarts: true, StartsFrom: "a savepoint", Before: &Size{3, 5, 1 << 30}, After: &Size{3, 7.5, 3 << 30}},
				Fills:   []defaults.Fill{{Key: "pipeline.max-parallelism", Value: "128", Field: config("max")}, {Key: "high-availability.storageDir", Value: "s3://b", Field: config("dir"), Carried: true}},
				Verdict: guard.Verdict{Contact: "Ask in #flink.", Findings: findings, Exempted: []policy.Exemption{{Rules: []string{"tls"}, Reason: "behind a mesh"}}},
			},
			{Ref: ref("shop", "sound"), Document: file.Documents[1]},
		},
	}
}

func liveSample() *Report {
	findings := sample().Results[0].Findings
	r := &Report{FailOn: rule.Deny, Live: true, Notes: true}
	for i, name := range []string{"a", "b", "c", "d", "e"} {
		r.Results = append(r.Results, Result{Ref: ref("search", name), Verdict: guard.Verdict{Findings: findings[min(i, 2):]}})
	}
	r.Results = append(r.Results, Result{Ref: ref("shop", "sound")},
		Result{Ref: ref("shop", "excused"), Verdict: guard.Verdict{Exempted: sample().Results[0].Exempted}})
	return r
}

func TestAFleetWithOneProblemTakesFewLinesAndNamesEveryJob(t *testing.T) {
	r := &Report{Live: true}
	for i := range 4 * namesPerLine {
		finding := rule.Finding{Rule: "unset", Action: rule.Warn, Message: "none is set", Fix: []string{"Set 128", "Set 256"}[i%2]}
		r.Results = append(r.Results, Result{Ref: ref("shop", "job-"+strconv.Itoa(i)), Verdict: guard.Verdict{Findings: []rule.Finding{finding}}})
	}

	out := written(t, r, Text)

	assert.Equal(t, 4, strings.Count(out, "none is set"))
	assert.Equal(t, 2, strings.Count(out, "fix:"))
	assert.Equal(t, len(r.Results), strings.Count(out, `"job-`))
}

func TestAnAuditOpensWithTheEmergency(t *testing.T) {
	r := &Report{Live: true}
	found := func(namespace, name, id string, class rule.Class, action rule.Action) {
		finding := rule.Finding{Rule: id, Class: class, Action: action, Message: "is wrong"}
		r.Results = append(r.Results, Result{Ref: ref(namespace, name), Verdict: guard.Verdict{Findings: []rule.Finding{finding}}})
	}
	for i := range 46 {
		found("ads", "job-"+strconv.Itoa(i), "max-parallelism-unset", rule.Readiness, rule.Warn)
	}
	found("ads", "lossy", "implicit-stateless", rule.StateLoss, rule.Warn)
	found("ads", "risky", "last-state-without-ha", rule.Invalid, rule.Deny)
	found("shop", "orders", StalledJob, rule.StateLoss, rule.Warn)

	opening, _, _ := strings.Cut(written(t, r, Text), "Namespace ads")
	assert.Equal(t, `Most urgent
  warn checkpoint-missing
    FlinkDeployment "shop/orders": is wrong
  deny last-state-without-ha: ads/risky
  warn implicit-stateless: ads/lossy

`, opening)
	assert.Contains(t, written(t, r, "markdown"), "#### Findings\n\n- **warn** `checkpoint-missing`")
}

func written(t *testing.T, r *Report, format Format) string {
	var out strings.Builder
	require.NoError(t, r.Write(&out, format))
	return out.String()
}

func TestEachFormatMatchesItsGoldenFile(t *testing.T) {
	outputs := map[string]string{"live.text": written(t, liveSample(), Text)}
	for format := range formats {
		outputs["files."+string(format)] = written(t, sample(), format)
	}
	for name, got := range outputs {
		path := filepath.Join("testdata", name)
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(got), 0o600))
		}
		want, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, string(want), got, name)
	}
}

// sarifSchema is the OASIS schema, taken from the source of go-sarif, which validates only its own types.
func sarifSchema(t *testing.T) *gojsonschema.Schema {
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	require.NoError(t, err)
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	require.NoError(t, err)
	schema, err := gojsonschema.NewSchema(gojsonschema.NewStringLoader(strings.Split(string(source), "`")[1]))
	require.NoError(t, err)
	return schema
}

func TestSARIFFitsItsSchema(t *testing.T) {
	schema := sarifSchema(t)
	for _, r := range []*Report{sample(), liveSample(), hostile(), {}} {
		result, err := schema.Validate(gojsonschema.NewStringLoader(written(t, r, "sarif")))
		require.NoError(t, err)
		assert.Empty(t, result.Errors())
	}
}

func TestFailOnChoosesWhatFails(t *testing.T) {
	r := liveSample()
	r.Results = r.Results[1:]
	assert.False(t, r.Failed())
	assert.NotContains(t, written(t, r, "junit"), "<failure")

	r.FailOn = rule.Warn
	assert.True(t, r.Failed())
	assert.Contains(t, written(t, r, "junit"), `failures="1"`)
}

const forgery = "::error::x\n::error::y\r\x1b[2J\u009b\u202e ##[error]z %0A::stop-commands::,line=1"

func hostile() *Report {
	file := manifest.Parse(forgery, []byte("{\"a\": \"\u009b\u202e ##[error]\\n::error::\"}"))
	finding := rule.Finding{Rule: "custom", Action: rule.Deny, Field: api.Field{Path: "a"}, Message: forgery, Fix: forgery}
	return &Report{
		Unreadable: []error{&manifest.Error{File: forgery, Err: errors.New(forgery)}},
		Results: []Result{{
			Ref: ref(forgery, forgery), Document: file.Documents[0], Fills: []defaults.Fill{{Key: "k", Value: forgery}},
			Verdict: guard.Verdict{Findings: []rule.Finding{finding}, Exempted: []policy.Exemption{{Rules: []string{"r"}, Reason: forgery}}},
		}},
	}
}

func TestNoValueForgesTerminalOutputOrAnnotations(t *testing.T) {
	for format := range formats {
		for _, live := range []bool{false, true} {
			r := hostile()
			r.Live = live
			out := written(t, r, format)

			assert.False(t, strings.ContainsAny(out, "\r\x1b\u009b\u202e"), "%s: %q", format, out)
			assert.NotContains(t, out, "##[", format)
			var commands []string
			for line := range strings.Lines(out) {
				if strings.HasPrefix(strings.TrimSpace(line), "::") {
					commands = append(commands, line)
				}
			}
			if format != "github" {
				assert.Empty(t, commands, format)
				continue
			}
			require.Len(t, commands, 2)
			for _, command := range commands {
				assert.Regexp(t, `^::error file=[^:,]+,(line=1,col=2,)?title=\w+::`, command)
				assert.NotContains(t, command, "%0A")
			}
		}
	}
}

func TestHostileTextStillGivesValidJSONAndXML(t *testing.T) {
	var decoded jsonReport
	require.NoError(t, json.Unmarshal([]byte(written(t, hostile(), "json")), &decoded))
	assert.Equal(t, forgery, decoded.Results[0].Name)

	var suites junitSuites
	require.NoError(t, xml.Unmarshal([]byte(written(t, hostile(), "junit")), &suites))
	assert.Equal(t, junitCounts{Name: "flink-guard", Tests: 2, Failures: 1, Errors: 1}, suites.junitCounts)
}

func TestAnExcerptNeverShowsASecret(t *testing.T) {
	for text, field := range map[string]api.Field{
		"spec: {flinkConfiguration: {s3.secret-key: hunter2}}":           config("s3.secret-key"),
		"spec: {flinkConfiguration: {s3: {secret: {key: hunter2}}}}":     config("s3.secret.key"),
		"spec: {flinkConfiguration: {a: 1, s3.secret-key: hunter2}}":     config("a"),
		"spec: {flinkConfiguration: {s3.secret-key: hunter2, a: 1}}":     config("a"),
		"spec:\n  flinkConfiguration:\n    a: 1 # password was hunter2":  config("a"),
		"spec: {flinkConfiguration: {password: &p hunter2, a: *p}}":      config("a"),
		"spec: {flinkConfiguration: {dir: 's3://key:hunter2@bucket/a'}}": config("dir"),
		"spec: {flinkConfiguration: 'pw: hunter2'}":                      {Path: "spec.flinkConfiguration"},
		`{"env": [{"name": "PASSWORD", "value": "hunter2"}]}`:            {Path: "env[0].value"},
	} {
		doc := manifest.Parse("test", []byte(text)).Documents[0]
		r := &Report{Results: []Result{{Document: doc, Verdict: guard.Verdict{Findings: []rule.Finding{{Rule: "any", Action: rule.Warn, Field: field}}}}}}

		out := written(t, r, Text)

		assert.Contains(t, out, " | ", text)
		assert.NotContains(t, out, "hunter2")
	}
}
