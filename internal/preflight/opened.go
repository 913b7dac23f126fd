package preflight

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// namedAtMost keeps the lines short for a fleet.
const namedAtMost = 5

// The kinds of evidence, in the order in which they are listed.
const (
	openedImages    = "Images read"
	openedBuckets   = "Buckets found"
	openedSnapshots = "Snapshots read"
	openedJobs      = "Jobs run"
)

// opened is what has been looked at, so that a pass shows what it rests on.
type opened struct {
	mutex  sync.Mutex
	byKind map[string]map[string]bool
}

func (o *opened) add(kind, what string) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.byKind == nil {
		o.byKind = map[string]map[string]bool{}
	}
	if o.byKind[kind] == nil {
		o.byKind[kind] = map[string]bool{}
	}
	o.byKind[kind][what] = true
}

// Opened has a line for each kind of evidence, once everything has been judged.
func (p *Preflight) Opened() (lines []string) {
	for _, kind := range []string{openedImages, openedBuckets, openedSnapshots, openedJobs} {
		names := slices.Sorted(maps.Keys(p.stores.opened.byKind[kind]))
		if more := len(names) - namedAtMost; more > 0 {
			names = append(names[:namedAtMost], fmt.Sprint("and ", more, " more"))
		} else if len(names) == 0 {
			names = []string{"none"}
			if kind == openedJobs && p.graphs == nil {
				names = []string{"none, as that takes --run-job"}
			}
		}
		lines = append(lines, kind+": "+strings.Join(names, ", "))
	}
	return lines
}
