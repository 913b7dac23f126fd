package upgrade

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Purpose is why a job is run. Runs for different purposes must each really run.
type Purpose int

// The purposes.
const (
	// ToJudge tries the operators too.
	ToJudge Purpose = iota
	// ToCompareIDs and ToCompareMain need only main. The second is for the old version.
	ToCompareIDs
	ToCompareMain
	// ToCompareOperators tries the old version's operators.
	ToCompareOperators
)

// MainOnly reports whether the run may stop once there is a graph.
func (p Purpose) MainOnly() bool { return p == ToCompareIDs || p == ToCompareMain }

var runNames = [...]string{
	ToJudge: "the job graph", ToCompareIDs: "whether a second run of the job gives the same UIDs",
	ToCompareMain: "whether the old version runs here", ToCompareOperators: "whether the old version has the same fault",
}

// JobRun is one trial of a job.
type JobRun struct {
	Job     *workload.Workload
	Purpose Purpose
	// NoMaxParallelism leaves pipeline.max-parallelism out of the job's configuration.
	NoMaxParallelism bool
	// State is a snapshot that has been found, to try the operators on. It is zero if there is none.
	State SnapshotKey
}

// Graphs tries jobs. The result may be shared, and must not be changed.
type Graphs interface {
	Try(ctx context.Context, run JobRun) (*trial.Result, error)
}

// GraphSource is where a request has its Graphs.
const GraphSource = lookup.Source[Graphs](lookup.Graphs)

var askTrial = lookup.Define(GraphSource, Graphs.Try, func(run JobRun) string { return runNames[run.Purpose] })

func (c Change) isTried() bool {
	// A job that is compared with itself has started from its state, so running its code would show nothing.
	return c.New.Evidence.Has(lookup.Graphs) && c.Old != c.New && !c.OfCluster() && !c.New.Spec.Job.Suspended()
}

func (c Change) try(run JobRun) *trial.Result {
	if !c.isTried() {
		return nil
	}
	result, _ := askTrial.Ask(c.New.Evidence, run)
	return result
}

// Trial is what became of trying the new job on the state that it would start from. It is nil unless that has been done.
// A failure of main that is not certain is noted as a failed look-up.
func (c Change) Trial() *trial.Result {
	if !c.isTried() {
		return nil
	}
	run := JobRun{Job: c.New, NoMaxParallelism: c.ignoresFilledKey()}
	if state := c.State(); state.Restores() != truth.No && !c.New.Batch() {
		if saved, _ := state.Snapshot(); saved != nil {
			run.State, _ = state.SnapshotKey()
		}
	}
	result := c.try(run)
	if result == nil || len(result.Failures) == 0 {
		return result
	}
	weighed := *result
	weighed.Failures = slices.Clone(result.Failures)
	for i := range weighed.Failures {
		c.weigh(&weighed.Failures[i])
	}
	if main := weighed.Failures[0]; weighed.Graph == nil && !main.Certain {
		c.noteFailure(runNames[ToJudge], main)
	}
	return &weighed
}

// weigh lets the old version decide what the new one alone cannot.
func (c Change) weigh(f *trial.Failure) {
	switch {
	case c.Old == nil || c.Old.Spec.Job == nil:
	case f.Stage == trial.InMain && !f.Certain && f.Doubt == "":
		if old := c.try(JobRun{Job: c.Old, Purpose: ToCompareMain}); old != nil && old.Graph != nil {
			f.Certain, f.OldRuns = true, true
		}
	case f.Stage == trial.Later && f.Certain:
		// The code was only read. If the job has lived with that fault, it may never run into it.
		if old := c.try(JobRun{Job: c.Old, Purpose: ToCompareOperators}); old != nil && old.Has(*f) {
			f.Certain, f.Doubt = false, "the old version has the same fault"
		}
	}
}

func (c Change) noteFailure(what string, f trial.Failure) {
	why := "the job's main method fails here: " + f.String() + ". "
	why += "The pod may fare better, as " + cmp.Or(f.Doubt, "no old version runs here to compare with")
	c.New.Evidence.Note(lookup.Failure{
		What: what, Err: errors.New(why), Fix: "see what the job prints with --run-job-log FILE, and pass it variables with --run-job-env NAME",
	})
}
