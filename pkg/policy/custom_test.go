package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/sample"
)

const (
	customApplication = `
kind: FlinkDeployment
metadata: {name: orders, namespace: shop, labels: {team: checkout}}
spec:
  image: registry.example.com/orders:1
  flinkVersion: v1_20
  flinkConfiguration:
    taskmanager: {numberOfTaskSlots: 2}
    state.checkpoints.dir: s3://state/checkpoints
    execution.checkpointing.interval: 30 s
    plugin.option: "on"
  jobManager: {resource: {cpu: 0.5, memory: 2g}}
  taskManager: {resource: {cpu: 2, memory: 4g}}
  job: {parallelism: 9, upgradeMode: savepoint, args: [a, b], entryClass: null}`
	customOrphan = `{kind: FlinkSessionJob, metadata: {name: job}, spec: {deploymentName: absent, job: {parallelism: 1}}}`
)

func manifestOf(tb testing.TB, text string, replacements ...string) *api.Resource {
	tb.Helper()
	data, err := yaml.YAMLToJSON([]byte(strings.NewReplacer(replacements...).Replace(text)))
	require.NoError(tb, err)
	r, err := api.DecodeManifest(data)
	require.NoError(tb, err)
	return r
}

func engineFor(tb testing.TB, policyText string) *guard.Guard {
	tb.Helper()
	p, err := policy.Parse([]byte(policyText), nil)
	require.NoError(tb, err)
	engine := guard.New(nil, p)
	return engine
}

func oneRule(expression string) string {
	return fmt.Sprintf("customRules: [{id: mine, expression: %q}]", expression)
}

// outcome is the one finding on a creation or, given an old object, an update. Passing is Ignore.
func outcome(t *testing.T, policyText string, object, old *api.Resource) rule.Finding {
	t.Helper()
	request := guard.Request{Operation: rule.Create, Object: object, Old: old, NoDefaults: true}
	if old != nil {
		request.Operation = rule.Update
	}
	verdict := engineFor(t, policyText).Review(t.Context(), request)
	require.Empty(t, verdict.Failures)
	if len(verdict.Findings) == 0 {
		return rule.Finding{Action: rule.Ignore}
	}
	require.Len(t, verdict.Findings, 1)
	return verdict.Findings[0]
}

func TestCustomRulesReadTheObjectItsConfigAndItsFigures(t *testing.T) {
	for _, holds := range []string{
		`object.metadata.labels.team == 'checkout' && !has(object.metadata.annotations) && oldObject == null`,
		`object.spec.job.parallelism + 1 == 10 && object.spec.jobManager.resource.cpu < 1`,
		`object.spec.job.args == ['a', 'b'] && 'b' in object.spec.job.args && object.spec.job.entryClass == null`,
		`object.spec.job.args.join('-') == 'a-b' && object.metadata.labels == {'team': 'checkout'}`,
		`object.?spec.ingress.template.orValue('') == '' && object.metadata.labels.all(k, v, v != '')`,
		`config['taskmanager.numberOfTaskSlots'] == '2' && config['plugin.option'] == 'on'`,
		`config['execution.checkpointing.dir'] == config['state.checkpoints.dir']`,
		`!('state.backend.type' in config) && config[?'state.backend.type'].orValue('none') == 'none'`,
		`size(config) == 10 && config.exists(k, k.startsWith('plugin.')) && config.all(k, v, v != '')`,
		`job.parallelism == 9 && job.slots == 2 && job.taskManagers == 5 && job.jobManagers == 1 && job.maxParallelism == 0`,
		`job.cpu == 10.5 && job.cpu > 10 && job.memory == 22 * 1024 * 1024 * 1024 && job.checkpointInterval == duration('30s')`,
		`job.stateful && job.upgradeMode == 'savepoint' && !job.highAvailability && !job.sessionCluster`,
		`job.flinkMajor == 1 && job.flinkMinor == 20`,
	} {
		r := manifestOf(t, customApplication)
		assert.Equal(t, rule.Finding{Action: rule.Ignore}, outcome(t, oneRule(holds), r, nil), holds)
		assert.Equal(t, rule.Deny, outcome(t, oneRule("!("+holds+")"), r, nil).Action, holds)
	}
}

