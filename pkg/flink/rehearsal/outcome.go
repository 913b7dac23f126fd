package rehearsal

import (
	"encoding/json"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

// Outcome is what has come of a rehearsal. All its text is a tenant's.
type Outcome struct {
	// Pod is its name. It is empty if none was made.
	Pod string `json:"-"`
	// Running says that there is no result yet. Queued says that the pod waits for others in its namespace to end.
	Running, Queued bool `json:"-"`
	// PassedBefore says that the same change has passed, but too long ago to count.
	PassedBefore bool `json:"-"`

	// Fault, if not nil, keeps the job's pods from starting.
	Fault *Fault `json:"fault,omitempty"`
	// Unchecked says why the rehearsal came to no result.
	Unchecked string `json:"unchecked,omitempty"`
	// Findings are the pod's, worst first.
	Findings []Finding `json:"findings,omitempty"`
}

// Fault is a container that does not start.
type Fault struct {
	Container string `json:"container"`
	// Image is set if that is what cannot be pulled, and ExitCode if the container ran.
	Image    string `json:"image,omitempty"`
	ExitCode int32  `json:"exitCode,omitempty"`
	Cause    string `json:"cause,omitempty"`
}

// OfTaskManagers reports whether the fault is in their own image.
func (f *Fault) OfTaskManagers() bool { return f.Container == taskManagerContainer }

// Finding is one of a rule that ran in the pod.
type Finding struct {
	Rule    string    `json:"rule"`
	Denies  bool      `json:"denies,omitempty"`
	Fatal   bool      `json:"fatal,omitempty"`
	Field   api.Field `json:"field,omitzero"`
	Message string    `json:"message"`
	Fix     string    `json:"fix,omitempty"`
}

// Failed reports whether the rehearsal found that the change would do harm.
func (o *Outcome) Failed() bool {
	return o.Fault != nil || slices.ContainsFunc(o.Findings, func(f Finding) bool { return f.Denies })
}

// Passed reports whether the pod ran to its end, and found nothing to deny.
func (o *Outcome) Passed() bool { return !o.Running && o.Unchecked == "" && !o.Failed() }

// report is what the pod writes as its termination message.
type report struct {
	Findings []Finding `json:"findings"`
	// More counts those that had no room.
	More int `json:"more,omitempty"`
}

// Report is the termination message for findings that come worst first. It has at most room bytes.
func Report(findings []Finding, room int) []byte {
	r := report{Findings: append([]Finding{}, findings...)}
	for {
		text, _ := json.Marshal(r) // which has only text and numbers
		switch last := len(r.Findings) - 1; {
		case len(text) <= room || last < 0:
			return text
		case last == 0 && len(r.Findings[0].Message)+len(r.Findings[0].Fix) > 0:
			only := &r.Findings[0]
			only.Message, only.Fix = only.Message[:len(only.Message)*9/10], only.Fix[:len(only.Fix)*9/10]
		default:
			r.Findings, r.More = r.Findings[:last], r.More+1
		}
	}
}
