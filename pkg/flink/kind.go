// Package flink models what Flink and its Kubernetes operator would do with a
// resource: its effective configuration, memory, pods, and what a change to it
// restarts. It holds no opinions and does no I/O, and it imports nothing of the
// project but its own subpackages.
package flink

import "strings"

// The API that the operator serves.
const (
	Group      = "flink.apache.org"
	APIVersion = Group + "/v1beta1"
)

// Kind is one of the operator's custom resources.
type Kind string

// The operator's kinds.
const (
	KindDeployment Kind = "FlinkDeployment"
	KindSessionJob Kind = "FlinkSessionJob"
	KindSnapshot   Kind = "FlinkStateSnapshot"
	KindBlueGreen  Kind = "FlinkBlueGreenDeployment"
)

// Kinds lists every kind.
var Kinds = []Kind{KindDeployment, KindSessionJob, KindSnapshot, KindBlueGreen}

// Plural is the kind's name in API paths and RBAC rules.
func (k Kind) Plural() string { return strings.ToLower(string(k)) + "s" }

// Ref identifies a resource.
type Ref struct {
	Kind            Kind
	Namespace, Name string
}

func (r Ref) String() string {
	if r.Namespace == "" {
		return string(r.Kind) + " " + Quote(r.Name)
	}
	return string(r.Kind) + " " + Quote(r.Namespace+"/"+r.Name)
}

// Presence is the outcome of looking a resource up.
type Presence int

// A lookup that failed is Unknown, not Missing.
const (
	Unknown Presence = iota
	Missing
	Found
)

// Environment is what lies around a resource and shapes how it runs.
type Environment interface {
	// Operator is nil when nothing is known about the operator.
	Operator() *Operator
	Get(Ref) (*Resource, Presence)
}
