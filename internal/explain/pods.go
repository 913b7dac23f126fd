package explain

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/flink-guard/flink-guard/internal/terminal"
	"github.com/flink-guard/flink-guard/pkg/flink"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

func (p *page) pods() {
	p.heading("Pods")
	if p.Is(flink.Jobs) {
		p.row("Parallelism", "%s", p.parallelism())
	}
	p.row("TaskManagers", "%s", p.taskManagers())
	if p.Is(flink.SessionJob) {
		return
	}
	if n, known := p.JobManagers(); known {
		p.row("JobManagers", "%d%s", n, p.each(flink.JobManager))
	} else {
		p.row("JobManagers", unknown)
	}
	cpu, cpuKnown := p.TotalCPU()
	memory, memoryKnown := p.TotalMemory()
	total := cmp.Or(amounts(cpu, cpuKnown, int64(memory), memoryKnown), unknown)
	if p.onDemand() && total != unknown {
		total += " before any job runs"
	}
	p.row("Total", "%s", total)
}

func (p *page) onDemand() bool { return p.Is(flink.SessionCluster) && !p.Spec.Standalone() }

func (p *page) parallelism() string {
	parallelism := p.Parallelism()
	if parallelism.N < 1 {
		return unknown
	}
	text := fmt.Sprintf("%d, from %s", parallelism.N, p.ParallelismField(parallelism))
	if parallelism.Source == flink.ByReplicas {
		text += " times the slots"
	}
	if widest := p.WidestParallelism(); widest.N > parallelism.N {
		text += fmt.Sprintf("; overrides raise a vertex to %d", widest.N)
	}
	if p.Config.Bool(flink.AutoscalerEnabled) == flink.Yes {
		text += "; the autoscaler may change it"
	}
	return text
}

func (p *page) taskManagers() string {
	n, counted := p.TaskManagers()
	slots, slotsKnown := p.Slots()
	each := p.each(flink.TaskManager)
	switch {
	case p.onDemand() && slotsKnown:
		return "started as jobs need them, with " + inSlots(slots) + each
	case !counted:
		return unknown
	case !slotsKnown:
		return fmt.Sprint(n, each)
	case p.Is(flink.SessionCluster):
		return fmt.Sprintf("%d with %s%s", n, inSlots(slots), each)
	case p.Is(flink.SessionJob):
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

func (p *page) each(role *flink.Role) string {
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

const barWidth = 64

// memoryPart has a glyph of its own, so that the bar can be read without colour.
type memoryPart struct {
	name, glyph string
	style       terminal.Style
	bytes       int64
}

func (p *page) memory(role *flink.Role) {
	m, title := p.Memory(role), role.Name+" memory"
	if p.Is(flink.SessionJob) && (role == flink.JobManager || !m.Known) {
		return
	}
	if !m.Sound() {
		p.heading(title)
		if m.Known {
			p.line("  Flink will not start: ", terminal.Line(m.Fault.Error()))
		} else {
			p.line("  It ", unknown, ".")
		}
		return
	}

	p.heading(title + ", " + value.RoughMemory(m.Process))
	var bar, legend strings.Builder
	var sum int64
	drawn := 0
	for _, part := range []memoryPart{
		{"heap", "█", terminal.Green, m.Heap},
		{"task heap", "█", terminal.Green, m.TaskHeap},
		{"managed", "▓", terminal.Blue, m.Managed},
		{"network", "▒", terminal.Cyan, m.Network},
		{"off-heap", "▞", terminal.Yellow, m.OffHeap},
		{"task off-heap", "▞", terminal.Yellow, m.TaskOffHeap},
		{"framework", "▄", terminal.Magenta, m.FrameworkHeap + m.FrameworkOffHeap},
		{"JVM metaspace", "░", terminal.Faint, m.Metaspace},
		{"JVM overhead", "·", terminal.Faint, m.Overhead},
	} {
		if part.bytes == 0 && (part.name != "task heap" || role != flink.TaskManager) {
			continue
		}
		// Rounding the running sum keeps every bar the same length.
		sum += part.bytes
		end := int(math.Round(barWidth * float64(sum) / float64(m.Process)))
		bar.WriteString(p.palette.Paint(part.style, strings.Repeat(part.glyph, end-drawn)))
		drawn = end
		fmt.Fprintf(&legend, "  %s %-14s %8s %3.0f%%\n",
			p.palette.Paint(part.style, part.glyph), part.name, value.RoughMemory(part.bytes), 100*float64(part.bytes)/float64(m.Process))
	}
	p.line("  ", bar.String())
	p.text.WriteString(legend.String())
}
