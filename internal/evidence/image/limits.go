package image

import (
	"fmt"
	"sync/atomic"
)

// limits bound what one image may cost. docs/preflight.md states them.
type limits struct {
	layers  int
	entries int64
	// names is the total length of paths and link targets.
	names int64
	// unpacked is the size of all layers' content, and kept that of the files that go into the cache.
	unpacked, kept int64
}

var defaultLimits = limits{layers: 256, entries: 2_000_000, names: 256 << 20, unpacked: 64 << 30, kept: 16 << 30}

// usage is what layers have cost.
type usage struct{ Entries, Names, Unpacked, Kept int64 }

// budget is what is left of the limits. An image's layers draw on it together.
type budget struct {
	limits                         limits
	entries, names, unpacked, kept atomic.Int64
}

func newBudget(l limits) *budget { return &budget{limits: l} }

func (b *budget) spend(u usage) error {
	switch {
	case b.entries.Add(u.Entries) > b.limits.entries:
		return refuse("the image has more than %d files", b.limits.entries)
	case b.names.Add(u.Names) > b.limits.names:
		return refuse("the image's paths add up to more than %d MiB", b.limits.names>>20)
	case u.Unpacked > b.limits.unpacked || b.unpacked.Add(u.Unpacked) > b.limits.unpacked:
		return refuse("the image unpacks to more than %d GiB", b.limits.unpacked>>30)
	case b.kept.Add(u.Kept) > b.limits.kept:
		return refuse("the image has more than %d GiB of jars and small files", b.limits.kept>>30)
	}
	return nil
}

// refusedError says that the image is none that can be read, however often it is tried.
type refusedError struct{ error }

func refuse(format string, args ...any) error { return refusedError{fmt.Errorf(format, args...)} }
