package workload

import (
	"math"
	"math/bits"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

// The bounds that Flink keeps a max parallelism of its own choice within.
const (
	LowestDefaultMaxParallelism = 128
	HighestMaxParallelism       = 32768
)

// DefaultMaxParallelism is what Flink picks for an operator first run at parallelism p.
func DefaultMaxParallelism(p int64) int64 {
	p = min(max(p, 1), HighestMaxParallelism)
	powerOfTwo := int64(1) << bits.Len64(uint64(p+p/2-1))
	return min(max(powerOfTwo, LowestDefaultMaxParallelism), HighestMaxParallelism)
}

// ParallelismSource is what sets a parallelism.
type ParallelismSource uint8

// The sources of a parallelism.
const (
	ByJob ParallelismSource = iota
	ByReplicas
	ByOverrides
	// ByTable is the key that a SQL or Table job uses in place of the job's parallelism.
	ByTable
)

const tableParallelism config.Setting = "table.exec.resource.default-parallelism"

// Parallelism is a number of subtasks. N is zero when it is not Known.
type Parallelism struct {
	N      int64
	Known  bool
	Source ParallelismSource
}

// Slots is the number of task slots of each TaskManager.
func (w *Workload) Slots() (int64, bool) {
	host := w.Host()
	if host == nil {
		return 0, false
	}
	slots, ok := host.Config.Int(config.TaskSlots)
	return slots, ok && slots > 0
}

// SlotsNeeded is what a session job asks of its cluster. It is zero for any other resource.
func (w *Workload) SlotsNeeded() int64 {
	if !w.Is(SessionJob) || w.Spec.Job.Suspended() || w.Resource.Terminating() {
		return 0
	}
	return min(max(w.WidestParallelism().N, 0), HighestMaxParallelism)
}

// Parallelism is a job's default parallelism as the operator sets it.
func (w *Workload) Parallelism() Parallelism {
	if !w.Is(Jobs) {
		return Parallelism{}
	}
	if w.Spec.TaskManager.Replicas.Set {
		replicas, counted := w.Spec.TaskManager.Replicas.Int()
		slots, known := w.Slots()
		if !counted || !known || replicas < 1 {
			return Parallelism{Source: ByReplicas}
		}
		return Parallelism{N: min(replicas, math.MaxInt32) * slots, Known: true, Source: ByReplicas}
	}
	if widest := w.widestOverride(); w.Spec.Standalone() && widest.N > 0 {
		return widest
	}
	n, ok := w.Spec.Job.Parallelism.Int()
	return Parallelism{N: n, Known: ok}
}

// WidestParallelism is the largest parallelism that the spec gives any vertex.
func (w *Workload) WidestParallelism() Parallelism {
	p := w.Parallelism()
	if widest := w.widestOverride(); p.Known && widest.N > p.N {
		p = widest
	}
	// In a lower layer the key says nothing of whether this job is a SQL one.
	if v := w.Config.Get(tableParallelism); p.Known && v.Origin == config.FromManifest {
		if n, _ := w.Config.Int(tableParallelism); n > p.N {
			p = Parallelism{N: n, Known: true, Source: ByTable}
		}
	}
	return p
}

// HighestShownParallelism also counts the figures that a job may or may not run at: an inherited SQL
// parallelism, the autoscaler's minimum, and an argument such as --parallelism 200. It is zero if one is unknown.
func (w *Workload) HighestShownParallelism() int64 {
	highest := w.WidestParallelism().N
	if highest < 1 || w.Config.Get(config.VertexOverrides).IsUnknown() || w.Config.Get(tableParallelism).IsUnknown() {
		return 0
	}
	for _, setting := range [...]config.Setting{tableParallelism, "job.autoscaler.vertex.min-parallelism"} {
		n, _ := w.Config.Int(setting)
		highest = max(highest, n)
	}
	args := w.Spec.Job.Args
	for i, arg := range args {
		flag, text, joined := strings.Cut(strings.ToLower(arg.Text), "=")
		if !strings.HasSuffix(flag, "parallelism") || strings.Contains(flag, "max") {
			continue
		}
		if !joined && i+1 < len(args) {
			text = args[i+1].Text
		}
		if n, err := value.Int(strings.TrimSpace(text)); err == nil && n <= HighestMaxParallelism {
			highest = max(highest, n)
		} else if w.Resource.Unresolved(text) {
			return 0
		}
	}
	return highest
}

func (w *Workload) widestOverride() Parallelism {
	widest := Parallelism{Source: ByOverrides}
	if v := w.Config.Get(config.VertexOverrides); v.IsGiven() {
		overrides, _ := value.Map(v.Text)
		for _, text := range overrides {
			if n, err := value.Int(strings.TrimSpace(text)); err == nil && n > widest.N {
				widest.N, widest.Known = n, true
			}
		}
	}
	return widest
}

// ParallelismField is the place that sets p.
func (w *Workload) ParallelismField(p Parallelism) api.Field {
	switch p.Source {
	case ByReplicas:
		return w.Field("taskManager.replicas")
	case ByOverrides:
		return w.ConfigField(string(config.VertexOverrides))
	case ByTable:
		return w.ConfigField(string(tableParallelism))
	default:
		return w.Field("job.parallelism")
	}
}

// ExplicitMaxParallelism is pipeline.max-parallelism, if there is a valid one.
func (w *Workload) ExplicitMaxParallelism() (int64, bool) {
	v := w.Config.Get(config.MaxParallelism)
	if !v.IsSet() {
		return 0, false
	}
	return ParseMaxParallelism(v.Text)
}

// ParseMaxParallelism is false for text that is not a max parallelism that Flink accepts.
func ParseMaxParallelism(text string) (int64, bool) {
	if text == "" {
		return 0, false
	}
	n, err := value.Int(strings.TrimSpace(text))
	return n, err == nil && n > 0 && n <= HighestMaxParallelism
}

// Reactive reports whether the job takes whatever slots there are, up to its max parallelism.
func (w *Workload) Reactive() bool { return w.Config.Get(config.SchedulerMode).Is("reactive") }

// AutoscalerCeiling is the autoscaler's vertex maximum, if the autoscaler is on and was given one.
func (w *Workload) AutoscalerCeiling() (int64, bool) {
	if !w.Config.Get(config.AutoscalerVertexMax).IsSet() || w.Config.Bool(config.AutoscalerEnabled) != truth.Yes {
		return 0, false
	}
	return w.Config.Int(config.AutoscalerVertexMax)
}
