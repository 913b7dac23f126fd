package rules_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/pkg/rules"
	"github.com/flink-guard/flink-guard/test/fixture"
)

var update = flag.Bool("update", false, "rewrite the golden file")

var load = sync.OnceValues(func() (*fixture.Suite, error) { return fixture.Load("testdata") })

func fixtures(t *testing.T) *fixture.Suite {
	t.Helper()
	suite, err := load()
	require.NoError(t, err)
	return suite
}

func judge(t *testing.T, c *fixture.Case) guard.Verdict {
	t.Helper()
	verdict, err := c.Judge()
	require.NoError(t, err, c)
	require.Empty(t, verdict.Failures, c)
	return verdict
}

// review puts a request through the whole pipeline, under the default policy.
func review(t *testing.T, request guard.Request) guard.Verdict {
	t.Helper()
	g, err := guard.Load(nil)
	require.NoError(t, err)
	verdict := g.Review(t.Context(), request)
	require.Empty(t, verdict.Failures)
	return verdict
}

// only keeps the findings of some rules.
func only(verdict guard.Verdict, ids ...string) guard.Verdict {
	return guard.Verdict{Findings: slices.DeleteFunc(slices.Clone(verdict.Findings), func(f rule.Finding) bool { return !slices.Contains(ids, f.Rule) })}
}

func text(verdict guard.Verdict) string {
	var lines strings.Builder
	for _, f := range verdict.Findings {
		fmt.Fprintf(&lines, "%s %s\n", f.Action, f)
	}
	return lines.String()
}

func assertGolden(t *testing.T, name, got string) {
	t.Helper()
	path := "testdata/messages/" + name + ".golden"
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(got), 0o600))
	}
	golden, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(golden), got, "if the change is meant, run go test ./pkg/rules -update")
}

func TestSoundResourcesDrawNoFindingEvenUnderTheStrictProfile(t *testing.T) {
	for _, sound := range fixtures(t).Sound {
		strict := *sound
		strict.Policy = fixture.Object{"profile": rule.Strict}
		assert.Empty(t, text(judge(t, &strict)), sound)
	}
}

func TestRulesFindWhatTheirFixturesSayAndNoOtherRuleDenies(t *testing.T) {
	for _, c := range fixtures(t).All() {
		t.Run(c.String(), func(t *testing.T) {
			verdict := judge(t, c)
			var others []string
			for _, f := range verdict.Findings {
				if f.Rule != c.Rule && f.Action == rule.Deny {
					others = append(others, f.Rule)
				}
			}
			assert.ElementsMatch(t, c.Want, fixture.Findings(only(verdict, c.Rule)), text(verdict))
			assert.ElementsMatch(t, c.Also, slices.Compact(others), text(verdict))
			assert.Contains(t, text(only(verdict, c.Rule)), c.Says)
		})
	}
}

func TestEveryRuleHasAFailingAPassingAndAFixedCase(t *testing.T) {
	suite, counted := fixtures(t), 0
	for _, r := range rules.All() {
		if len(suite.Of(r.ID)) == 0 {
			assert.True(t, namedInATest(t, r.ID), "%s needs fixtures, or a test in this package that brings its evidence", r.ID)
			continue
		}
		var fails, passes, fixed bool
		for _, c := range suite.Of(r.ID) {
			counted++
			fails, passes, fixed = fails || c.Want != nil, passes || c.Want == nil, fixed || (c.Want != nil && c.Fixed != nil)
		}
		assert.True(t, fails, "testdata/%s.yaml needs a case that fails", r.ID)
		assert.True(t, passes, "testdata/%s.yaml needs a case that passes", r.ID)
		assert.True(t, fixed, "testdata/%s.yaml needs a failing case with a fix", r.ID)
	}
	assert.Len(t, suite.Cases, counted, "a file in testdata is named after no rule")
}

func TestEveryRuleDeniesIfThePolicySaysSo(t *testing.T) {
	for _, r := range rules.All() {
		cases := fixtures(t).Of(r.ID)
		denies := slices.ContainsFunc(cases, func(c *fixture.Case) bool {
			raised := *c
			raised.Policy = fixture.Object{}
			maps.Copy(raised.Policy, c.Policy)
			raised.Policy["rules"] = fixture.Object{r.ID: rule.Deny}
			return !only(judge(t, &raised), c.Rule).Allowed()
		})
		assert.True(t, len(cases) == 0 || denies, "%s needs a case that a policy can make deny", r.ID)
	}
}