func TestACustomRuleThatCannotBeDecidedOnlyWarns(t *testing.T) {
	orphan := manifestOf(t, customOrphan)
	templated := manifestOf(t, customApplication, "orders:1", "${TAG}", "30 s", "<interval>", "[a, b]", `[a, "${FLAG}"]`)
	for _, c := range []struct {
		object            *api.Resource
		expression, cause string
	}{
		{templated, `object.spec.image.endsWith(':1')`, "placeholder is unknown"},
		{templated, `'--safe' in object.spec.job.args`, "placeholder is unknown"},
		{templated, `config['execution.checkpointing.interval'] == '1m'`, "is unknown"},
		{templated, `job.checkpointInterval > duration('1s')`, "job.checkpointInterval is unknown"},
		{orphan, `job.slots <= 4`, "job.slots is unknown"},
		{orphan, `job.highAvailability`, "is unknown"},
		{orphan, `'state.backend.type' in config`, "is unknown"},
		{orphan, `config[?'state.backend.type'].orValue('') != ''`, "is unknown"},
		{orphan, `config.exists(k, k.startsWith('metrics.'))`, "is unknown"},
	} {
		finding := outcome(t, oneRule(c.expression), c.object, nil)
		assert.Equal(t, rule.Warn, finding.Action, c.expression)
		assert.Contains(t, finding.Message, c.cause, c.expression)
	}
	assert.Equal(t, rule.Deny, outcome(t, oneRule(`job.slots <= 4 && job.stateful`), orphan, nil).Action,
		"an unknown that cannot change the answer does not matter")
}

func TestAResourceThatACustomRuleCannotReadFailsIt(t *testing.T) {
	application := manifestOf(t, customApplication)
	deep := manifestOf(t, customApplication, "[a, b]", "[], extra: "+strings.Repeat("[", 100)+strings.Repeat("]", 100))
	crowded := manifestOf(t, customApplication, "[a, b]", "["+strings.Repeat("a,", 200)+"]")
	for _, c := range []struct {
		object            *api.Resource
		expression, cause string
	}{
		{application, `object.spec.ingress.template != ''`, "no such key: ingress"},
		{application, `object.spec.image`, "type string, not bool"},
		{deep, `object.spec != object.spec`, "nested more than 32 deep"},
		{crowded, `[object.spec.job.args].all(l, l.all(a, l.all(b, l.all(c, a == c))))`, "cost limit"},
		{application, `config['not.there'] == 'x'`, "no such key: not.there"},
	} {
		finding := outcome(t, oneRule(c.expression), c.object, nil)
		assert.Equal(t, rule.Deny, finding.Action, c.expression)
		assert.Contains(t, finding.Message, c.cause, c.expression)
	}
}

func TestCustomRulesSeeWhatRuns(t *testing.T) {
	blueGreen := manifestOf(t, `{kind: FlinkBlueGreenDeployment, metadata: {name: a}, spec: {template: {spec: {
		image: "a:1", flinkConfiguration: {taskmanager.memory.process.size: 2g}, taskManager: {resource: {memory: 64Gi}}, job: {parallelism: 3},
		podTemplate: {spec: {initContainers: [{name: fetch, image: "b:2"}]}}}}}}`)
	for _, holds := range []string{
		`spec.image == 'a:1'`, `size(images) == 2 && 'a:1' in images && 'b:2' in images`, `config['taskmanager.memory.process.size'] == '64g'`, `config['parallelism.default'] == '3'`,
	} {
		assert.Equal(t, rule.Ignore, outcome(t, oneRule(holds), blueGreen, nil).Action, holds)
	}
}

func TestACustomRuleSpeaksInItsAuthorsWords(t *testing.T) {
	finding := outcome(t, `customRules:
- id: one-slot
  action: warn
  expression: job.slots == 1
  field: spec.flinkConfiguration
  message: |
    more than 100% of
    one slot.
  fix: use one`, manifestOf(t, customApplication), nil)

	assert.Equal(t, rule.Warn, finding.Action)
	assert.Equal(t, "spec.flinkConfiguration: more than 100% of one slot. Use one [one-slot]", finding.String())
}

