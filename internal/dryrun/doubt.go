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
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// history is something that may have happened to a live job without leaving a trace in its old file.
type history struct {
	// old is what the live object would then be.
	old *api.Resource
	// only limits the history to some rules, if it is not nil.
	only []string
	// unless completes "this is denied unless ...".
	unless string
}

const askTheCluster = "Check with --cluster, which can tell"

// doubt makes a warning of whatever the old files leave open.
func (r *Run) doubt(s *Step, sources []any, verdict *guard.Verdict) {
	if slices.ContainsFunc(verdict.Findings, rule.Finding.Blocks) {
		r.doubtDenials(s, sources, verdict)
	} else {
		r.doubtAdmission(s, sources, verdict)
	}
	verdict.Sort()
}

// doubtAdmission warns of what would be denied had the job been created small, and scaled up since.
func (r *Run) doubtAdmission(s *Step, sources []any, verdict *guard.Verdict) {
	assumed, isAssumed := s.AssumedPin()
	if !isAssumed {
		return
	}
	floor := r.options.Guard.Policy().For(s.Resource.Metadata.Namespace, r.evidence()).Defaults.MinMaxParallelism
	lowest := max(workload.DefaultMaxParallelism(1), floor)
	// The parallelism that the old file runs at rules out anything below it.
	for lowest < r.before.Resolve(s.Old).WidestParallelism().N && lowest < workload.DefaultMaxParallelism(math.MaxInt32) {
		lowest = 1 << bits.Len64(uint64(lowest))
	}
	if n, _ := strconv.ParseInt(assumed, 10, 64); lowest >= n {
		return
	}
	for _, f := range r.validate(r.after(s, pinned(s.Old, lowest)), sources).Findings {
		if f.Blocks() {
			f.Action, f.WouldDeny, f.Edits, f.Fix = rule.Warn, false, nil, askTheCluster
			f.Message += " (a guess: this is denied if the job was created at a lower parallelism than its old file has)"
			verdict.Findings = append(verdict.Findings, f)
		}
	}
}

// doubtDenials turns a denial into a warning if the old files also fit a history in which the webhook would admit it.
func (r *Run) doubtDenials(s *Step, sources []any, verdict *guard.Verdict) {
	for _, h := range r.histories(s) {
		type problem struct{ rule, identity string }
		stands := map[problem]bool{}
		for _, f := range r.validate(r.after(s, h.old), sources).Findings {
			if f.Blocks() {
				stands[problem{f.Rule, f.Identity}] = true
			}
		}
		for i, f := range verdict.Findings {
			if f.Blocks() && !stands[problem{f.Rule, f.Identity}] && (h.only == nil || slices.Contains(h.only, f.Rule)) {
				// The finding's own fix rests on the same guess, so following it could do harm.
				f.Action, f.WouldDeny, f.Edits, f.Fix = rule.Warn, false, nil, askTheCluster
				f.Message += " (a guess: this is denied unless " + h.unless + ")"
				verdict.Findings[i] = f
			}
		}
	}
}

// measured is s without the guess at the old job's max parallelism, if a snapshot of its state shows the figure.
func (r *Run) measured(s *Step, sources []any) *Step {
	if !r.guessesPin(s) {
		return s
	}
	unpinned := annotated(withoutPin(s.Old), func(a *api.Annotations) {
		a.Defaulted = strings.Join(slices.DeleteFunc(api.SplitList(a.Defaulted), func(key string) bool { return key == defaults.MaxParallelism }), ",")
	})
	next := workload.Resolve(s.Object, lookup.New(r.ctx, sources...))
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
func (r *Run) histories(s *Step) []history {
	if r.options.Fleet != nil || r.options.Old == nil || (s.former != nil && s.former.fromCluster()) {
		return nil
	}
	var histories []history
	var was api.Annotations
	if s.Old != nil {
		was = s.Old.Annotations()
	}
	is := s.Resource.Annotations()
	if is.BreakGlass != "" && is.BreakGlass != was.BreakGlass {
		histories = append(histories, history{old: s.Object, unless: "it was already applied with break-glass"})
	}
	if s.Old == nil {
		return histories
	}

	if old, possible := r.createdToFit(s); old != nil {
		h := history{old: old, unless: "the job was created with another max parallelism than its old file suggests"}
		if !possible {
			h.only = []string{"max-parallelism-change"} // the figure that its fix names is still a guess
		}
		histories = append(histories, h)
	}
	const failed = "it reverts a change that never became stable"
	if change := r.Change(s); change.New.Version.Known() && change.New.Version.Compare(change.Old.Version) < 0 {
		histories = append(histories, history{old: withFlinkVersion(s.Old, change.New.Version), unless: failed})
	}
	if forced, _, _ := strings.Cut(was.Acknowledge, ":"); forced != "" && is.Acknowledge == "" {
		histories = append(histories, history{old: s.Object, only: append([]string{}, api.SplitList(forced)...), unless: failed})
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
