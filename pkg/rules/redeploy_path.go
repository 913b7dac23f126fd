package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var redeployPath = rule.Rule{
	ID:      "redeploy-path",
	Class:   rule.Invalid,
	Summary: "a restore path that is left out, is no snapshot's, or is not read",
	Why: "A new `savepointRedeployNonce` discards the job's state and starts from `initialSavepointPath`. Without one the operator refuses an application, " +
		"and restarts other kinds empty. With a path such as `<path>`, or one that ends in `chk-N` or a job id, the job is stopped and cannot start again. " +
		"A new path without a new nonce is ignored, which warns if the job restarts.",
	Fix:  "Set the path of one snapshot, or put the nonce back. `flink-guard fix --restore` finds the path.",
	On:   workload.Jobs,
	When: rule.OnChange,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		checkFormOfPath(s, r)
		job, old := s.Spec.Job, s.Change.Old
		if old == nil || !old.Is(workload.Jobs) {
			return
		}
		if job.HasInitialSavepoint() && job.InitialSavepointPath != old.Spec.Job.InitialSavepointPath &&
			s.Change.Effect() == upgrade.Restart && s.Change.State().Path != strings.TrimSpace(job.InitialSavepointPath) {
			r.At("job.initialSavepointPath").Unsure().
				Problem("the operator reads a new path only with a new savepointRedeployNonce, so the job starts from %s", s.Change.State()).
				Fix("to start from this path, also set savepointRedeployNonce: %d", upgrade.NextRedeployNonce(old))
		}
		if !job.SavepointRedeployNonce.Set || job.HasInitialSavepoint() || (!s.Change.Redeploys() && !old.Spec.Job.HasInitialSavepoint()) {
			return
		}
		if deployed := old.History().Reconciled().Spec; deployed != nil && deployed.Job != nil && deployed.Job.SavepointRedeployNonce != job.SavepointRedeployNonce {
			r.At("job.initialSavepointPath").Problem("a new savepointRedeployNonce discards the job's state and needs a savepoint to start from").
				Fix("set this path, or leave the nonce as it was")
		}
	},
}

// standIns are what our messages and manual write in place of a path or a part of one. No template fills those in.
var standIns = []string{"<path>", "<job id>", "<checkpoint dir>", "<jobStatus.jobId>", api.InHAMetadata}

// checkFormOfPath finds a path that cannot be a snapshot's, which takes no look at the storage.
func checkFormOfPath(s *rule.Subject, r *rule.Reporter) {
	if !s.Spec.Job.HasInitialSavepoint() {
		return
	}
	state, text := s.Change.State(), strings.TrimSpace(s.Spec.Job.InitialSavepointPath)
	if state.Where != upgrade.Path || state.Path != text {
		return
	}
	dir := strings.TrimSuffix(strings.TrimRight(text, "/"), "/_metadata")
	name := path.Base(dir)
	is := func(setting config.Setting, dir string) bool {
		v := s.Config.Get(setting)
		return v.IsGiven() && s.SameDirectory(v.Text, dir)
	}
	var problem string
	certain := true
	switch {
	case slices.ContainsFunc(standIns, func(standIn string) bool { return strings.Contains(text, standIn) }),
		slices.Contains([]string{"chk-N", "chk-n", "chk-X", "chk-x", "chk-*", "chk-"}, name):
		problem = "only stands for a path"
	case s.Resource.Unresolved(text):
		return
	case api.HasPlaceholder(text): // an image's entrypoint may fill in a variable
		problem, certain = "holds a placeholder that nothing has filled in", strings.ContainsAny(text, "<{") && !strings.Contains(text, "$")
	case upgrade.IsJobID(name) && is(config.CheckpointDir, strings.TrimSuffix(dir, name)):
		problem = "is the folder of a job's checkpoints, and Flink does not choose among them"
	case is(config.CheckpointDir, dir) || is(config.SavepointDir, dir): // somebody may have copied a snapshot there
		problem, certain = "is the directory of the job's snapshots, and Flink does not choose among them", false
	default:
		return
	}
	r.At("job.initialSavepointPath").OfValue(text).UnsureUnless(certain).If(state.Restores()).Problem("%s %s", redact.Quote(text), problem).
		Fix("name one snapshot, such as a folder chk-42; flink-guard fix --restore finds the job's latest")
}