func TestTheRestOfThePolicyGovernsCustomRules(t *testing.T) {
	const failing = "customRules: [{id: mine, expression: 'false'}]\n"
	for text, want := range map[string]rule.Action{
		failing + "profile: minimal": rule.Deny,
		failing + "mode: warn":       rule.Warn,
		failing + "overrides: [{namespaces: [shop], rules: {mine: note}}]":    rule.Note,
		failing + "exemptions: [{namespace: shop, rules: [mine]}]":            rule.Ignore,
		"customRules: [{id: a, kinds: [FlinkSessionJob], expression: false}]": rule.Ignore,
	} {
		assert.Equal(t, want, outcome(t, text, manifestOf(t, customApplication), nil).Action, text)
	}
	snapshot := manifestOf(t, `{kind: FlinkStateSnapshot, spec: {savepoint: {}}}`)
	assert.Equal(t, rule.Ignore, outcome(t, failing, snapshot, nil).Action)
}

func TestCustomRulesDenyOnlyNewProblems(t *testing.T) {
	const (
		plain     = `customRules: [{id: narrow, expression: job.parallelism <= 5}]`
		measured  = `customRules: [{id: narrow, expression: job.parallelism <= 5, measure: job.parallelism}]`
		noShrinks = `customRules: [{id: grow, expression: oldObject == null || object.spec.job.parallelism >= oldObject.spec.job.parallelism}]`
	)
	at := func(parallelism int) *api.Resource {
		return manifestOf(t, customApplication, "parallelism: 9", fmt.Sprint("parallelism: ", parallelism))
	}
	for _, c := range []struct {
		policy   string
		from, to int
		want     rule.Action
	}{
		{plain, 5, 6, rule.Deny},
		{plain, 8, 9, rule.Warn},
		{measured, 8, 9, rule.Deny},
		{measured, 9, 8, rule.Warn},
		{noShrinks, 8, 9, rule.Ignore},
		{noShrinks, 9, 8, rule.Deny},
	} {
		assert.Equal(t, c.want, outcome(t, c.policy, at(c.to), at(c.from)).Action, "%+v", c)
	}
}

func TestCustomRulesAreCheckedAtLoad(t *testing.T) {
	for text, want := range map[string]string{
		oneRule("job.slots <="):                                               "line 1: customRules[0].expression: Syntax error",
		oneRule("job.slots"):                                                  "gives a value of type int, not bool",
		oneRule("job.slots == '4'"):                                           "no matching overload",
		oneRule("object.spec.job.x && job.slot < 4"):                          "(did you mean 'job.slots'?), at 1:25 of the expression",
		oneRule("objekt.x"):                                                   "undeclared reference to 'objekt'",
		oneRule("object.kind.matches('(')"):                                   "invalid matches argument",
		"customRules: [{id: mine}]":                                           "needs a CEL expression",
		"customRules: [{expression: true}]":                                   "is not an id",
		"customRules: [{id: a, expression: true}, {id: a, expression: true}]": `there is already a rule "a"`,

		"customRules: [{id: a, expression: true, kinds: [Pod]}]":          `"Pod" is not one of`,
		"customRules: [{id: a, expression: true, measure: job.stateful}]": "type bool, not int",
	} {
		_, err := policy.Parse([]byte(text), knownRules)
		assert.ErrorContains(t, err, want, text)
	}
}

func BenchmarkCustomRule(b *testing.B) {
	r, err := api.Decode(sample.JSON(sample.Running(sample.Typical("orders"))))
	require.NoError(b, err)
	request := guard.Request{Operation: rule.Create, Object: r}
	for name, text := range map[string]string{
		"none":   "",
		"figure": oneRule("job.slots <= 64"),
		"config": oneRule("'execution.checkpointing.interval' in config"),
		"object": oneRule("!object.spec.image.endsWith(':latest')"),
	} {
		engine := engineFor(b, text)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				engine.Review(b.Context(), request)
			}
		})
	}
}
