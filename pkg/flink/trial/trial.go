// Package trial is what became of trying a job: running its main method, and letting Flink start
// each operator on a sample of its state. Of the project it imports only pkg/flink/snapshot.
//
// No text in it holds a secret or a value from the state. Names are as the job gave them, and need quoting.
package trial

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
)

// Result is that of one trial.
type Result struct {
	// Graph is nil if main failed. Failures then has just that.
	Graph     *snapshot.Graph
	Failures  []Failure
	Misfits   []Misfit
	Unclaimed []Unclaimed
	// Kryo lists the states that Kryo wrote, wholly or in part.
	Kryo []States
	Gaps []Gap
	// Sampled is whether there was state to try.
	Sampled bool
}

// Stage is when a job fails.
type Stage int

// The stages.
const (
	// Fetching is before there is a jar.
	Fetching Stage = iota
	// InMain is before there is a job.
	InMain
	// AtStart is as an operator is loaded or opened. This was seen to happen.
	AtStart
	// Later is when code runs that was only read, or a class is loaded that an option names.
	Later
)

// Failure is a fault in the job's code, or in what is packaged with it.
type Failure struct {
	Stage Stage
	// Operator is nil for main, and for a setting of the whole job.
	Operator *snapshot.Node
	// Cause is a clause such as "the class com.shop.Order is missing".
	Cause string
	// At is the place in the job's code or script, if that is known.
	At  string
	Fix string
	// Certain is whether the pod would fail too. If not, Doubt says why it may not. With neither,
	// nothing is known that explains the failure, and nothing that rules an explanation out.
	Certain bool
	Doubt   string
	// OldRuns says that it is certain because the old version's main method does not fail.
	OldRuns bool
}

// String is the cause with its place.
func (f Failure) String() string {
	if f.At == "" {
		return f.Cause
	}
	return f.Cause + ", at " + f.At
}

// Has reports whether the trial met the same failure, wherever in the code.
func (r *Result) Has(f Failure) bool {
	return slices.ContainsFunc(r.Failures, func(own Failure) bool { return own.Stage == f.Stage && own.Cause == f.Cause })
}

// States are some of an operator's states.
type States struct {
	Operator *snapshot.Node
	Names    []string
}

// Misfit is saved state that Flink, or a connector, refused to read.
type Misfit struct {
	// States has one name, or none if it cannot be told or the key is at fault.
	States
	// Cause is a clause such as "its type was Long, and is now String".
	Cause string
	Fix   string
	// AtFirstUse is whether the restore works, and the job fails once it reads the state.
	AtFirstUse bool
	// Doubt, if there is any, says why the pod may be able to read it.
	Doubt string
}

// Unclaimed is saved state that its operator no longer declares.
type Unclaimed struct {
	States
	// Fresh are the states that it declares and that were not saved.
	Fresh []string
}

// Gap is something that the trial did not look at.
type Gap struct {
	// States has no Names if the gap is not in certain states. If it has no Operator either, What says where it is.
	States
	What, Why, Fix string
	// Minor is whether no state is concerned.
	Minor bool
}
