package server

import "runtime/debug"

// TuneMemory sets up the process's garbage collector. Call it once, and keep the
// ballast alive: it spaces out collections while the heap is tiny, which saves a
// tenth of a small request's CPU time. Never written, it is not resident itself,
// and unlike a higher GOGC its cost does not grow with the cache.
func TuneMemory() (ballast []byte) {
	// The chart gives the container's whole limit as GOMEMLIMIT, which is soft and leaves out the program itself.
	debug.SetMemoryLimit(debug.SetMemoryLimit(-1) / 4 * 3)
	return make([]byte, 6<<20)
}
