package lookup

import (
	"math/bits"
	"strings"
)

// Kind is a kind of evidence. Kinds are bits, so a set of them is one too.
type Kind uint16

// The kinds. Each has one Source.
const (
	Fleet Kind = 1 << iota
	Objects
	Secrets
	Nodes
	DryRuns
	Jobs
	Images
	Stores
	Snapshots
	Graphs
	Predecessors

	kinds = iota
)

var kindNames = [kinds]string{
	"the other Flink resources", "the other objects in the namespace", "the namespace's Secrets and ConfigMaps (`--cluster`, or the files)",
	"the nodes (`--cluster`, `audit`, `report`)", "a dry run of the pods (`--cluster`)", "the running job",
	"the image (`preflight`)", "the storage (`preflight`)", "the snapshot (`preflight`)", "the job graph (`preflight --run-job`)",
	"the old files (`check --old`)",
}

// String names the kinds for the manual, each with the commands that have it if not all do.
func (k Kind) String() string {
	var names []string
	for i, name := range kindNames {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// Source ties a Kind to the interface S that its adapters implement.
type Source[S any] Kind

// Provide puts an adapter to use for a request. A nil one is no source.
func (s Source[S]) Provide(e *Evidence, adapter S) {
	if any(adapter) != nil {
		e.adapters[s.slot()] = adapter
		e.inUse |= Kind(s)
	}
}

func (s Source[S]) slot() int { return bits.TrailingZeros16(uint16(s)) }
