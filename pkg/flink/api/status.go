package api

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// Status is what the operator has recorded of a resource.
type Status struct {
	Reconciliation     Reconciliation `json:"reconciliationStatus"`
	Job                JobStatus      `json:"jobStatus"`
	JobManager         string         `json:"jobManagerDeploymentStatus"`
	Failure            Failure        `json:"error"`
	ClusterInfo        ClusterInfo    `json:"clusterInfo"`
	ObservedGeneration int64          `json:"observedGeneration"`
	BlueGreenState     string         `json:"blueGreenState"`
}

// ClusterInfo is what the last JobManager that ran said of itself.
type ClusterInfo struct {
	FlinkVersion string `json:"flink-version"`
}

// Failure is the kind of error in a status. The text is not kept, as it can quote anything.
type Failure uint8

// The errors that the operator does not recover from.
const (
	OtherOrNoFailure Failure = iota
	JobNotFound
	ManualRestoreRequired
)

// UnmarshalJSONFrom knows the errors by the operator's own words.
func (f *Failure) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	text, err := dec.ReadValue()
	switch *f = OtherOrNoFailure; {
	case string(text) == `"Job Not Found"`:
		*f = JobNotFound
	case bytes.Contains(text, []byte("Manual restore required")):
		*f = ManualRestoreRequired
	}
	return err
}

// Reconciliation is status.reconciliationStatus.
type Reconciliation struct {
	RollsBack rollsBack `json:"state"`
	// Timestamp is when the operator last acted on the spec, in milliseconds since 1970.
	Timestamp          int64        `json:"reconciliationTimestamp"`
	LastReconciledSpec RecordedSpec `json:"lastReconciledSpec"`
	LastStableSpec     RecordedSpec `json:"lastStableSpec"`

	// stable answers Stable in a Summary.
	stable bool
}

// Stable reports whether the spec that the operator last acted on has run well.
func (r Reconciliation) Stable() bool {
	return r.stable || (r.LastStableSpec.source.json != nil && bytes.Equal(r.LastStableSpec.source.json, r.LastReconciledSpec.source.json))
}

// rollsBack is all that is asked of the state of a reconciliation, and costs no string.
type rollsBack bool

// UnmarshalJSONFrom is true while the operator returns, or has returned, to the last stable spec.
func (r *rollsBack) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	state, err := dec.ReadValue()
	*r = string(state) == `"ROLLING_BACK"` || string(state) == `"ROLLED_BACK"`
	return err
}

// JobStatus is status.jobStatus.
type JobStatus struct {
	ID    string `json:"jobId"`
	State string `json:"state"`
	// UpgradeSavepointPath is the snapshot that the job last stopped with or started from, or InHAMetadata.
	UpgradeSavepointPath string `json:"upgradeSavepointPath"`
}

// InHAMetadata is the UpgradeSavepointPath of a job that was started from its HA metadata.
const InHAMetadata = "KUBERNETES_OPERATOR_LAST_STATE"

// Running is also true if no state is recorded, as in a file.
func (s JobStatus) Running() bool { return s.State == "RUNNING" || s.State == "" }

// Reconciling reports whether the operator cannot see the job.
func (s JobStatus) Reconciling() bool { return s.State == "RECONCILING" }

// Ended reports whether the job has finished, failed for good or been cancelled.
func (s JobStatus) Ended() bool {
	return s.State == "FINISHED" || s.State == "FAILED" || s.State == "CANCELED"
}

// Deployed reports whether the operator has ever acted on r.
func (r *Resource) Deployed() bool {
	return r.Status.Reconciliation.LastReconciledSpec.Exists() || r.Status.Reconciliation.LastStableSpec.Exists() ||
		r.Status.BlueGreenState != ""
}
