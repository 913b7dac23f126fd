package guard

import (
	"cmp"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// Request is one thing to judge.
type Request struct {
	Operation rule.Operation
	// Object is nil for a Delete. Old is set for an Update and a Delete.
	Object, Old *api.Resource
	// Sent is the Object before it was given its defaults, or nil if that cannot be told.
	Sent *api.Resource
	// Histories are what else may be true of the live object, where Old is only a guess from files.
	Histories []History
	// Undecided is a field whose value is yet to be chosen. What is wrong with today's is not reported.
	Undecided api.Field
	Sources   Sources
	Now       time.Time
	// Foreground is true for a Delete with the propagation policy Foreground.
	Foreground bool
	// Merges is true for a manifest that is still to be applied, which keeps what the manifest leaves out.
	Merges bool
	// WholeCommit is true when the Sources show every object that is applied with this one.
	// Findings of the class cluster can then deny.
	WholeCommit bool
	// NoDefaults fills nothing in, like a webhook that only validates.
	NoDefaults bool
	// SkipNotes spares the work of findings that the caller would not show.
	SkipNotes bool
	// BreakGlass turns each denial into a warning. The caller must have checked who may ask for that.
	BreakGlass bool
}

// judged is false for an object that was created as a canary, and for one that is already being deleted.
func (req *Request) judged() bool {
	if req.Operation == rule.Create {
		return !req.Object.Canary()
	}
	stored := cmp.Or(req.Old, req.Object)
	return !stored.Terminating() && !(stored.NeverRuns() && cmp.Or(req.Object, stored).Canary())
}
