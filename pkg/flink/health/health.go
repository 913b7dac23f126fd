// Package health tells whether a deploy has worked, from what the operator and the job say of it.
// It does no I/O, and may import upgrade and the packages below it.
//
// The checks for Argo CD and Flux in deploy/health read the status in the same way, and one set of cases tests all three.
package health

import (
	"context"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Phase is how far a deploy has come.
type Phase int

// The phases.
const (
	Progressing Phase = iota
	Healthy
	Suspended
	Failed
)

func (p Phase) String() string {
	return [...]string{"progressing", "healthy", "suspended", "failed"}[p]
}

// How long something must last before it is believed.
const (
	// settling is how long a job must run without a restart.
	settling = 30 * time.Second
	// retrying is for a fault that is tried again, and may pass. By default, a status can be a minute old.
	retrying = 90 * time.Second
	// submitting is how long a job's main may take. It is the operator's default readiness timeout.
	submitting = 5 * time.Minute
	// unasked is how long the status must say RUNNING for a job that cannot be asked: two passes of the operator.
	unasked = 2 * time.Minute
)

// Verdict is what one look at a resource shows. Its texts are safe to print.
type Verdict struct {
	Phase Phase
	// Reason is in our words, and stays the same for as long as the situation does.
	Reason string
	// Cause is the error that the operator or the job gives, if any.
	Cause string
	// Caveat is what a Healthy verdict does not prove.
	Caveat string
	// Hold is how long the situation must last before the Phase is believed.
	Hold time.Duration

	// since is when a spec that has never run well was deployed.
	since time.Time
	// steady says that all tasks have run for a while, and empty that a stateful upgrade restored nothing.
	steady, empty bool
}

func progressing(reason string) Verdict { return Verdict{Phase: Progressing, Reason: reason} }

func failed(reason string, hold time.Duration) Verdict {
	return Verdict{Phase: Failed, Reason: reason, Hold: hold}
}

// Jobs asks running jobs.
type Jobs interface {
	running.Jobs
	// LastException returns lookup.ErrAbsent for a job that has not failed. Its text is not safe to print.
	LastException(ctx context.Context, key running.Key) (string, error)
}

// look is one look at a resource and those that it depends on.
type look struct {
	ctx  context.Context
	jobs Jobs
	now  time.Time
}

func (l look) at(w *workload.Workload) Verdict {
	switch {
	case w.Resource.Terminating():
		return failed("it is being deleted", 0)
	case w.Resource.Kind == api.KindBlueGreen:
		return l.blueGreen(w)
	case w.Is(workload.SessionJob):
		return l.sessionJob(w)
	}
	return l.deployment(w)
}
