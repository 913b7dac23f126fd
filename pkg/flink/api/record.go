package api

import (
	"strings"

	"github.com/go-json-experiment/json"
)

// StateRecord is the annotation state-record: what flink-guard knew of a job's state at its last
// write, and neither the spec nor the status shows.
type StateRecord struct {
	// MaxParallelism is zero if it is not known. Source is "measured", "declared" or "estimated", or "user" for
	// a figure that somebody wrote into the annotation state-max-parallelism.
	MaxParallelism int64  `json:"maxParallelism,omitzero"`
	Source         string `json:"source,omitzero"`
	// Mixed says that some operators have a higher one, and FromCode that the job's code sets it.
	Mixed    bool `json:"mixed,omitzero"`
	FromCode bool `json:"fromCode,omitzero"`
	// Restored says that the state came from a restore path, and Stopped that the job was being suspended.
	Restored bool `json:"restored,omitzero"`
	Stopped  bool `json:"stopped,omitzero"`

	// JobID and RedeployNonce tie the record to the state that it describes.
	JobID         string `json:"jobId,omitzero"`
	RedeployNonce string `json:"redeployNonce,omitzero"`
	// Outdated is a figure in state-max-parallelism that must not be believed, even if Git brings it back.
	Outdated int64 `json:"outdated,omitzero"`

	// Earlier holds a session cluster's former settings, oldest first, while some job still runs with them.
	Earlier []ClusterSettings `json:"earlier,omitempty"`

	// Breaches are the ways in which the specs since the last stable one broke the policy, each with how badly.
	Breaches map[string]float64 `json:"breaches,omitempty"`
}

// ClusterSettings are what a session cluster gave the jobs that were submitted up to some time.
// A job keeps them until it is submitted again.
type ClusterSettings struct {
	// Until is in milliseconds since 1970.
	Until        int64  `json:"until"`
	FlinkVersion string `json:"flinkVersion"`
	// Configuration has those of workload.InheritedForLife that were set.
	Configuration map[string]string `json:"flinkConfiguration"`
}

// StateRecord is empty if r has none, or none that can be read.
func (r *Resource) StateRecord() StateRecord { return ParseStateRecord(r.Annotations().StateRecord) }

// ParseStateRecord reads the annotation's value.
func ParseStateRecord(text string) (record StateRecord) {
	if text != "" && json.Unmarshal([]byte(text), &record) != nil {
		return StateRecord{}
	}
	return record
}

// BreachesIn is the Breaches of an annotation's value. It spares decoding the many that have none.
// A key that hides behind JSON's escapes is thus never read.
func BreachesIn(text string) map[string]float64 {
	if !strings.Contains(text, `"breaches"`) {
		return nil
	}
	return ParseStateRecord(text).Breaches
}

// String is the annotation's value, which is empty if there is nothing to record.
func (r StateRecord) String() string {
	text, err := json.Marshal(r, json.Deterministic(true))
	if err != nil || string(text) == "{}" {
		return ""
	}
	return string(text)
}
