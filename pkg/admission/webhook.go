// Package admission turns an AdmissionReview into an AdmissionResponse. It reads the request within
// fixed limits, asks pkg/guard, writes the answer, and counts and logs it. It has no Flink rule of its own.
// It may import pkg/guard and the packages below them.
package admission

import (
	"context"
	"fmt"
	"net/http"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
	"golang.org/x/sync/semaphore"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/flink-guard/flink-guard/pkg/guard"
)

// Options are what a Webhook keeps across changes of policy.
type Options struct {
	// Sources gives the sources of evidence for one review. It must be safe for concurrent use.
	Sources func() guard.Sources
	// OperatorUsers are the exact names under which the Flink operator writes. Its writes pass as they are.
	OperatorUsers []string
	Metrics       prometheus.Registerer
	Log           *zap.Logger
}

// Webhook answers admission reviews. It is safe for concurrent use.
type Webhook struct {
	judge   atomic.Pointer[judge]
	options Options
	intake  *intake
	// waiting has room for the bodies of the reviews that wait for a rehearsal.
	waiting *semaphore.Weighted
	metrics *metrics
	log     *zap.Logger
}

// New returns a webhook that judges with engine.
func New(engine *guard.Guard, o Options) *Webhook {
	h := &Webhook{options: o, intake: newIntake(), waiting: semaphore.NewWeighted(waitingBudget), metrics: newMetrics(o.Metrics), log: o.Log}
	h.Use(engine)
	return h
}

// Use puts another policy in force. Reviews in flight finish under the old one.
func (h *Webhook) Use(engine *guard.Guard) {
	h.metrics.expect(engine.Rules())
	h.judge.Store(&judge{engine: engine, sources: h.options.Sources})
}

// A phase is one of the calls that the API server makes.
type phase struct {
	name   string
	decide func(*judge, context.Context, *request) outcome
	// warningsSize is the call's share of 4096 bytes. Once a request's warnings
	// pass that, the API server cuts each to 256 bytes, which would lose the fix.
	warningsSize int
	breaksGlass  bool
	// stage is nil unless the call is for a rehearsal.
	stage Stage
}

var (
	mutating   = phase{name: "mutate", decide: (*judge).mutate, warningsSize: 800}
	validating = phase{name: "validate", decide: (*judge).validate, warningsSize: 3200}
)

func (p phase) withBreakGlass() phase {
	p.breaksGlass = true
	return p
}

// Mutate fills in defaults. It never denies.
func (h *Webhook) Mutate(w http.ResponseWriter, r *http.Request) { h.serve(w, r, mutating) }

// Validate admits or denies.
func (h *Webhook) Validate(w http.ResponseWriter, r *http.Request) { h.serve(w, r, validating) }

// MutateBreakGlass is Mutate for a request that breaks glass. It also records that on the object.
func (h *Webhook) MutateBreakGlass(w http.ResponseWriter, r *http.Request) {
	h.serve(w, r, mutating.withBreakGlass())
}

// ValidateBreakGlass logs and counts a request that breaks glass, and warns where Validate would deny.
func (h *Webhook) ValidateBreakGlass(w http.ResponseWriter, r *http.Request) {
	h.serve(w, r, validating.withBreakGlass())
}

func (h *Webhook) serve(w http.ResponseWriter, r *http.Request, p phase) {
	start, patience := time.Now(), timeout(r)
	deadline := start.Add(patience)
	// Only a writer without a connection, such as a test's, refuses deadlines.
	conn := http.NewResponseController(w)
	_ = conn.SetReadDeadline(deadline)
	_ = conn.SetWriteDeadline(deadline.Add(time.Second)) // time to say that it was too slow

	var response *admissionv1.AdmissionResponse
	wait := waiter{stage: p.stage, room: h.waiting, until: deadline.Add(-lastCall)}
	defer wait.end()
	answer := func(body []byte) *badRequest {
		req, err := decodeRequest(body)
		if err != nil {
			return &badRequest{http.StatusBadRequest, malformed, err}
		}
		req.breaksGlass = p.breaksGlass
		// Look-ups end early enough to leave time for an answer without them.
		ctx, cancel := context.WithDeadline(r.Context(), deadline.Add(-patience/4))
		defer cancel()
		o := h.decide(ctx, p, req)
		if o.Rehearsal != nil && wait.begin(ctx, req, &o, body) {
			return nil
		}
		response = o.response(req, p.warningsSize)
		if !o.repeats {
			h.metrics.count(p, req, &o)
			h.logOutcome(req, &o, response.AuditAnnotations)
		}
		return nil
	}
	bad := h.intake.with(w, r, deadline, answer)
	for bad == nil && response == nil {
		bad = h.intake.weighed(wait.forNews(r.Context()), deadline, answer)
	}
	// The answer is written after the budgets are released, because a client can be slow to read it.
	if bad != nil {
		h.metrics.badRequests.WithLabelValues(bad.reason).Inc()
		h.log.Warn("bad request", zap.String("webhook", p.name), zap.String("from", r.RemoteAddr), zap.Error(bad.err))
		w.Header().Set("Connection", "close") // or the server would wait for the rest of the body
		http.Error(w, bad.err.Error(), bad.status)
	} else if err := respond(w, response); err != nil {
		h.log.Warn("the answer was not delivered", zap.String("uid", string(response.UID)), zap.Error(err))
	}
	h.metrics.durations[p.name].Observe(time.Since(start).Seconds())
}

// decide admits with a warning after a panic, so that a bug of ours blocks no one.
func (h *Webhook) decide(ctx context.Context, p phase, req *request) (o outcome) {
	if !req.isFlink() || slices.Contains(h.options.OperatorUsers, req.UserInfo.Username) {
		return outcome{}
	}
	defer func() {
		if cause := recover(); cause != nil {
			o = unjudged("an internal error occurred; report it to flink-guard's maintainers")
			o.Failures = []guard.Failure{{Err: fmt.Errorf("panic: %v", cause), Stack: string(debug.Stack())}}
		}
	}()
	return p.decide(h.judge.Load(), ctx, req)
}