func TestARestartIsDeniedForAnOldFaultOnlyIfThePodsCannotStartToday(t *testing.T) {
	for _, r := range rules.All() {
		for _, c := range fixtures(t).Of(r.ID) {
			if c.Old != nil || c.Object.Spec() == nil || c.Object.Ref().Kind == api.KindSnapshot {
				continue
			}
			after := func(patch fixture.Object) guard.Verdict {
				update := *c
				update.Old, update.Object = c.Object, c.Object.Patched(patch)
				verdict := judge(t, &update)
				verdict.Findings = slices.DeleteFunc(verdict.Findings, func(f rule.Finding) bool { return f.Rule == "session-cluster-restart" })
				return verdict
			}
			restart, fatal := after(fixture.Object{"restartNonce": 1}), r.Needs != 0 && !only(judge(t, c), r.ID).Allowed()
			assert.Equal(t, !fatal, restart.Allowed(), "%s\n%s", c, text(restart))
			if fatal && c.Base != "session-cluster" {
				suspend := after(fixture.Object{"job": fixture.Object{"state": "suspended"}})
				assert.True(t, suspend.Allowed(), "%s\n%s", c, text(suspend))
			}
		}
	}
}

func TestTheAcknowledgementThatADenialPrintsLetsItThrough(t *testing.T) {
	printed := regexp.MustCompile(regexp.QuoteMeta(api.AnnotationAcknowledge) + `: "(.*): <reason>"`)
	for _, r := range rules.All() {
		for _, c := range fixtures(t).Of(r.ID) {
			verdict := only(judge(t, c), c.Rule)
			if !slices.ContainsFunc(verdict.Findings, func(f rule.Finding) bool { return f.Denies() && !f.Fatal }) {
				continue
			}
			line := printed.FindStringSubmatch(text(verdict))
			if require.Equal(t, r.Class == rule.StateLoss, line != nil, c); line == nil {
				continue
			}
			patch := fixture.Object{"metadata": fixture.Object{"annotations": fixture.Object{api.AnnotationAcknowledge: line[1] + ": on purpose"}}}
			acknowledged := *c
			if c.Object == nil {
				acknowledged.Old = c.Old.Patched(patch)
			} else {
				acknowledged.Object = c.Object.Patched(patch)
			}
			assert.True(t, only(judge(t, &acknowledged), c.Rule).Allowed(), c)
		}
	}
}

func TestMessagesAreWholeAndGiveNothingAway(t *testing.T) {
	const secret = "hunter2" // the value of every credential in the fixtures
	for _, c := range fixtures(t).All() {
		for _, f := range judge(t, c).Findings {
			assert.NotEmpty(t, f.Message, c)
			assert.True(t, f.Fix != "" || strings.HasSuffix(f.Message, "(acknowledged)"), "%s: no fix in %s", c, f)
			// After "immutable", Flux deletes the job and creates it again.
			for _, banned := range []string{secret, "immutable", "%!", "\n"} {
				assert.NotContains(t, strings.ToLower(f.String()), banned, c)
			}
		}
	}
}

func TestMessagesReadAsInTheGoldenFiles(t *testing.T) {
	for _, r := range rules.All() {
		if len(fixtures(t).Of(r.ID)) == 0 {
			continue
		}
		var page strings.Builder
		seen := map[string]bool{}
		for _, c := range fixtures(t).Of(r.ID) {
			verdict := only(judge(t, c), c.Rule)
			verdict.Findings = slices.DeleteFunc(verdict.Findings, func(f rule.Finding) bool {
				wording := string(f.Action) + f.Message + f.Fix
				repeated := seen[wording]
				seen[wording] = true
				return repeated
			})
			if len(verdict.Findings) > 0 {
				fmt.Fprintf(&page, "# %s\n%s", c.Name, text(verdict))
			}
		}
		assertGolden(t, r.ID, page.String())
	}
}

func TestEveryRuleHasItsOwnManualEntry(t *testing.T) {
	for _, r := range rules.All() {
		assert.NotContains(t, []string{r.Summary, r.Why, r.Fix}, "", r.ID)
	}
	assert.True(t, strings.HasSuffix(rules.Example("health-check"), "[health-check]"))
	assert.Empty(t, rules.Example("a-custom-rule"))
}

func namedInATest(t *testing.T, id string) bool {
	paths, err := filepath.Glob("*_test.go")
	require.NoError(t, err)
	return slices.ContainsFunc(paths, func(path string) bool {
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		return strings.Contains(string(source), id)
	})
}
