package admission

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"time"

	admissionv1 "k8s.io/api/admission/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

const (
	// lastCall is the part of a review's time that is not spent waiting. If the status has changed meanwhile, the
	// API server calls again, even after a denial, and both calls must fit into its own 34 seconds.
	lastCall = 10 * time.Second
	// waitingBudget bounds the bytes of the reviews that wait.
	waitingBudget = 32 << 20
)

// Stage runs rehearsals.
type Stage interface {
	guard.Stage
	// Covers reports whether a namespace's changes are rehearsed.
	Covers(namespace string) bool
	// Await returns once a running rehearsal is worth asking about again, or ctx has ended.
	Await(ctx context.Context, namespace string, o *rehearsal.Outcome)
	// Answered says that a write has been answered on the strength of an outcome.
	Answered(ctx context.Context, namespace string, o *rehearsal.Outcome, admitted, created bool)
	// Probe says in a line whether a pod could be started, and starts none.
	Probe(ctx context.Context, plan rehearsal.Plan) string
}

// Rehearse tries a change in a pod, and waits for the result as long as the API server does.
// Whoever can call it can have pods made, so the caller must be known to be the API server.
func (h *Webhook) Rehearse(w http.ResponseWriter, r *http.Request) { h.serve(w, r, rehearsing) }

func (j *judge) rehearse(ctx context.Context, req *request) outcome {
	// The validator speaks for an object that cannot be read.
	if req.object == nil || req.oldErr != nil || req.Operation == scaling || !j.stage.Covers(req.Namespace) {
		return outcome{}
	}
	q := j.question(req)
	if req.DryRun {
		if req.Options.FieldManager != running.ProbeManager {
			return outcome{}
		}
		return outcome{notices: []string{j.stage.Probe(ctx, rehearsal.PlanFor(q.Object, q.Sources.Evidence(ctx)))}}
	}
	traceFills(req, &q)
	verdict := j.engine.Rehearse(ctx, q, j.stage)
	return outcome{Verdict: verdict, repeats: verdict.Rehearsal == nil && !verdict.Allowed()}
}

// waiter holds a review while its rehearsal runs. It keeps only the body, which is judged anew once there is news.
type waiter struct {
	*Webhook
	until     time.Time
	body      []byte
	namespace string
	outcome   *rehearsal.Outcome
}

// begin reports whether the review is to wait. If not, the stage learns what its answer is.
func (w *waiter) begin(ctx context.Context, req *request, o *outcome, body []byte) bool {
	if o.Rehearsal.Running && time.Now().Before(w.until) && ctx.Err() == nil {
		if w.body == nil && w.waiting.TryAcquire(int64(len(body))) {
			w.body = bytes.Clone(body)
		}
		if w.namespace, w.outcome = req.Namespace, o.Rehearsal; w.body != nil {
			return true
		}
	}
	// A client that has gone has not seen the answer, and will look for the pod again.
	if !errors.Is(ctx.Err(), context.Canceled) {
		w.options.Stage.Answered(ctx, req.Namespace, o.Rehearsal, o.Allowed(), req.Operation == admissionv1.Create)
	}
	return false
}

func (w *waiter) forNews(ctx context.Context) (body []byte) {
	ctx, cancel := context.WithDeadline(ctx, w.until)
	defer cancel()
	w.options.Stage.Await(ctx, w.namespace, w.outcome)
	return w.body
}

func (w *waiter) end() {
	if w.body != nil {
		w.waiting.Release(int64(len(w.body)))
	}
}
