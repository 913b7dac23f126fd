package rules

import (
	"context"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// JobRun is one run of a job's main method.
type JobRun struct {
	Job *workload.Workload
	// Attempt tells runs of the same job apart. Each must really run.
	Attempt int
	// NoMaxParallelism leaves pipeline.max-parallelism out of the job's configuration.
	NoMaxParallelism bool
}

// Graphs finds a job's graph by running its main method.
type Graphs interface {
	JobGraph(ctx context.Context, run JobRun) (*snapshot.Graph, error)
}

var askGraph = lookup.Define(Graphs.JobGraph, func(run JobRun) string {
	if run.Attempt > 1 {
		return "whether a second run of the job gives the same UIDs"
	}
	return "the job graph"
})

const (
	needsGraph         = "the job graph (`preflight --run-job`)"
	needsGraphAndState = "the job graph and the state (`preflight --run-job`)"
	// jobCode is where a finding about the job's code is reported.
	jobCode = "job.jarURI"
)

// jobGraph is nil unless the job has been run, and is a streaming job.
func jobGraph(s *rule.Subject, attempt int) *snapshot.Graph {
	if s.Inherited || !askGraph.InUse(s.Evidence) || !wouldStart(s) {
		return nil
	}
	if graph, _ := askGraph.Ask(s.Evidence, JobRun{Job: s.Workload, Attempt: attempt, NoMaxParallelism: ignoresFilledKey(s)}); graph != nil && !graph.Batch {
		return graph
	}
	return nil
}

// isOldSpec is true while a denial is being looked for in the old spec too. The old job
// has started from its state, so running its code as well would show nothing.
func isOldSpec(s *rule.Subject) bool { return s.Change.Old == s.Workload }

// isGiven is true if a snapshot stands for the state of a job that is judged without its old version.
func isGiven(state upgrade.State) bool { return state.Where == upgrade.Path && state.Path == "" }

// ignoresFilledKey is true if such a job has had the max parallelism of a new job filled in, which the real job never got.
func ignoresFilledKey(s *rule.Subject) bool {
	return isGiven(s.Change.State()) && s.Resource.Filled(string(config.MaxParallelism))
}
