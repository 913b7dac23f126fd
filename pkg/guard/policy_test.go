package guard_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/pkg/rules"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

func review(t *testing.T, policyFile string, req guard.Request) guard.Verdict {
	t.Helper()
	g, err := guard.Load([]byte(policyFile))
	require.NoError(t, err)
	return g.Review(t.Context(), req)
}

func only(id string, v guard.Verdict) []rule.Finding {
	return slices.DeleteFunc(slices.Clone(v.Findings), func(f rule.Finding) bool { return f.Rule != id })
}

func TestWarnModeSaysWhatEnforcementWouldDeny(t *testing.T) {
	tooSmall := flinktest.Stored(t, flinktest.Application, "spec: {taskManager: {resource: {memory: 512m}}}")
	verdict := review(t, "mode: warn", guard.Request{Object: tooSmall})
	assert.True(t, verdict.Allowed())
	assert.Regexp(t, "^would deny: spec.taskManager.resource.memory", only("memory-budget", verdict)[0].String())
	assert.False(t, only("service-account", verdict)[0].WouldDeny, "enforcement would fill it in")
}

func TestADenialCarriesTheContactOfItsNamespace(t *testing.T) {
	const contacts = "{contact: ask the platform team, overrides: [{namespaces: [shop], contact: 'ask in #shop'}]}"
	request := guard.Request{Object: wide(t, 150, "")}
	assert.Equal(t, "ask in #shop", judge(t, contacts, request, tooWide).Contact)
	assert.Empty(t, judge(t, contacts, guard.Request{Object: wide(t, 50, "")}, tooWide).Contact)
}

func TestARaisedLimitCountsAsUsedOnlyWhenItIsNeeded(t *testing.T) {
	const raised = "{limits: {maxTaskManagers: 4}, exemptions: [{namespace: shop, limits: {maxTaskManagers: 6}, reason: sale}]}"
	for parallelism, used := range map[string]int{"8": 0, "10": 1} {
		verdict := review(t, raised, guard.Request{Object: flinktest.Stored(t, flinktest.Application, flinktest.Job("parallelism: "+parallelism))})
		assert.Empty(t, only("policy-limits", verdict))
		assert.Len(t, verdict.Exempted, used)
	}
}

func TestAnAuditBlamesTheResourceThatCameLater(t *testing.T) {
	at := func(namespace, day string) *api.Resource {
		return flinktest.Stored(t, flinktest.Application, flinktest.Config("high-availability.storageDir: 's3://state/ha'"),
			"metadata: {namespace: "+namespace+", creationTimestamp: '2026-01-"+day+"T00:00:00Z'}")
	}
	production, dev, index := at("shop", "01"), at("dev", "02"), fleet.NewIndex()
	index.Put(production)
	index.Put(dev)
	audit := func(r *api.Resource) []rule.Finding {
		return only("shared-state", review(t, "overrides: [{namespaces: [dev], profile: minimal}]", guard.Request{Operation: rule.Audit, Object: r, Sources: guard.Sources{Fleet: index}}))
	}
	assert.Empty(t, audit(production))
	assert.Equal(t, []string{"shared-state"}, deniedBy(audit(dev)))
}

func TestASupersededFindingStaysUnlessTheOtherIsAsStrong(t *testing.T) {
	vague := tooWide
	vague.ID, vague.SupersededBy = "vague", []string{tooWide.ID}
	for policyFile, want := range map[string][]string{
		"":                          {"too-wide"},
		"rules: {too-wide: warn}":   {"vague"},
		"rules: {too-wide: ignore}": {"vague"},
		"exemptions: [{namespace: shop, rules: [too-wide]}]": {"vague"},
	} {
		assert.Equal(t, want, deniedBy(judge(t, policyFile, guard.Request{Object: wide(t, 150, "")}, vague, tooWide).Findings), policyFile)
	}
}

func TestTheClassClusterDeniesAtAdmissionOnlyIfThePolicyNamesTheRule(t *testing.T) {
	quota := tooWide
	quota.Class = rule.Cluster
	request := guard.Request{Object: wide(t, 150, "")}
	assert.True(t, judge(t, "profile: strict", request, quota).Allowed())
	assert.False(t, judge(t, "rules: {too-wide: deny}", request, quota).Allowed())
	request.WholeCommit = true
	assert.False(t, judge(t, "", request, quota).Allowed())
}

func TestACustomRuleKeepsItsIDWhenAReleaseAddsARuleOfThatName(t *testing.T) {
	tooSmall := guard.Request{Object: flinktest.Stored(t, flinktest.Application, "spec: {taskManager: {resource: {memory: 512m}}}")}
	actions := func(id, rest string) map[rule.Class]rule.Action {
		byClass := map[rule.Class]rule.Action{}
		for _, f := range only(id, review(t, "{customRules: [{id: "+id+", expression: 'false'}], "+rest+"}", tooSmall)) {
			byClass[f.Class] = f.Action
		}
		return byClass
	}
	for _, builtIn := range rules.All() {
		assert.Equal(t, rule.Deny, actions(builtIn.ID, "")[rule.Custom], builtIn.ID)
	}
	// What the policy says of the id was written for its own rule.
	assert.Equal(t, map[rule.Class]rule.Action{rule.Custom: rule.Warn, rule.Invalid: rule.Deny}, actions("memory-budget", "rules: {memory-budget: warn}"))
	assert.Equal(t, map[rule.Class]rule.Action{rule.Invalid: rule.Deny}, actions("memory-budget", "exemptions: [{namespace: shop, rules: [memory-budget]}]"))
}

func deniedBy(findings []rule.Finding) (ids []string) {
	for _, f := range findings {
		if f.Denies() {
			ids = append(ids, f.Rule)
		}
	}
	return ids
}
