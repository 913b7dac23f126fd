package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var operatorUIDs = rule.Rule{
	ID:      "operator-uids",
	Class:   rule.Advice,
	Actions: rule.Actions{Strict: rule.Deny},
	Summary: "nothing makes sure that a stateful job's operators have UIDs",
	Why: "Flink matches saved state to operators by UID, and a generated UID changes when the job graph does. " +
		"A manifest cannot show whether the code sets UIDs, but it can tell Flink to refuse a job that lacks them. " +
		"flink-guard never fills this setting in, because that would stop such a job. `preflight --run-job` checks the UIDs themselves.",
	Fix: "Give every operator a UID and set `pipeline.auto-generate-uids: \"false\"`. SQL and Table jobs also need `table.exec.uid.generation: ALWAYS`. " +
		"Do it before the job has state: a new UID changes an operator's id, which only `setUidHash` makes up for, and SQL has no such call.",
	On:            workload.Jobs,
	StreamingOnly: true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		const generate = "pipeline.auto-generate-uids"
		if s.Stateful() && s.Config.Bool(generate) == truth.Yes {
			fix := "give every operator a UID and set this to false; SQL jobs also need " + string(uidGeneration) + ": ALWAYS"
			if s.Operation != rule.Create || s.HasRestorePath() {
				fix = "if every operator has a UID, set this to false. A new UID leaves the state behind; preflight --run-job shows how to keep it"
			}
			r.AtValue(s.Config.Get(generate)).Problem("an operator without a UID loses its state when the job graph changes").Fix("%s", fix)
		}
	},
}
