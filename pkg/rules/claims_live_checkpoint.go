package rules

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var claimsLiveCheckpoint = rule.Rule{
	ID:      "claims-live-checkpoint",
	Class:   rule.StateLoss,
	Summary: "restoring in CLAIM mode from another job's checkpoint",
	Why: "A job that claims a checkpoint deletes it when it no longer needs it, with the files that later incremental checkpoints share. " +
		"The job that wrote it then cannot recover, and in turn deletes files that the claimant needs. A suspended owner only warns.",
	Fix:  "Use the claim mode `NO_CLAIM`, or start from a savepoint.",
	On:   workload.Application, // the operator submits every session job with NO_CLAIM
	When: rule.OnChange,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		mode := s.Config.Get("execution.savepoint-restore-mode")
		if !mode.Is("CLAIM") {
			return
		}
		state := s.Change.State()
		jobDir, _, isCheckpoint := strings.Cut(state.Path, "/chk-")
		slash := strings.LastIndexByte(jobDir, '/')
		if state.Where != upgrade.Path || !isCheckpoint || slash < 0 {
			return
		}
		if owner, certain := ownerOf(s, jobDir[:slash], jobDir[slash+1:]); owner != nil {
			r.AtValue(mode).OfValue(state.Path).If(state.Restores()).UnsureUnless(certain).RestsOn(owner.Ref()).SetTo("NO_CLAIM").
				Problem("the job would take over a checkpoint of %s, and delete files that that job still needs", owner.Ref()).
				Fix("use NO_CLAIM, or start from a savepoint")
		}
	},
}

// ownerOf finds the other job that writes checkpoints to dir/jobID. One without a status is the owner if it has dir to itself.
func ownerOf(s *rule.Subject, dir, jobID string) (owner *api.Resource, certain bool) {
	location := s.CheckpointLocationOf(dir)
	var candidates []*api.Resource
	for user := range s.UsersOf(location) {
		if user.Kind == api.KindDeployment && user.Spec.Job == nil {
			candidates = append(candidates, workload.Resolve(user, s.Evidence).SessionJobs()...)
		} else if family(user) != family(s.Resource) {
			candidates = append(candidates, user)
		}
	}
	others := map[api.Ref]bool{} // a session job can be found both by itself and through its cluster
	for _, job := range candidates {
		others[job.Ref()] = true
	}
	for _, job := range candidates {
		live := isRunning(job) && !job.Status.Job.Ended()
		switch {
		case job.Status.Job.ID == jobID:
			return job, live
		case job.Status.Job.ID == "" && job.Status.BlueGreenState == "" && live:
			owner, certain = job, len(others) == 1 && location != s.CheckpointLocation()
		}
	}
	return owner, certain
}
