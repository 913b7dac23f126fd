package guard

import (
	"context"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
)

// Cache is a source whose answers may be out of date.
type Cache interface {
	// Reread reads again the single objects that it has given out, and these members of its Fleet.
	// It reports whether any has changed. One that cannot be read stays as it was cached.
	Reread(ctx context.Context, members []api.Ref) (changed bool, failures []lookup.Failure)
}

// One confirmed denial is enough to refuse, so a few resources are read at a time, however many are at fault.
const (
	rereadAtOnce = 8
	rereadRounds = 4
)

// confirm applies the rules, and lets no denial stand on a cached object that has since changed.
// A read that fails lifts no denial, and is reported.
func (g *Guard) confirm(ctx context.Context, req Request) *evaluation {
	cache := req.Sources.Cache
	var read []api.Ref
	var failures []lookup.Failure
	for round := 0; ; round++ {
		e := g.begin(ctx, req)
		e.applyRules()
		changed := false
		if cache != nil && round < rereadRounds && !e.verdict.Allowed() {
			members := e.unconfirmed(read)
			var failed []lookup.Failure
			changed, failed = cache.Reread(ctx, members)
			read, failures = append(read, members...), append(failures, failed...)
		}
		if !changed {
			e.subject.Evidence.Note(failures...)
			return e
		}
	}
}

// unconfirmed gives a few resources that denials rest on, and that have not been read again yet.
func (e *evaluation) unconfirmed(read []api.Ref) (members []api.Ref) {
	for _, f := range e.verdict.Findings {
		for _, ref := range f.RestsOn {
			if f.Denies() && len(members) < rereadAtOnce && !slices.Contains(read, ref) && !slices.Contains(members, ref) {
				members = append(members, ref)
			}
		}
	}
	return members
}
