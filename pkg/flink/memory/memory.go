// Package memory divides a JobManager's or TaskManager's memory exactly as
// Flink does, and says why when the figures do not add up.
// Of the project it imports only pkg/flink/release and pkg/flink/value.
package memory

import "github.com/flink-guard/flink-guard/pkg/flink/release"

// Role is a kind of Flink process.
type Role int

// The two roles.
const (
	JobManager Role = iota
	TaskManager
)

func (r Role) String() string {
	if r == JobManager {
		return "JobManager"
	}
	return "TaskManager"
}

// Split is a process's memory, in bytes. Process is Flink + Metaspace +
// Overhead, and Flink is the sum of the role's own parts.
type Split struct {
	Process, Flink, Metaspace, Overhead int64

	// A JobManager's parts.
	Heap, OffHeap int64

	// A TaskManager's parts.
	FrameworkHeap, FrameworkOffHeap, TaskHeap, TaskOffHeap, Network, Managed int64
}

// Class is a way in which memory settings fail.
type Class string

// The classes of Error.
const (
	Missing            Class = "missing"   // nothing says how large the process is
	BadValue           Class = "bad-value" // it does not parse
	BadBuffers         Class = "bad-buffers"
	BadFraction        Class = "bad-fraction"
	MinAboveMax        Class = "min-above-max"
	Overflow           Class = "overflow"
	PartsExceedProcess Class = "parts-exceed-process"
	PartsExceedFlink   Class = "parts-exceed-flink"
	NetworkOutOfRange  Class = "network-out-of-range"
	OverheadOutOfRange Class = "overhead-out-of-range"
	SumMismatch        Class = "sum-mismatch"
)

// Error is the first failure that Flink would meet.
type Error struct {
	Class Class
	// Key is the setting to look at first, as it was spelled.
	Key string
	// Sum shows the figures that do not add up. It starts in lower case and has no full stop.
	Sum string

	surplus bool // there is too much memory rather than too little
}

func (e *Error) Error() string { return e.Sum }

// Compute divides the memory of a process whose configuration get reads, by
// literal key. The zero Version is the newest. The error is an *Error.
func Compute(role Role, version release.Version, get func(key string) (string, bool)) (Split, error) {
	split, err := compute(role, version, get)
	if err != nil {
		return Split{}, err
	}
	return split, nil
}

func compute(role Role, version release.Version, get func(string) (string, bool)) (Split, *Error) {
	m := model{get: get, role: role, version: version}
	m.divide()
	return m.Split, m.err
}
