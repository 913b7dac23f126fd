package explain

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/internal/terminal"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

const barWidth = 64

// memoryPart has a glyph of its own, so that the bar can be read without colour.
type memoryPart struct {
	name, glyph string
	style       terminal.Style
	bytes       int64
}

func (p *page) memory(role *workload.Role) {
	m, title := p.Memory(role), role.Name+" memory"
	if p.Is(workload.SessionJob) && (role == workload.JobManager || !m.Known) {
		return
	}
	if !m.Sound() {
		p.heading(title)
		if m.Known {
			p.line("  Flink will not start: ", redact.Printable(m.Fault.Error()))
		} else {
			p.line("  It ", unknown, ".")
		}
		return
	}

	p.heading(title + ", " + value.RoughMemory(m.Process))
	var bar, legend strings.Builder
	var sum int64
	drawn := 0
	for _, part := range partsOf(m, role) {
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

// partsOf leaves out the parts that are empty, but for a TaskManager's task heap.
func partsOf(m *workload.Memory, role *workload.Role) []memoryPart {
	parts := []memoryPart{
		{"heap", "█", terminal.Green, m.Heap},
		{"task heap", "█", terminal.Green, m.TaskHeap},
		{"managed", "▓", terminal.Blue, m.Managed},
		{"network", "▒", terminal.Cyan, m.Network},
		{"off-heap", "▞", terminal.Yellow, m.OffHeap},
		{"task off-heap", "▞", terminal.Yellow, m.TaskOffHeap},
		{"framework", "▄", terminal.Magenta, m.FrameworkHeap + m.FrameworkOffHeap},
		{"JVM metaspace", "░", terminal.Faint, m.Metaspace},
		{"JVM overhead", "·", terminal.Faint, m.Overhead},
	}
	return slices.DeleteFunc(parts, func(part memoryPart) bool {
		return part.bytes == 0 && (part.name != "task heap" || role != workload.TaskManager)
	})
}
