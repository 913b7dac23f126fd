// Package api has the operator's resource types, and reads and writes them as JSON.
// Of the project it may import redact, option and release.
package api

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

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

// RunningKinds are those that run a job or a cluster. Snapshots are many, and bear only on themselves.
var RunningKinds = []Kind{KindDeployment, KindSessionJob, KindBlueGreen}

// Resource is where the API server serves the kind.
func (k Kind) Resource() schema.GroupVersionResource {
	return schema.FromAPIVersionAndKind(APIVersion, string(k)).GroupVersion().WithResource(k.Plural())
}

// Plural is the kind's name in API paths and RBAC rules.
func (k Kind) Plural() string { return strings.ToLower(string(k)) + "s" }

// Ref identifies a resource.
type Ref struct {
	Kind            Kind
	Namespace, Name string
}

func (r Ref) String() string {
	if r.Namespace == "" {
		return string(r.Kind) + " " + redact.Quote(r.Name)
	}
	return string(r.Kind) + " " + redact.Quote(r.Namespace+"/"+r.Name)
}
