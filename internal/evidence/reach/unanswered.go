package reach

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
)

type unansweredError struct{ error }

func (u unansweredError) Unwrap() error { return u.error }

// Unanswered marks the error of a server that was asked, and refused, failed or broke off. Unlike a thing
// that cannot be checked at all, it leaves open what a later run may settle. Nil stays nil.
func Unanswered(err error) error {
	if err == nil {
		return nil
	}
	return unansweredError{err}
}

// IsUnanswered reports whether err has that mark.
func IsUnanswered(err error) bool {
	_, is := errors.AsType[unansweredError](err)
	return is
}

// Retry calls try up to three times, for as long as it goes unanswered.
func Retry(ctx context.Context, try func() error) error {
	again := func(err error) bool { return IsUnanswered(err) && ctx.Err() == nil }
	return retry.OnError(wait.Backoff{Duration: 200 * time.Millisecond, Factor: 3, Steps: 3}, again, try)
}
