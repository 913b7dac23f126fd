package lookup_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
)

type sizes interface {
	Size(ctx context.Context, name string) (int, error)
}

const sizeSource = lookup.Source[sizes](lookup.Stores)

func evidenceOf(t *testing.T, adapter sizes) *lookup.Evidence {
	evidence := lookup.New(t.Context())
	sizeSource.Provide(evidence, adapter)
	return evidence
}

var size = lookup.Define(sizeSource, sizes.Size, func(name string) string { return "the size of " + name })

type source struct {
	size, calls int
	err         error
}

func (s *source) Size(context.Context, string) (int, error) {
	s.calls++
	return s.size, s.err
}

func TestAnAdaptersErrorDecidesTheOutcome(t *testing.T) {
	broken := errors.New("broken")
	for name, c := range map[string]struct {
		source   sizes
		size     int
		outcome  lookup.Outcome
		failures []lookup.Failure
	}{
		"no source":      {},
		"found":          {source: &source{size: 1}, size: 1, outcome: lookup.Found},
		"cannot tell":    {source: &source{size: 1, err: lookup.ErrUnknown}},
		"wrapped absent": {source: &source{err: fmt.Errorf("x: %w", lookup.ErrAbsent)}, outcome: lookup.Absent},
		"failed":         {source: &source{size: 1, err: broken}, outcome: lookup.Failed, failures: []lookup.Failure{{What: "the size of a", Err: broken}}},
		"partial": {
			source: &source{size: 1, err: lookup.Partial(broken)}, size: 1, outcome: lookup.Found,
			failures: []lookup.Failure{{What: "the size of a", Err: lookup.Partial(broken)}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			evidence := evidenceOf(t, c.source)
			for range 2 {
				got, outcome := size.Ask(evidence, "a")
				assert.Equal(t, c.size, got)
				assert.Equal(t, c.outcome, outcome)
				assert.Equal(t, c.failures, evidence.Failures())
			}
		})
	}
}

func TestARequestAsksEachThingOnce(t *testing.T) {
	s := &source{}
	evidence := evidenceOf(t, s)
	for _, name := range []string{"a", "b", "a"} {
		size.Ask(evidence, name)
	}
	assert.Equal(t, 2, s.calls)
}
