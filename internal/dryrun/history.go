package dryrun

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

// createdSmall is the old object if the job had been created small, and scaled up since. It is nil if that changes nothing.
func (r *Run) createdSmall(s *Step) *api.Resource {
	assumed, isAssumed := s.AssumedPin()
	if !isAssumed {
		return nil
	}
	floor := r.options.Guard.Policy().For(s.Resource.Metadata.Namespace, r.evidence()).Defaults.MinMaxParallelism
	lowest := max(workload.DefaultMaxParallelism(1), floor)
	// The parallelism that the old file runs at rules out anything below it.
	for lowest < r.before.Resolve(s.Old).WidestParallelism().N && lowest < workload.DefaultMaxParallelism(math.MaxInt32) {
		lowest = 1 << bits.Len64(uint64(lowest))
	}
	if n, _ := strconv.ParseInt(assumed, 10, 64); lowest >= n {
		return nil
	}
	return pinned(s.Old, lowest)
}

// measured is s without the guess at the old job's max parallelism, if a snapshot of its state shows the figure.
func (r *Run) measured(s *Step, sources guard.Sources) *Step {
	if !r.guessesPin(s) {
		return s
	}
	unpinned := annotated(withoutPin(s.Old), func(a *api.Annotations) {
		a.Defaulted = strings.Join(slices.DeleteFunc(api.SplitList(a.Defaulted), func(key string) bool { return key == defaults.MaxParallelism }), ",")
	})
	next := workload.Resolve(s.Object, sources.Evidence(r.ctx))
	state := upgrade.Plan(next.Edited(unpinned), next).State()
	m := state.MaxParallelism()
	if !state.Own() || m.Source != upgrade.Measured {
		return s
	}
	old := unpinned
	if _, assumed := s.AssumedPin(); assumed && m.Uniform == truth.Yes && !m.FromCode {
		if _, explicit := r.Resolve(s.Resource).ExplicitMaxParallelism(); !explicit {
			old = pinned(unpinned, m.N) // the webhook carries it forward
		}
	}
	known := r.after(s, old)
	known.former, known.pinMeasured = s.former, true
	return known
}

// guessesPin reports whether Old comes from a file that does not show its job's max parallelism.
func (r *Run) guessesPin(s *Step) bool {
	if s.former == nil || s.former.fromCluster() || s.pinMeasured {
		return false
	}
	written := r.before.Resolve(s.former.Resource)
	return written.Is(workload.Jobs) && written.Config.Get(config.MaxParallelism).IsUnset() && r.Resolve(s.Resource).Is(workload.Jobs)
}

// after is s if the live object were old.
func (r *Run) after(s *Step, old *api.Resource) *Step {
	other := &Step{Item: s.Item, Old: old, Mutation: r.mutate(s.Resource, old)}
	other.Object = other.Plan.Apply(s.Resource)
	return other
}

// histories lists what the files hint at. Any change at all could be the revert of one that failed, but
// without such a hint it is taken at face value. A cluster or an exported object leaves no doubt.
func (r *Run) histories(s *Step) []guard.History {
	if r.options.Fleet != nil || r.options.Old == nil || (s.former != nil && s.former.fromCluster()) {
		return nil
	}
	var histories []guard.History
	var was api.Annotations
	if s.Old != nil {
		was = s.Old.Annotations()
	}
	is := s.Resource.Annotations()
	if is.BreakGlass != "" && is.BreakGlass != was.BreakGlass {
		histories = append(histories, guard.History{Old: s.Object, Unless: "it was already applied with break-glass"})
	}
	if s.Old == nil {
		return histories
	}

	if old := r.createdSmall(s); old != nil {
		histories = append(histories, guard.History{Old: old, If: "the job was created at a lower parallelism than its old file has"})
	}
	if old, possible := r.createdToFit(s); old != nil {
		h := guard.History{Old: old, Unless: "the job was created with another max parallelism than its old file suggests"}
		if !possible {
			h.Only = []string{"max-parallelism-change"} // the figure that its fix names is still a guess
		}
		histories = append(histories, h)
	}
	const failed = "it reverts a change that never became stable"
	if change := r.Change(s); change.New.Version.Known() && change.New.Version.Compare(change.Old.Version) < 0 {
		histories = append(histories, guard.History{Old: withFlinkVersion(s.Old, change.New.Version), Unless: failed})
	}
	if forced, _, _ := strings.Cut(was.Acknowledge, ":"); forced != "" && is.Acknowledge == "" {
		histories = append(histories, guard.History{Old: s.Object, Only: append([]string{}, api.SplitList(forced)...), Unless: failed})
	}
	return histories
}

// createdToFit is the old object if it had been given the max parallelism that the new file needs. A job that
// was created at parallelism 200 has 512, though its file may say 10 today. It is nil if there is nothing to
// guess, and possible is false if the old file's own parallelism rules that figure out.
func (r *Run) createdToFit(s *Step) (old *api.Resource, possible bool) {
	if !r.guessesPin(s) {
		return nil, false
	}
	next := r.Resolve(s.Resource)
	needed, explicit := next.ExplicitMaxParallelism()
	if !explicit {
		needed = workload.DefaultMaxParallelism(next.WidestParallelism().N)
	}
	return pinned(s.Old, needed), !explicit || needed >= r.before.Resolve(s.Old).WidestParallelism().N
}

// pinned is old with another max parallelism filled in.
func pinned(old *api.Resource, n int64) *api.Resource {
	with := withoutPin(old).RunSpec().FlinkConfiguration.With(defaults.MaxParallelism, strconv.FormatInt(n, 10))
	return annotated(old.WithConfiguration(with), func(a *api.Annotations) { a.Defaulted += "," + defaults.MaxParallelism })
}

func withoutPin(old *api.Resource) *api.Resource {
	return old.WithConfiguration(old.RunSpec().FlinkConfiguration.Without(func(e api.Entry) bool { return e.Key == defaults.MaxParallelism }))
}

// AssumedPin is the max parallelism that Old is only thought to have. The job may have been created before
// the webhook was installed, or at another parallelism.
func (s *Step) AssumedPin() (string, bool) {
	if s.former != nil && !s.pinMeasured {
		for _, fill := range s.former.Plan.Fills {
			if fill.Key == defaults.MaxParallelism {
				return fill.Value, true
			}
		}
	}
	return "", false
}
