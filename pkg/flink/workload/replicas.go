package workload

import (
	"math"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

// The settings that give a cluster more pods than its spec's fields show.
const (
	MinSlots              config.Setting = "slotmanager.number-of-slots.min"
	MinTotalCPU           config.Setting = "slotmanager.min-total-resource.cpu"
	MinTotalMemory        config.Setting = "slotmanager.min-total-resource.memory"
	RedundantTaskManagers config.Setting = "slotmanager.redundant-taskmanager-num"
	// StandaloneReplicas is where the operator keeps taskManager.replicas. It believes a value that is there already.
	StandaloneReplicas = "kubernetes.internal.taskmanager.replicas"

	jobManagerReplicas config.Setting = "kubernetes.jobmanager.replicas"
)

// TaskManagers is the number of TaskManager pods that w has. A native session
// cluster starts them for its jobs, so it has a number of its own only if it keeps some in reserve.
func (w *Workload) TaskManagers() (int64, bool) {
	needed, known := w.NeededTaskManagers()
	if !known && !w.OnDemand() {
		return needed, false
	}
	least, _ := w.LeastTaskManagers()
	n := max(needed+w.RedundantTaskManagers(), least)
	return n, n > 0
}

// NeededTaskManagers leaves out those that Flink keeps in reserve.
func (w *Workload) NeededTaskManagers() (int64, bool) {
	if w.Spec.Standalone() {
		replicas := w.Spec.TaskManager.Replicas
		if v := w.Config.Literal(StandaloneReplicas); !replicas.Set && v.Origin != config.FromNowhere {
			replicas = api.Scalar{Text: v.Text, Set: true}
		}
		if replicas.Set {
			n, ok := replicas.Int()
			return n, ok && n > 0
		} else if w.Is(SessionCluster) {
			return 1, true
		}
	}
	p := w.WidestParallelism()
	if w.Spec.Standalone() { // the operator starts them, by the parallelism that it knows
		p = w.Parallelism()
	}
	slots, known := w.Slots()
	if !known || p.N < 1 {
		return 0, false
	}
	return (p.N-1)/slots + 1, true
}

// startsTaskManagers reports whether w's own Flink does that, and so can keep a reserve.
func (w *Workload) startsTaskManagers() bool { return w.Is(Clusters) && !w.Spec.Standalone() }

// RedundantTaskManagers is how many Flink keeps idle beside those in use.
func (w *Workload) RedundantTaskManagers() int64 {
	if !w.startsTaskManagers() || !w.Config.Get(RedundantTaskManagers).IsSet() {
		return 0
	}
	n, _ := w.Config.Int(RedundantTaskManagers)
	return max(n, 0)
}

// LeastTaskManagers is how many Flink keeps however few are in use, with the setting that says so.
func (w *Workload) LeastTaskManagers() (least int64, by config.Value) {
	if !w.startsTaskManagers() {
		return 0, by
	}
	for _, setting := range [...]config.Setting{MinSlots, MinTotalCPU, MinTotalMemory} {
		v := w.Config.Get(setting)
		if !v.IsSet() {
			continue
		}
		total, _ := w.Config.Number(setting)
		var each float64
		switch setting {
		case MinSlots:
			slots, _ := w.Slots()
			each = float64(slots)
		case MinTotalCPU:
			each, _ = w.CPU(TaskManager)
		default: // Flink counts only the memory that slots get
			bytes, _ := value.Memory(v.Text)
			m := w.Memory(TaskManager)
			total, each = float64(bytes), float64(m.TaskHeap+m.TaskOffHeap+m.Network+m.Managed)
		}
		if each > 0 && total > 0 {
			if n := int64(math.Ceil(min(total/each*(1-1e-9), math.MaxInt32))); n > least { // allow for rounding in the division
				least, by = n, v
			}
		}
	}
	return least, by
}

// JobManagers is the number of JobManager pods of w's own. The configuration has a say only without spec.jobManager.
func (w *Workload) JobManagers() (int64, bool) {
	switch own := &w.Spec.JobManager; {
	case !w.Is(Clusters):
		return 0, true
	case own.Replicas.Set:
		return own.Replicas.Int()
	case own.SizedLike(&api.Process{}) && !own.PodTemplate.Given() && w.Config.Get(jobManagerReplicas).IsSet():
		return w.Config.Int(jobManagerReplicas)
	}
	return 1, true
}
