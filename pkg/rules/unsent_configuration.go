package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var unsentConfiguration = rule.Rule{
	ID:      "unsent-configuration",
	Class:   rule.Readiness,
	Summary: "a session job's settings that Flink 1.15 and 1.16 never get",
	Why: "Before Flink 1.17 a job cannot be submitted with a configuration, so it runs with its session cluster's. " +
		"A checkpoint interval or directory that only the job names is not in force, although the operator's own checks count it.",
	Fix: "Set the keys on the session cluster, or in the job's code.",
	On:  workload.SessionJob,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		host := s.Host()
		if host == nil || !s.Version.Known() || s.Version.AtLeast(1, 17) {
			return
		}
		var unsent []string
		for v := range s.Config.Own() {
			// The operator names the savepoint directory in each request for a savepoint.
			if config.IsOperatorKey(v.Key) || v.Key == s.Config.AsOperatorReads(config.SavepointDir).Key || v.Option == nil ||
				host.Config.Get(config.Setting(v.Key)).Text == v.Text || s.Resource.Filled(v.Key) {
				continue
			}
			unsent = append(unsent, redact.Plain(v.Key))
		}
		if unsent != nil {
			r.At("flinkConfiguration").Measure(float64(len(unsent))).
				Problem("Flink %s runs a session job with its cluster's configuration, and never gets %s", s.Version, listed(unsent)).
				Fix("move them to session cluster %s, or run the job on Flink 1.17 or later", redact.Quote(s.Spec.DeploymentName))
		}
	},
}
