package rehearser

import (
	"context"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
)

// appearing is how long an onlooker waits for the pod that the call beside it starts.
const appearing = 3 * time.Second

// Onlooker is a Stage for callers that are not known to be the API server. It waits for results, and writes nothing.
//
// The API server calls both side by side. It shows a user the URL of a call that fails closed, so the call to the
// secret path must fail open. This one fails closed, and so keeps a lost call from admitting a change unseen.
type Onlooker struct{ *Stage }

// Outcome finds the pod for a change.
func (l Onlooker) Outcome(ctx context.Context, plan rehearsal.Plan) rehearsal.Outcome {
	ctx, cancel := context.WithTimeout(ctx, appearing)
	defer cancel()
	namespace, name := plan.Change.New.Resource.Metadata.Namespace, plan.Name(l.options.Image)
	for {
		found, changed := l.find(namespace, name)
		if found != nil {
			if outcome, counts := found.outcomeAt(time.Now(), l.options.Deadline); counts {
				return outcome
			}
		}
		if here, _ := l.running(namespace); here >= l.options.InANamespace && found == nil {
			return rehearsal.Outcome{Running: true, Queued: true}
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return rehearsal.Outcome{Unchecked: "no pod was started for it"}
		}
	}
}

// Answered records nothing.
func (Onlooker) Answered(context.Context, string, *rehearsal.Outcome, bool, bool) {}

// Probe leaves the answer to the call that could start a pod.
func (Onlooker) Probe(context.Context, rehearsal.Plan) (answers []string) { return nil }
