package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var stuckJob = rule.Rule{
	ID:      "stuck-job",
	Class:   rule.StateLoss,
	Actions: rule.Always(rule.Warn),
	Summary: "a job that no revert or upgrade will bring back",
	Why: "When a job fails as it is submitted or restored, Flink deletes its HA metadata, and the operator sees neither a job to stop nor state to start from. " +
		"Its status shows `FAILED` with the path `" + api.InHAMetadata + "`, or `RECONCILING` with the error `Job Not Found`. The checkpoint itself is still there.",
	Fix: "Undo the change that failed and, in the same update, redeploy from the job's last checkpoint or savepoint. `flink-guard fix --restore --cluster` [writes that redeploy](incident.md).",
	On:  workload.Jobs,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		stored := storedJob(s)
		if stored == nil || !s.Stateful() || upgrade.Held(stored).Where != upgrade.Unreachable || s.Change.Redeploys() {
			return
		}
		nonce, path := r.At("job.savepointRedeployNonce"), upgrade.Held(stored).LastPath()
		nonce.Problem("the job is down and the operator cannot find its state, so it carries out no upgrade, not even a revert").
			Fix("%s", upgrade.Held(stored).WayOut())
		if path != "" {
			nonce.SetTo(upgrade.NextRedeployNonce(stored)).Edit(rule.Edit{Field: s.Field("job.initialSavepointPath"), Value: path})
		}
	},
}
