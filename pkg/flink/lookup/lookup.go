// Package lookup is how the model and the rules ask about anything beyond the
// resource in hand, without doing any I/O themselves.
//
// A Source of evidence is a Go interface, and a Question is one of its methods. A front
// end provides the adapters that it can afford. Every answer is remembered for the
// rest of the request, and so is every failure, which the engine then reports.
// The package imports nothing of the project.
package lookup

import (
	"context"
	"errors"
	"slices"
)

// Outcome is how a look-up ended.
type Outcome uint8

// The outcomes. Only Found and Absent are facts.
const (
	// Unknown means that the source is not in use, or cannot tell.
	Unknown Outcome = iota
	// Failed means that a source should have been able to tell, and could not.
	Failed
	Absent
	Found
)

// An adapter returns these errors, perhaps wrapped. Any other error is a failure.
var (
	// ErrAbsent says that the thing certainly does not exist.
	ErrAbsent = errors.New("it does not exist")
	// ErrUnknown says that the source cannot tell and nothing is wrong.
	ErrUnknown = errors.New("this source cannot tell")
)

// Failure is a look-up that failed. Users read all of it, so it must not hold a secret.
type Failure struct {
	// What was looked up, as in `ServiceAccount "shop/flink"`.
	What string
	Err  error
	// Fix says what to do, if that is not to try again. An adapter gives it through an error with a method Fix() string.
	Fix string
}

type fixableError interface {
	error
	Fix() string
}

// Partial marks the error of an adapter that also gives an answer, which may be incomplete or out of date.
// The answer is used, so that it lifts no denial, and the error is reported as a failure. Nil stays nil.
func Partial(err error) error {
	if err == nil {
		return nil
	}
	return partialError{err}
}

type partialError struct{ error }

// Evidence is the sources of one request, and what they have answered so far.
// It is for one goroutine. A nil Evidence has no sources.
type Evidence struct {
	ctx      context.Context // the request's; Evidence lives no longer than that
	inUse    Kind
	adapters [kinds]any
	answers  map[asked]any
	failures []Failure
}

type asked struct{ question, key any }

type answer[V any] struct {
	value   V
	outcome Outcome
}

// New starts a request, with no source in use.
func New(ctx context.Context) *Evidence { return &Evidence{ctx: ctx} }

// Has reports whether a source of any of these kinds is in use.
func (e *Evidence) Has(kinds Kind) bool { return e != nil && e.inUse&kinds != 0 }

// Failures lists the look-ups that failed, each once, in the order in which they were made.
func (e *Evidence) Failures() []Failure {
	if e == nil {
		return nil
	}
	return e.failures
}

// Note adds what could not be checked for another reason than a Question that failed. It keeps one failure for each thing.
func (e *Evidence) Note(failures ...Failure) {
	for _, failure := range failures {
		if !slices.ContainsFunc(e.failures, func(known Failure) bool { return known.What == failure.What }) {
			e.failures = append(e.failures, failure)
		}
	}
}

// Question is one method of the source S. K says what is asked for, and V is the answer.
type Question[S any, K comparable, V any] struct {
	source   Source[S]
	method   func(S, context.Context, K) (V, error)
	describe func(K) string
}

// Define makes a question of a method, as in Define(ImageSource, Images.Image, describeImage).
// describe names what is asked for, for when the look-up fails.
func Define[S any, K comparable, V any](source Source[S], method func(S, context.Context, K) (V, error), describe func(K) string) *Question[S, K, V] {
	return &Question[S, K, V]{source: source, method: method, describe: describe}
}

// Ask looks something up, once for each request. The value is zero unless it was Found.
// Ask only when the verdict hangs on the answer, because a failure is reported to the user.
func (q *Question[S, K, V]) Ask(e *Evidence, key K) (V, Outcome) {
	if !e.Has(Kind(q.source)) {
		var none V
		return none, Unknown
	}
	id := asked{q, key}
	a, repeated := e.answers[id].(answer[V])
	if !repeated {
		if a = q.askSource(e, key); e.answers == nil {
			e.answers = map[asked]any{}
		}
		e.answers[id] = a
	}
	return a.value, a.outcome
}

func (q *Question[S, K, V]) askSource(e *Evidence, key K) answer[V] {
	value, err := q.method(e.adapters[q.source.slot()].(S), e.ctx, key)
	switch {
	case err == nil:
		return answer[V]{value, Found}
	case errors.Is(err, ErrAbsent):
		return answer[V]{outcome: Absent}
	case errors.Is(err, ErrUnknown):
		return answer[V]{}
	}
	failure := Failure{What: q.describe(key), Err: err}
	if fixable, ok := errors.AsType[fixableError](err); ok {
		failure.Fix = fixable.Fix()
	}
	e.Note(failure)
	if _, partial := errors.AsType[partialError](err); partial {
		return answer[V]{value, Found}
	}
	return answer[V]{outcome: Failed}
}
