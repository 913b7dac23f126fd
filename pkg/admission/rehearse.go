package admission

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"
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

	rehearsing = "rehearse"
)

// Stage runs rehearsals.
type Stage interface {
	guard.Stage
	// Covers reports whether a namespace's changes are rehearsed.
	Covers(namespace string) bool
	// Await is true once a running rehearsal is worth asking about again, and false if no news will come in time.
	Await(ctx context.Context, namespace string, o *rehearsal.Outcome) (news bool)
	// Answered says that a write has been answered on the strength of an outcome.
	Answered(ctx context.Context, namespace string, o *rehearsal.Outcome, admitted, created bool)
	// Probe says whether a pod could be started, and starts none.
	Probe(ctx context.Context, plan rehearsal.Plan) (answers []string)
}

// Rehearse gives a handler that tries a change on a stage, and waits for the result as long as the API server does.
// One that repeats the work of another is neither counted nor logged.
func (h *Webhook) Rehearse(stage Stage, repeats bool) http.HandlerFunc {
	// It runs beside the validator, which seldom needs its whole share of the warnings.
	p := phase{name: rehearsing, stage: stage, warningsSize: 2000, decide: func(j *judge, ctx context.Context, req *request) outcome {
		o := j.rehearse(ctx, req, stage)
		o.repeats = repeats || (o.Rehearsal == nil && !o.Allowed())
		return o
	}}
	return func(w http.ResponseWriter, r *http.Request) { h.serve(w, r, p) }
}

func (j *judge) rehearse(ctx context.Context, req *request, stage Stage) outcome {
	// The validator speaks for an object that cannot be read.
	if req.object == nil || req.oldErr != nil || req.Operation == scaling || !stage.Covers(req.Namespace) {
		return outcome{}
	}
	q := j.question(req)
	if req.DryRun {
		if req.Options.FieldManager != running.ProbeManager || req.Operation != admissionv1.Create {
			return outcome{}
		}
		return outcome{notices: stage.Probe(ctx, rehearsal.PlanFor(q.Object, q.Sources.Evidence(ctx)))}
	}
	traceFills(req, &q)
	return outcome{Verdict: j.engine.Rehearse(ctx, q, stage)}
}

// waiter holds a review while its rehearsal runs. It keeps only the body, which is judged anew once there is news.
type waiter struct {
	stage     Stage
	room      *semaphore.Weighted
	until     time.Time
	body      []byte
	namespace string
	outcome   *rehearsal.Outcome
}

// begin reports whether the review is to wait. If not, the stage learns what its answer is.
func (w *waiter) begin(ctx context.Context, req *request, o *outcome, body []byte) bool {
	if o.Rehearsal.Running && time.Now().Before(w.until) && ctx.Err() == nil {
		if w.body == nil && w.room.TryAcquire(int64(len(body))) {
			w.body = bytes.Clone(body)
		}
		if w.namespace, w.outcome = req.Namespace, o.Rehearsal; w.body != nil {
			return true
		}
	}
	// A client that has gone has not seen the answer, and will look for the pod again.
	if !errors.Is(ctx.Err(), context.Canceled) {
		w.stage.Answered(ctx, req.Namespace, o.Rehearsal, o.Allowed(), req.Operation == admissionv1.Create)
	}
	return false
}

func (w *waiter) forNews(ctx context.Context) (body []byte) {
	ctx, cancel := context.WithDeadline(ctx, w.until)
	defer cancel()
	if !w.stage.Await(ctx, w.namespace, w.outcome) {
		w.until = time.Time{}
	}
	return w.body
}

func (w *waiter) end() {
	if w.body != nil {
		w.room.Release(int64(len(w.body)))
	}
}
