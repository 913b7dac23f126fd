package guard

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// check is a rule with the action that the policy gives it.
type check struct {
	*rule.Rule
	// name is what the policy calls the rule. It is empty for a built-in rule whose id the policy has given to one of its own.
	name   string
	action rule.Action
	named  bool
}

func (g *Guard) check(r *rule.Rule, profile rule.Profile) check {
	c := check{Rule: r, name: r.ID, action: r.Action(profile)}
	if r.Class != rule.Custom && slices.Contains(g.policy.TakenIDs(), r.ID) {
		c.name = ""
	}
	return c
}

// Strongest is the most that a finding of r can come to under some settings. See Request for wholeCommit.
func (g *Guard) Strongest(r *rule.Rule, settings *policy.Settings, wholeCommit bool) rule.Action {
	action := g.check(r, settings.Profile).under(settings, wholeCommit).action
	if settings.Mode == policy.ModeWarn {
		return action.AtMost(rule.Warn)
	}
	return action
}

// under applies what the policy says of this one rule, which outranks every default.
func (c check) under(settings *policy.Settings, wholeCommit bool) check {
	if chosen := settings.Rules[c.name]; chosen != "" {
		c.action, c.named = chosen, true
	} else if c.Class == rule.Cluster && !wholeCommit {
		c.action = c.action.AtMost(rule.Warn)
	}
	return c
}
