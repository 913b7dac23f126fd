package upgrade

import (
	"context"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Predecessors knows which job a new one takes the place of. Only a front end that sees a whole commit can.
type Predecessors interface {
	Predecessor(ctx context.Context, successor api.Ref) (Predecessor, error)
}

// PredecessorSource is where a request has its Predecessors.
const PredecessorSource = lookup.Source[Predecessors](lookup.Predecessors)

// Predecessor is a stateful job that the same commit removes.
type Predecessor struct {
	Job *workload.Workload
	// Certain is false if the two jobs only look somewhat alike.
	Certain bool
}

var askPredecessor = lookup.Define(PredecessorSource, Predecessors.Predecessor, func(ref api.Ref) string { return "what " + ref.String() + " replaces" })

// PredecessorOf finds the job that a new one takes the place of.
func PredecessorOf(w *workload.Workload) (Predecessor, lookup.Outcome) {
	return askPredecessor.Ask(w.Evidence, w.Resource.Ref())
}
