package rule

import (
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
)

// Finding is one problem, where it is and how to fix it.
type Finding struct {
	Rule    string
	Class   Class
	Action  Action
	Field   api.Field
	Message string
	Fix     string
	// Edits carry out the Fix, where that takes no choice of the user's.
	Edits []Edit
	// WouldDeny marks a warning that only the policy's warn mode keeps from being a denial.
	WouldDeny bool

	// Fatal marks a state loss that acknowledging would not help with: the job would not start at all.
	Fatal bool

	// Needs is the rule's. If it is not zero, the fault may strike at any start, however old it is.
	Needs lookup.Kind
	// Identity is the same for the same problem before and after an update. Badness says how bad it is.
	Identity string
	Badness  float64
	// Cause is the field at which a superseding rule would report the same fault.
	Cause api.Field
	// RestsOn lists the other resources of a Fleet that the finding stands or falls with.
	RestsOn []api.Ref
	// Protects lists the other namespaces that the fault would harm.
	Protects []string
}

// Edit is one change to a manifest. It sets the field to Value, unless it renames or removes it.
type Edit struct {
	Field api.Field
	// Value is a string, an int64 or a bool.
	Value any
	// RenameTo is the new spelling of a configuration key.
	RenameTo string
	Remove   bool
}

// Denies reports whether f refuses the request.
func (f Finding) Denies() bool { return f.Action == Deny }

// Blocks reports whether the finding denies, or would with mode: enforce.
func (f Finding) Blocks() bool { return f.Denies() || f.WouldDeny }

// String is the finding on one line.
func (f Finding) String() string {
	line := f.Message
	if f.Field.Path != "" {
		line = f.Field.String() + ": " + line
	}
	if f.Fix != "" {
		line += ". " + f.Fix
	}
	if f.WouldDeny {
		line = "would deny: " + line
	}
	return line + " [" + f.Rule + "]"
}
