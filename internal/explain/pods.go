package explain

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

func (p *page) pods() {
	p.heading("Pods")
	if p.Is(workload.Jobs) {
		p.row("Parallelism", "%s", p.parallelism())
	}
	p.row("TaskManagers", "%s", p.taskManagers())
	if p.Is(workload.SessionJob) {
		return
	}
	if n, known := p.JobManagers(); known {
		p.row("JobManagers", "%d%s", n, p.each(workload.JobManager))
	} else {
		p.row("JobManagers", unknown)
	}
	cpu, cpuKnown := pod.TotalCPU(p.Workload)
	memory, memoryKnown := pod.TotalMemory(p.Workload)
	total := cmp.Or(amounts(cpu, cpuKnown, int64(memory), memoryKnown), unknown)
	if p.OnDemand() && total != unknown {
		total += " before any job runs"
	}
	p.row("Total", "%s", total)
}

func (p *page) parallelism() string {
	parallelism := p.Parallelism()
	if parallelism.N < 1 {
		return unknown
	}
	text := fmt.Sprintf("%d, from %s", parallelism.N, p.ParallelismField(parallelism))
	if parallelism.Source == workload.ByReplicas {
		text += " times the slots"
	}
	if widest := p.WidestParallelism(); widest.N > parallelism.N {
		text += fmt.Sprintf("; overrides raise a vertex to %d", widest.N)
	}
	if p.Config.Bool(config.AutoscalerEnabled) == truth.Yes {
		text += "; the autoscaler may change it"
	}
	return text
}

func (p *page) taskManagers() string {
	n, counted := p.TaskManagers()
	slots, slotsKnown := p.Slots()
	each := p.each(workload.TaskManager)
	switch {
	case p.OnDemand() && slotsKnown:
		return "started as jobs need them, with " + inSlots(slots) + each
	case !counted:
		return unknown
	case !slotsKnown:
		return fmt.Sprint(n, each)
	case p.Is(workload.SessionCluster):
		return fmt.Sprintf("%d with %s%s", n, inSlots(slots), each)
	case p.Is(workload.SessionJob):
		return fmt.Sprintf("%d of the cluster's (parallelism %d on %s)%s", n, p.WidestParallelism().N, inSlots(slots), each)
	}
	return fmt.Sprintf("%d (parallelism %d on %s)%s", n, p.WidestParallelism().N, inSlots(slots), each)
}

func inSlots(n int64) string {
	if n == 1 {
		return "1 slot"
	}
	return fmt.Sprint(n, " slots")
}

func (p *page) each(role *workload.Role) string {
	cpu, known := p.CPU(role)
	memory := p.Memory(role)
	if text := amounts(cpu, known, memory.Process, memory.Sound()); text != "" {
		return ", each " + text
	}
	return ""
}

func amounts(cpu float64, cpuKnown bool, memory int64, memoryKnown bool) string {
	var parts []string
	if cpuKnown {
		parts = append(parts, strconv.FormatFloat(math.Round(cpu*1000)/1000, 'f', -1, 64)+" CPU")
	}
	if memoryKnown {
		parts = append(parts, value.RoughMemory(memory)+" of memory")
	}
	return strings.Join(parts, " and ")
}
