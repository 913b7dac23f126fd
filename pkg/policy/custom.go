package policy

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/policy/cel"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

type customRule struct {
	customRuleEntry
	test, measure *cel.Expression // measure may be nil
}

func (p *parser) customRules(entries []customRuleEntry) []rule.Rule {
	var rules []rule.Rule
	for i, entry := range entries {
		if slices.ContainsFunc(rules, func(r rule.Rule) bool { return r.ID == entry.ID }) {
			p.fail(join(index("customRules", i), "id"), "there is already a rule %q", entry.ID)
		}
		rules = append(rules, p.customRule(index("customRules", i), entry))
	}
	return rules
}

func (p *parser) customRule(at string, entry customRuleEntry) rule.Rule {
	if !regexp.MustCompile(RuleIDPattern).MatchString(entry.ID) {
		p.fail(join(at, "id"), "%.64q is not an id of at most 63 lower-case letters, digits and dashes", entry.ID)
	}
	oneOf(p, join(at, "action"), entry.Action, ActionChoices)
	for i, kind := range entry.Kinds {
		oneOf(p, index(join(at, "kinds"), i), kind, api.Kinds)
	}
	if len(entry.Kinds) == 0 {
		entry.Kinds = api.RunningKinds
	}
	entry.Field = cmp.Or(entry.Field, "spec")
	entry.Message = strings.TrimSuffix(oneLine(cmp.Or(entry.Message, "the policy requires "+entry.Expression)), ".")
	entry.Fix = strings.TrimSuffix(oneLine(entry.Fix), ".")

	c := &customRule{customRuleEntry: entry}
	c.test = p.compile(join(at, "expression"), entry.Expression, cel.Test)
	if entry.Measure != "" {
		c.measure = p.compile(join(at, "measure"), entry.Measure, cel.Number)
	}
	custom := rule.Rule{
		ID: entry.ID, Class: rule.Custom, Summary: entry.Message, Fix: entry.Fix, Why: "The policy requires `" + oneLine(entry.Expression) + "`.",
		On: workload.Runnable | workload.Snapshot, Actions: rule.Always(cmp.Or(entry.Action, rule.Deny)), Check: c.check,
	}
	// Mark a rule that only judges updates, so that it does not block a rollback.
	if c.test != nil && c.test.PassesEveryCreation() {
		custom.When = rule.OnUpdate
	}
	return custom
}

// compile returns nil after reporting a problem.
func (p *parser) compile(at, source string, as func(string) (*cel.Expression, error)) *cel.Expression {
	expression, err := as(source)
	if err != nil {
		p.fail(at, "%s", oneLine(err.Error()))
	}
	return expression
}

// oneLine undoes YAML's block scalars: the API server drops a warning that has a line break.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (c *customRule) check(s *rule.Subject, r *rule.Reporter) {
	if !slices.Contains(c.Kinds, s.Resource.Kind) {
		return
	}
	passed, err := c.test.Holds(s)
	if passed {
		return
	}
	report := r.AtField(api.Field{Path: c.Field})
	switch {
	case errors.Is(err, cel.ErrUnknown):
		report.Problem("this rule of the policy could not be decided: %s", redact.Plain(err.Error())).Unsure()
		return
	case err != nil: // The rule fails. Otherwise leaving a field out would get round it.
		report.Problem("%s (%s)", c.Message, withoutValues(err)).Fix("%s", c.Fix)
	default:
		report.Problem("%s", c.Message).Fix("%s", c.Fix)
	}
	if c.measure != nil {
		// If the measure cannot be computed, do not count the problem as worse.
		if badness, err := c.measure.Value(s); err == nil {
			report.Measure(badness)
		}
	}
}

// withoutValues cuts an error short where CEL would go on to quote the resource.
func withoutValues(err error) string {
	text := err.Error()
	if quote := strings.IndexAny(text, `"'`); quote >= 0 {
		text = strings.TrimSpace(text[:quote])
	}
	return redact.Plain(text)
}
