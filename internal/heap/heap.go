// Package heap keeps the memory of a long-running process close to what its cache holds.
// It imports nothing of the project.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// headroom is the garbage that may build up between two collections.
const headroom = 16 << 20

// Tune has the garbage collector run after a fixed amount of garbage, for the rest of the process's life.
// By default Go lets the heap grow to twice what is in use. That doubles the memory of a cache of
// many thousands of resources, and collects a small one hundreds of times a second under load.
func Tune() {
	// The chart sets GOMEMLIMIT to the container's whole limit, but it does not count the program's own code.
	debug.SetMemoryLimit(debug.SetMemoryLimit(-1) / 4 * 3)
	if os.Getenv("GOGC") == "" {
		adjust(struct{}{})
	}
}

// adjust runs again after each collection, so that a heap that has just grown is not left to grow fivefold.
func adjust(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(percentFor(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*int), adjust, struct{}{})
}

// percentFor never goes below 20, or collecting would take more time than the work does.
func percentFor(live uint64) int { return int(min(max(100*headroom/max(live, 1), 20), 400)) }
