package rules

import (
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/option"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var suspectKey = rule.Rule{
	ID:      "suspect-key",
	Class:   rule.Readiness,
	Summary: "a key that probably has no effect",
	Why: "Flink ignores what it does not know: a typo, a key from another version, a made-up key in one of its own families, or the loser of two spellings. " +
		"Other unknown keys belong to plugins and jobs, and pass. A typo is only ever a guess, so it warns in every profile.",
	Fix:          "Use the key that the message names.",
	On:           workload.Runnable,
	SupersededBy: []string{"restore-path-override", "ignored-state-key"},
	Check: func(s *rule.Subject, r *rule.Reporter) {
		for v := range s.Config.Own() {
			if v.Option == nil {
				checkUnknownKey(s, r, v)
			} else if len(v.Option.Spellings) > 1 && !s.Config.Wins(v) {
				checkOverriddenKey(s, r, v)
			}
		}
	},
}

func checkUnknownKey(s *rule.Subject, r *rule.Reporter, v config.Value) {
	table := s.Config.Options()
	if elsewhere, known := table.Elsewhere(v.Key); known {
		if !s.ExactOptions() {
			return
		}
		report := r.AtValue(v).Problem("Flink %s ignores this key", s.Version).Fix("remove it")
		if elsewhere.Instead != "" {
			report.Fix("use %s", elsewhere.Instead)
		}
		if successors := successorsOf(v.Key, elsewhere, table); len(successors) > 1 {
			report.Fix("use %s, which it stood for together", listed(successors))
		} else if same := s.Config.Literal(elsewhere.Instead); same.IsSet() && same.Text == v.Text {
			report.Fix("remove it; %s already says the same", elsewhere.Instead).Minor()
		}
	} else if meant, near := table.NearMiss(v.Key); near {
		r.AtValue(v).Problem("neither Flink nor the operator has this key").Fix("write %s, if that is what you meant", meant).Unsure()
	} else if s.ExactOptions() && !s.OnVendor() {
		checkUnreadKey(s, r, v)
	}
}

// successorsOf gives this release's keys for the options that read a key in the last release that had it.
func successorsOf(key string, elsewhere option.Elsewhere, table *option.Table) (keys []string) {
	if !elsewhere.Until.Known() {
		return nil
	}
	for _, reader := range option.For(elsewhere.Until).Readers(key) {
		if o := table.Lookup(reader.Key); o != nil {
			keys = append(keys, o.Key)
		}
	}
	slices.Sort(keys)
	return keys
}

func checkUnreadKey(s *rule.Subject, r *rule.Reporter, v config.Value) {
	if meant, unread := s.Config.Options().Unread(v.Key); unread {
		report := r.AtValue(v).Problem("Flink has no such key, so only the job's own code could read it").Fix("remove it, or look up the key that you meant").Unsure()
		if meant != "" {
			report.Fix("write %s, if that is what you meant", meant)
		}
	}
	// A reporter has a name of the user's choosing, and from Flink 1.17 is made only by its factory.
	reporter, isClass := strings.CutSuffix(v.Key, ".class")
	if isClass && strings.HasPrefix(reporter, "metrics.reporter.") && strings.Count(reporter, ".") == 2 && s.Version.AtLeast(1, 17) &&
		s.Config.Literal(reporter+".factory.class").IsUnset() {
		r.AtValue(v).Problem("Flink %s does not start a reporter that is named by its class", s.Version).
			Fix("set %s.factory.class to the reporter's factory instead", redact.Plain(reporter))
	}
}

func checkOverriddenKey(s *rule.Subject, r *rule.Reporter, v config.Value) {
	if winner := s.Config.Get(config.Setting(v.Key)); winner.Key != v.Key && winner.Text != v.Text && winner.IsSet() && v.IsSet() {
		r.AtValue(v).Problem("this value is not used: %s, set in %s, wins with %s", winner.Key, winner.Origin, winner).
			Fix("keep one value, under %s", winner.Key)
	}
}
