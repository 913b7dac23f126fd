package rules

import (
	"fmt"
	"reflect"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var parallelismRange = rule.Rule{
	ID:      "parallelism-range",
	Class:   rule.Invalid,
	Summary: "a parallelism above the max parallelism, or either one out of range",
	Why: "Flink refuses such a job when it is submitted. The parallelism comes from `job.parallelism`, from TaskManager replicas " +
		"times slots, or from vertex overrides. Reactive jobs, and batch jobs from Flink 1.17, may exceed their max parallelism. " +
		"If the running job shows that its code sets a max parallelism, that one counts.",
	Fix: "Lower the parallelism. Raise the max parallelism only while the job has no state.",
	On:  workload.Runnable,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		limit, pinned := s.ExplicitMaxParallelism()
		if v := s.Config.Get(config.MaxParallelism); v.IsSet() && !pinned && (v.Origin != config.FromSessionCluster) {
			if n, isNumber := s.Config.Int(config.MaxParallelism); isNumber {
				r.AtValue(v).OfValue(v.Text).Problem("%d is outside the range 1 to %d", n, workload.HighestMaxParallelism).
					Fix("use a figure in that range, or remove the key")
			}
		}
		if !s.Is(workload.Jobs) {
			return
		}
		if n, isNumber := s.Spec.Job.Parallelism.Int(); !s.Spec.TaskManager.Replicas.Set && (!s.Spec.Job.Parallelism.Set || (isNumber && n < 1)) {
			r.At("job.parallelism").About("too low").Problem("is missing or below 1, and parallelism.default does not stand in for it").
				Fix("set it to 1 or more")
			return
		}
		if adaptiveBatch := s.Batch() && (!s.Version.Known() || s.Version.AtLeast(1, 17)); !pinned || adaptiveBatch || s.Reactive() {
			limit, pinned = workload.HighestMaxParallelism, false
		}
		p := s.WidestParallelism()
		if m := limitOfCode(s, limit); m.FromCode {
			checkLimitOfCode(s, r, m)
			return
		}
		if p.N <= limit || (s.Reactive() && !pinned) {
			return
		}
		report := r.AtField(s.ParallelismField(p)).About("too high").Measure(float64(p.N) / float64(limit))
		if !pinned {
			report.Problem("%s is above Flink's limit of %d", describeParallelism(s.Workload, p), limit).Fix("%s", lowerParallelism(s.Workload, p, limit))
			return
		}
		report.Problem("%s is above the max parallelism of %d", describeParallelism(s.Workload, p), limit)
		if p.N <= workload.HighestMaxParallelism && !upgrade.Plan(storedJob(s), s.Workload).State().Own() {
			report.Fix("%s, or raise %s to %d", lowerParallelism(s.Workload, p, limit), config.MaxParallelism, workload.DefaultMaxParallelism(p.N))
		} else {
			report.Fix("%s", lowerParallelism(s.Workload, p, limit))
		}
	},
}

// limitOfCode asks the job if its code may raise a limit that is in the way, or lower one that is not.
func limitOfCode(s *rule.Subject, configured int64) upgrade.MaxParallelism {
	stored, p := storedJob(s), s.WidestParallelism().N
	if stored == nil || !stored.Is(workload.Jobs) || s.Batch() || s.Reactive() || p > workload.HighestMaxParallelism ||
		(p <= configured && !upgrade.ScalesUp(stored.Running(), s.Workload)) {
		return upgrade.MaxParallelism{}
	}
	return upgrade.Held(stored).MaxParallelism()
}

// checkLimitOfCode judges a job whose code overrides the configured max parallelism.
func checkLimitOfCode(s *rule.Subject, r *rule.Reporter, m upgrade.MaxParallelism) {
	p, limit, exceeded := m.Exceeded(s.Workload)
	if !exceeded {
		return
	}
	// New code may set another, but only for new state.
	before := storedJob(s).Running()
	sameCode := before.Spec.Image == s.Spec.Image && reflect.DeepEqual(before.Spec.Job.JarURI, s.Spec.Job.JarURI)
	r.AtField(s.ParallelismField(p)).About("above the code's").UnsureUnless(sameCode || s.Change.State().Own()).
		Problem("%s is above the max parallelism of %d that the job's code sets", describeParallelism(s.Workload, p), limit).
		Fix("%s", lowerParallelism(s.Workload, p, limit))
}

func describeParallelism(w *workload.Workload, p workload.Parallelism) string {
	if slots, _ := w.Slots(); p.Source == workload.ByReplicas {
		return fmt.Sprintf("parallelism %d (%d replicas of %d slots)", p.N, p.N/slots, slots)
	}
	return fmt.Sprintf("parallelism %d", p.N)
}

func lowerParallelism(w *workload.Workload, p workload.Parallelism, limit int64) string {
	if slots, _ := w.Slots(); p.Source == workload.ByReplicas && slots <= limit {
		return fmt.Sprintf("use at most %d replicas", limit/slots)
	}
	return fmt.Sprintf("lower the parallelism to %d or less", limit)
}
