package memory

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

// part is a figure in a sum.
type part struct {
	kind partKind
	size int64
}

type partKind int

const (
	processPart partKind = iota
	flinkPart
	metaspacePart
	overheadPart
	heapPart
	offHeapPart
	frameworkHeapPart
	frameworkOffHeapPart
	taskHeapPart
	taskOffHeapPart
	networkPart
	managedPart
)

var partNames = [...]string{
	processPart:          "process memory",
	flinkPart:            "Flink memory",
	metaspacePart:        "metaspace",
	overheadPart:         "JVM overhead",
	heapPart:             "heap",
	offHeapPart:          "off-heap",
	frameworkHeapPart:    "framework heap",
	frameworkOffHeapPart: "framework off-heap",
	taskHeapPart:         "task heap",
	taskOffHeapPart:      "task off-heap",
	networkPart:          "network",
	managedPart:          "managed",
}

func (p part) name() string { return partNames[p.kind] }

func (p part) text() string { return value.RoughMemory(p.size) + " " + p.name() }

// describe also says where the Flink memory came from, if it was not given.
func (m *model) describe(whole part) string {
	if whole.kind != flinkPart || m.Process == 0 {
		return whole.text()
	}
	return whole.text() + " (" + value.RoughMemory(m.Process) + " - " + part{metaspacePart, m.Metaspace}.text() +
		" - " + part{overheadPart, m.Overhead}.text() + ")"
}

// addition writes "128m heap + 64m off-heap = 192m", leaving out empty parts.
func addition(parts []part) string {
	var terms []string
	var sum int64
	for _, p := range parts {
		if p.size != 0 {
			terms = append(terms, p.text())
			sum += p.size
		}
	}
	switch len(terms) {
	case 0:
		return "nothing else"
	case 1:
		return terms[0]
	}
	return strings.Join(terms, " + ") + " = " + value.RoughMemory(sum)
}
