package rehearser

import (
	"encoding/json"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
)

// The annotations in which a pod records what it is for, what came of it, and when a write was answered with that.
const (
	aboutAnnotation    = "flink-guard.io/rehearsal-of"
	resultAnnotation   = "flink-guard.io/rehearsal-result"
	answeredAnnotation = "flink-guard.io/rehearsal-answered"
)

// How long a result counts, and how long its pod stays.
const (
	// fresh is for a result that no write has seen. It is longer than any pause between Argo CD's tries, and short because a tag can move.
	fresh = 5 * time.Minute
	// keepUnseen outlasts an hourly sync, which would otherwise find every rehearsal still running.
	keepUnseen = 75 * time.Minute
	// Once seen, a result need only serve the API server's second call, or a client's after a conflict.
	passCounts, failureCounts = time.Minute, 15 * time.Second
	// The next creation under the same name must see the state that this one leaves.
	creationCounts = 3 * time.Second
	// keepFailure leaves time to read the log.
	keepFailure = 2 * time.Minute
	// overdue is how long past its deadline a pod may lack a result before it counts as having none.
	overdue = 5 * time.Second
)

// record is a rehearsal's pod, without the parts that are large.
type record struct {
	*corev1.Pod
	about
	// result is nil while it runs.
	result   *result
	answered *answered
}

type about struct {
	Resource     corev1.ObjectReference `json:"resource"`
	PassedBefore bool                   `json:"passedBefore,omitempty"`
}

type result struct {
	rehearsal.Outcome
	At time.Time `json:"at"`
}

type answered struct {
	At time.Time `json:"at"`
	// Created is true once a creation has been admitted.
	Created bool `json:"created,omitempty"`
}

func encode(annotation any) string {
	text, _ := json.Marshal(annotation) // which has only text, numbers and times
	return string(text)
}

func referenceTo(r *api.Resource) corev1.ObjectReference {
	return corev1.ObjectReference{
		APIVersion: r.APIVersion, Kind: string(r.Kind), Namespace: r.Metadata.Namespace, Name: r.Metadata.Name, UID: types.UID(r.Metadata.UID),
	}
}

// decodeRecord takes an annotation that cannot be read for none, so that the pod is still ended and removed.
func decodeRecord(object []byte) (*record, error) {
	r := &record{}
	if err := json.Unmarshal(object, &r.Pod); err != nil {
		return nil, err
	}
	_ = json.Unmarshal([]byte(r.Annotations[aboutAnnotation]), &r.about)
	_ = json.Unmarshal([]byte(r.Annotations[resultAnnotation]), &r.result)
	_ = json.Unmarshal([]byte(r.Annotations[answeredAnnotation]), &r.answered)
	r.Pod = rehearsal.Slim(r.Pod)
	return r, nil
}

// outcomeAt is false once the change must be rehearsed anew. r may be nil.
func (r *record) outcomeAt(now time.Time, deadline time.Duration) (o rehearsal.Outcome, counts bool) {
	switch {
	case r == nil || r.DeletionTimestamp != nil:
		return o, false
	case r.result == nil && now.Sub(r.CreationTimestamp.Time) > deadline+overdue:
		return rehearsal.Outcome{Pod: r.Name, Unchecked: "its result could not be recorded"}, true
	case r.result == nil:
		return rehearsal.Outcome{Pod: r.Name, Running: true, PassedBefore: r.PassedBefore}, true
	}
	o = r.result.Outcome
	o.Pod = r.Name
	switch {
	case r.answered == nil:
		return o, o.Unchecked != "" || now.Sub(r.result.At) < fresh
	case r.answered.Created:
		return o, now.Sub(r.answered.At) < creationCounts
	case o.Failed():
		return o, now.Sub(r.answered.At) < failureCounts
	}
	return o, now.Sub(r.answered.At) < passCounts
}

func (r *record) passedUnseen() bool {
	return r.result != nil && r.answered == nil && r.result.Passed()
}

// doneWith reports whether nothing needs the pod any more.
func (r *record) doneWith(now time.Time) bool {
	switch {
	case r.answered == nil:
		return now.Sub(r.CreationTimestamp.Time) > keepUnseen
	case r.result != nil && r.result.Failed():
		return now.Sub(r.answered.At) > keepFailure
	}
	return now.Sub(r.answered.At) > passCounts
}
