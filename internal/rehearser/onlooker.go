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

// Outcome finds the pod for a change. While there is none, the outcome is both running and unchecked: one may yet come.
func (l Onlooker) Outcome(_ context.Context, plan rehearsal.Plan) rehearsal.Outcome {
	namespace, name := plan.Change.New.Resource.Metadata.Namespace, plan.Name(l.options.Image)
	if err := l.blind(namespace); err != nil {
		return rehearsal.Outcome{Unchecked: err.Error()}
	}
	found, _ := l.find(namespace, name)
	if outcome, counts := found.outcomeAt(time.Now(), l.options.Deadline); counts {
		return outcome
	}
	// What the other call will say is said in the same words, which the API server shows once.
	queued := false
	_, err := l.podFor(plan, false)
	if err == nil {
		queued, err = l.room(l.running(namespace))
	}
	switch {
	case queued && found == nil:
		return rehearsal.Outcome{Pod: name, Running: true, Queued: true}
	case err != nil:
		return rehearsal.Outcome{Unchecked: err.Error()}
	}
	return rehearsal.Outcome{Pod: name, Running: true, Unchecked: "no pod was started for it"}
}

// Await also waits for a pod to appear, but not for long.
func (l Onlooker) Await(ctx context.Context, namespace string, o *rehearsal.Outcome) (news bool) {
	if o.Unchecked == "" {
		return l.Stage.Await(ctx, namespace, o)
	}
	ctx, cancel := context.WithTimeout(ctx, appearing)
	defer cancel()
	return l.until(ctx, namespace, o.Pod, func(found *record) bool {
		_, counts := found.outcomeAt(time.Now(), l.options.Deadline)
		here, _ := l.running(namespace)
		return counts || (found == nil && here >= l.options.InANamespace)
	})
}

// Answered records nothing.
func (Onlooker) Answered(context.Context, string, *rehearsal.Outcome, bool, bool) {}

// Probe leaves the answer to the call that could start a pod.
func (Onlooker) Probe(context.Context, rehearsal.Plan) (answers []string) { return nil }
