// Package wait follows deploys in a cluster until they have worked or failed. It only reads.
// It may import the sources of evidence and pkg/flink.
package wait

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/health"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// interval is longer than the time for which a job's answer is reused.
const interval = 2 * time.Second

// Waiter follows deploys. It is safe for concurrent use.
type Waiter struct {
	// Fleet must read afresh each time.
	Fleet workload.Fleet
	Jobs  health.Jobs
	// Progress is told each verdict that differs from the one before, but for the last.
	Progress func(api.Ref, health.Verdict)
}

// Result is how a wait ended.
type Result struct {
	health.Verdict
	// TimeUp says that the Verdict is only the last one seen.
	TimeUp  bool
	WayBack string
}

// Find gives the resources that a name stands for. A name without a kind may be that of several.
func (w *Waiter) Find(ctx context.Context, name api.Ref) ([]api.Ref, error) {
	kinds, what := api.RunningKinds, "Flink deployment or session job"
	if name.Kind != "" {
		kinds, what = []api.Kind{name.Kind}, string(name.Kind)
	}
	var (
		found   []api.Ref
		failure error
	)
	for _, name.Kind = range kinds {
		if _, err := w.Fleet.Resource(ctx, name); err == nil {
			found = append(found, name)
		} else if !errors.Is(err, lookup.ErrAbsent) {
			failure = fmt.Errorf("reading %s: %w", name, err)
		}
	}
	switch {
	case len(found) > 0: // A user may have rights to only the kinds that they deploy.
		return found, nil
	case failure != nil:
		return nil, failure
	}
	return nil, fmt.Errorf("found no %s named %s in namespace %s", what, redact.Quote(name.Name), redact.Quote(name.Namespace))
}

// For follows one resource until its verdict is final or the deadline has passed.
func (w *Waiter) For(ctx context.Context, ref api.Ref, deadline time.Time) Result {
	deploy := health.Deploy{Jobs: w.Jobs}
	var told health.Verdict
	for extended := false; ; {
		result := w.look(ctx, &deploy, ref)
		if !result.TimeUp {
			return result
		}
		if !time.Now().Before(deadline) || ctx.Err() != nil {
			// A verdict that may lack only its second look gets that, so that a timeout of 0 is of use.
			if extended || result.Phase == health.Progressing || ctx.Err() != nil {
				return result
			}
			extended = true
		}
		if result.Reason != told.Reason || result.Cause != told.Cause {
			told = result.Verdict
			w.Progress(ref, told)
		}
		select {
		case <-ctx.Done():
		case <-time.After(interval):
		}
	}
}

// look gives the result as it would be if the wait ended now.
func (w *Waiter) look(ctx context.Context, deploy *health.Deploy, ref api.Ref) Result {
	resource, err := w.Fleet.Resource(ctx, ref)
	if errors.Is(err, lookup.ErrAbsent) {
		return Result{Verdict: health.Verdict{Phase: health.Failed, Reason: "it has been deleted"}}
	} else if err != nil {
		return unread(err)
	}
	stored := workload.Resolve(resource, workload.Among(ctx, w.Fleet))
	verdict, final := deploy.Look(ctx, stored, time.Now())
	result := Result{Verdict: verdict, TimeUp: !final}
	if verdict.Phase == health.Failed {
		result.WayBack = health.WayBack(stored, verdict)
	}
	for _, failure := range stored.Evidence.Failures() {
		if !apierrors.IsForbidden(failure.Err) {
			return unread(failure.Err)
		}
	}
	return result
}

func unread(err error) Result {
	return Result{Verdict: health.Verdict{Reason: "the cluster cannot be read", Cause: redact.Message(err.Error())}, TimeUp: true}
}
