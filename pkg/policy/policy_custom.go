package policy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"cel.dev/cel-go/common/types"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

// Custom is the class of the rules that a policy brings. Their action is the same in every profile.
const Custom Class = "custom"

type customRule struct {
	customRuleEntry
	test, measure *expression // measure may be nil
}

func (p *parser) customRules(entries []customRuleEntry) []Rule {
	var rules []Rule
	for i, entry := range entries {
		rules = append(rules, p.customRule(index("customRules", i), entry))
	}
	return rules
}

func (p *parser) customRule(at string, entry customRuleEntry) Rule {
	if !regexp.MustCompile(RuleIDPattern).MatchString(entry.ID) {
		p.fail(join(at, "id"), "%.64q is not an id of at most 63 lower-case letters, digits and dashes", entry.ID)
	} else if p.ruleIDs[entry.ID] {
		p.fail(join(at, "id"), "there is already a rule %q", entry.ID)
	}
	p.ruleIDs[entry.ID] = true
	oneOf(p, join(at, "action"), entry.Action, ActionChoices)
	for i, kind := range entry.Kinds {
		oneOf(p, index(join(at, "kinds"), i), kind, flink.Kinds)
	}
	if len(entry.Kinds) == 0 {
		entry.Kinds = []flink.Kind{flink.KindDeployment, flink.KindSessionJob, flink.KindBlueGreen}
	}
	entry.Field = cmp.Or(entry.Field, "spec")
	entry.Message = strings.TrimSuffix(oneLine(cmp.Or(entry.Message, "the policy requires "+entry.Expression)), ".")
	entry.Fix = strings.TrimSuffix(oneLine(entry.Fix), ".")

	c := &customRule{customRuleEntry: entry}
	c.test = p.compile(join(at, "expression"), entry.Expression, types.BoolType)
	if entry.Measure != "" {
		c.measure = p.compile(join(at, "measure"), entry.Measure, types.IntType, types.DoubleType)
	}
	rule := Rule{
		ID: entry.ID, Class: Custom, Summary: entry.Message, Fix: entry.Fix, Why: "The policy requires `" + oneLine(entry.Expression) + "`.",
		On: flink.Runnable | flink.Snapshot, Actions: Always(cmp.Or(entry.Action, Deny)), Check: c.check,
	}
	// A rule about changes is one that the engine lets a rollback pass.
	if c.test != nil && c.test.passesEveryCreation() {
		rule.When = OnUpdate
	}
	return rule
}

// oneLine undoes YAML's block scalars: the API server drops a warning that has a line break.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (c *customRule) check(s *Subject, r *Reporter) {
	if !slices.Contains(c.Kinds, s.Resource.Kind) {
		return
	}
	v := s.celVariables()
	passed, err := c.test.evaluate(v)
	if passed == types.True {
		return
	}
	report := r.AtField(flink.Field{Path: c.Field})
	if err != nil {
		report.Problem("this rule of the policy could not be decided: %s", flink.Plain(err.Error())).Unsure()
		return
	}
	report.Problem("%s", c.Message).Fix("%s", c.Fix)
	if c.measure != nil {
		// Without a figure the problem is no worse than it was.
		if badness, err := c.measure.evaluate(v); err == nil {
			report.Measure(float64(badness.ConvertToType(types.DoubleType).(types.Double)))
		}
	}
}
