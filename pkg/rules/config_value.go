package rules

import (
	"strings"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/option"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

const shortestCheckpointPeriod = 10 * time.Millisecond

var configValue = rule.Rule{
	ID:      "config-value",
	Class:   rule.Invalid,
	Summary: "a value that this Flink version or the operator cannot use",
	Why: "Flink has a syntax of its own: no `2Gi`, no `1.5g`, no `1h30m`. It parses a key only when it needs it, " +
		"so this rule denies for the keys that are sure to be read and warns for the rest. It also looks into the lists whose items Flink parses later, such as `pipeline.classpaths`, " +
		"and warns of JVM options that replace the `--add-opens` flags for Java 17.",
	Fix: "Use the spelling that the message gives.",
	On:  workload.Runnable,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		for v := range s.Config.Own() {
			if v.Option == nil || !v.IsSet() {
				continue
			}
			if mistake := s.Config.Options().Check(v.Option, v.Text); mistake != nil {
				report := r.AtValue(v).OfValue(v.Text).Problem("%s is not %s", v, mistake.Want).Fix("%s", writeInstead(mistake.Meant))
				if checked := s.RangeChecked(v); checked != truth.No {
					ifRefused(s, report, checked, setsTheSame(v))
				} else {
					report.UnsureUnless(!mistake.Doubtful && s.SureToRead(v))
				}
			} else if mistake := option.CheckItems(v.Option, v.Text); mistake != nil && s.ReadsItems(v) != truth.No {
				r.AtValue(v).OfValue(v.Text).If(s.ReadsItems(v)).UnsureUnless(!mistake.Doubtful).
					Problem("%s is not %s", v, mistake.Want).Fix("%s", writeInstead(mistake.Meant))
			}
		}
		checkJavaOptions(s, r)
		if slots, ok := s.Config.Int(config.TaskSlots); ok && slots < 1 && s.Is(workload.Clusters) {
			r.AtValue(s.Config.Get(config.TaskSlots)).Problem("a TaskManager cannot start with %d slots", slots).Fix("use 1 or more")
		}
		for _, setting := range [...]config.Setting{config.CheckpointInterval, config.CheckpointTimeout} {
			if period, ok := s.Config.Duration(setting); ok && period < shortestCheckpointPeriod {
				v := s.Config.Get(setting)
				r.AtValue(v).OfValue(v.Text).Problem("%s is below Flink's minimum of 10ms", v).Fix("use 10ms or more, or remove the key; a number without a unit is in milliseconds")
			}
		}
		pullPolicy := s.Spec.ImagePullPolicy
		if strings.TrimSpace(pullPolicy) != "" && pullPolicy != "Always" && pullPolicy != "IfNotPresent" && pullPolicy != "Never" &&
			!s.Resource.Unresolved(pullPolicy) {
			r.At("imagePullPolicy").OfValue(pullPolicy).Problem("%s is not a pull policy", redact.Quote(pullPolicy)).Fix("use Always, IfNotPresent or Never")
		}
	},
}
