package api

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// Past is what an object shows of having been in a cluster.
type Past struct {
	// Sign names what shows that its job has run, as in "it has a status". It is empty if nothing does.
	Sign string
	// JobID is the one that it had, or "unknown" if it is recorded only that there was one.
	JobID string
}

const unknownJobID = "unknown"

// Past reads the object as it was sent, with a status that the API server would drop.
func (r *Resource) Past() Past {
	var sent struct {
		Metadata struct {
			Finalizers []string `json:"finalizers"`
			Labels     struct {
				VeleroBackup string `json:"velero.io/backup-name"`
			} `json:"labels"`
		} `json:"metadata"`
		Status struct {
			Job            JobStatus `json:"jobStatus"`
			BlueGreenState string    `json:"blueGreenState"`
			Reconciliation struct {
				LastReconciledSpec string `json:"lastReconciledSpec"`
				LastStableSpec     string `json:"lastStableSpec"`
			} `json:"reconciliationStatus"`
		} `json:"status"`
	}
	// Most new objects have none of these, and need not be read again.
	if slices.ContainsFunc([]string{`"status"`, `"finalizers"`, `"velero.io`}, func(name string) bool { return bytes.Contains(r.source.json, []byte(name)) }) {
		_ = json.Unmarshal(r.source.json, &sent, DecodeOptions) // what cannot be read is no sign
	}
	status, recorded := sent.Status, r.StateRecord().JobID
	switch specs := status.Reconciliation; {
	case specs.LastReconciledSpec != "" && specs.LastStableSpec == "" && !status.Job.Running():
		return Past{} // it never ran well, and so has no state
	case cmp.Or(status.Job.ID, status.BlueGreenState, specs.LastStableSpec) != "":
		return Past{Sign: "it comes with a status", JobID: clip(cmp.Or(status.Job.ID, unknownJobID))}
	case slices.ContainsFunc(sent.Metadata.Finalizers, func(name string) bool { return strings.HasSuffix(name, "."+Group+"/finalizer") }):
		return Past{Sign: "it has the operator's finalizer", JobID: recorded}
	case sent.Metadata.Labels.VeleroBackup != "":
		return Past{Sign: "Velero restores it", JobID: recorded}
	case recorded != "":
		return Past{Sign: "it was copied from a cluster", JobID: recorded}
	}
	return Past{}
}
