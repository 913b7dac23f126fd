package guard

import (
	"cmp"

	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// check is a rule with the action that the policy gives it.
type check struct {
	*rule.Rule
	action rule.Action
	named  bool
}

// Strongest is the most that a finding of r can come to under some settings. See Request for wholeCommit.
func Strongest(r *rule.Rule, settings *policy.Settings, wholeCommit bool) rule.Action {
	action := check{Rule: r, action: r.Action(settings.Profile)}.under(settings, wholeCommit).action
	if settings.Mode == policy.ModeWarn {
		return action.AtMost(rule.Warn)
	}
	return action
}

// under applies what the policy says of this one rule, and the limits that no policy lifts.
func (c check) under(settings *policy.Settings, wholeCommit bool) check {
	if chosen := cmp.Or(settings.Rules[c.ID], settings.Rules[c.SplitFrom]); chosen != "" {
		c.action, c.named = chosen, true
	}
	if c.When == rule.OnSubmit || c.NeverDenies || (c.Class == rule.Cluster && !c.named && !wholeCommit) {
		c.action = c.action.AtMost(rule.Warn)
	}
	return c
}
