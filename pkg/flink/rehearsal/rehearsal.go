// Package rehearsal is a trial of a change in a pod made from the job's own new JobManager pod: which changes get
// one, the pod, what it is told, and what its status means. It does no I/O.
// Of the project it imports pkg/flink/upgrade and what lies below that.
package rehearsal

import (
	"cmp"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Wanted reports whether a change starts something that has not run yet.
// A suspend, a scale and a revert to the stable spec may each be a repair, and must not wait.
func Wanted(c upgrade.Change) bool {
	switch {
	// Where no operator would make a pod of the spec, a rehearsal would lend its author the right to.
	case !c.New.Is(workload.Runnable) || c.New.Operator.Watches() == truth.No || !c.Starts():
		return false
	case c.Old == nil:
		return true
	case c.OnlyScales():
		return c.Old.History().EverStable == truth.No && c.Old.RestorePath(true) != c.New.RestorePath(true)
	}
	stable := c.Old.LastStable()
	return stable == nil || c.Resumes() || !upgrade.Plan(stable, c.New).OnlyScales()
}

// Urgent reports whether the change is to a job that is down, and so has nothing to lose and no time to spare.
func Urgent(c upgrade.Change) bool {
	if c.Old == nil {
		return false
	}
	h := c.Old.History()
	if c.Old.Spec.Job.Suspended() || h.Failure != api.OtherOrNoFailure || !h.Job.Running() || cmp.Or(h.JobManager, "READY") != "READY" {
		return true
	}
	job, _ := upgrade.Running(c.Old)
	return job != nil && !job.Healthy()
}
