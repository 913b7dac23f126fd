package objects

import (
	"context"
	"time"

	"golang.org/x/sync/singleflight"
	"k8s.io/utils/lru"
)

// memo keeps answers of the API server, and asks once for all who wait for the same one.
type memo struct {
	answers *lru.Cache
	asking  singleflight.Group
	// turns bounds the calls that are under way.
	turns chan struct{}
	// keep says for how long an answer is good. Zero keeps none.
	keep func(value any, err error) time.Duration
}

type memoized struct {
	value any
	err   error
	until time.Time
}

func newMemo(size int, keep func(value any, err error) time.Duration) *memo {
	const mostAtOnce = 16
	return &memo{answers: lru.New(size), turns: make(chan struct{}, mostAtOnce), keep: keep}
}

// recall gives the answer for a key, or calls ask. A caller that gives up does not fail the others who wait with it.
func recall[T any](ctx context.Context, m *memo, key string, timeout time.Duration, ask func(context.Context) (T, error)) (none T, _ error) {
	if kept, ok := m.answers.Get(key); ok && time.Now().Before(kept.(memoized).until) {
		return kept.(memoized).value.(T), kept.(memoized).err
	}
	answered := m.asking.DoChan(key, func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
		defer cancel()
		select {
		case m.turns <- struct{}{}:
			defer func() { <-m.turns }()
		case <-ctx.Done():
			return none, ctx.Err()
		}
		value, err := ask(ctx)
		m.answers.Add(key, memoized{value, err, time.Now().Add(m.keep(value, err))})
		return value, err
	})
	select {
	case result := <-answered:
		return result.Val.(T), result.Err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
