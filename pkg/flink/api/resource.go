package api

import (
	"slices"
	"strings"
	"unicode"
)

// Resource is the part of a custom resource that decides how it runs. One type
// serves all four kinds, so a request is decoded before its kind is known.
type Resource struct {
	APIVersion string   `json:"apiVersion"`
	Kind       Kind     `json:"kind"`
	Metadata   Metadata `json:"metadata"`
	Spec       *Spec    `json:"spec"`
	Status     Status   `json:"status"`

	// Unapplied marks a manifest that is about to create its resource, and so gets a verdict of its own.
	Unapplied bool `json:"-"`

	source   span
	fromFile bool
	// edited is true when the fields have moved on from the source.
	edited bool
}

// Metadata is the object metadata that matters here.
type Metadata struct {
	Name              string       `json:"name"`
	GenerateName      string       `json:"generateName"`
	Namespace         string       `json:"namespace"`
	UID               string       `json:"uid"`
	ResourceVersion   string       `json:"resourceVersion"`
	Generation        int64        `json:"generation"`
	CreationTimestamp string       `json:"creationTimestamp"`
	DeletionTimestamp string       `json:"deletionTimestamp"`
	Labels            Labels       `json:"labels"`
	Annotations       *Annotations `json:"annotations"`
	OwnerReferences   []Owner      `json:"ownerReferences"`
}

// Labels are the labels that the operator acts on.
type Labels struct {
	Canary string `json:"flink.apache.org/canary"`
}

// Owner is an owner reference.
type Owner struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name"`
}

// The names of the Annotations.
const (
	AnnotationDefaulted           = "flink-guard.io/defaulted"
	AnnotationAcknowledge         = "flink-guard.io/acknowledge"
	AnnotationStateMaxParallelism = "flink-guard.io/state-max-parallelism"
	AnnotationStateRecord         = "flink-guard.io/state-record"
	AnnotationBreakGlass          = "flink-guard.io/break-glass"
	AnnotationLastBreakGlass      = "flink-guard.io/last-break-glass"
	AnnotationFillDigests         = "flink-guard.io/fill-digests"
)

// Annotations are flink-guard's own annotations.
type Annotations struct {
	Defaulted           string `json:"flink-guard.io/defaulted"`
	SkipDefaults        string `json:"flink-guard.io/skip-defaults"`
	Acknowledge         string `json:"flink-guard.io/acknowledge"`
	StateMaxParallelism string `json:"flink-guard.io/state-max-parallelism"`
	StateRecord         string `json:"flink-guard.io/state-record"`
	BreakGlass          string `json:"flink-guard.io/break-glass"`
	LastBreakGlass      string `json:"flink-guard.io/last-break-glass"`
	FillDigests         string `json:"flink-guard.io/fill-digests"`
}

// Ref identifies r.
func (r *Resource) Ref() Ref {
	return Ref{Kind: r.Kind, Namespace: r.Metadata.Namespace, Name: r.Metadata.Name}
}

// FromFile reports whether r was read from a manifest, not from a cluster.
func (r *Resource) FromFile() bool { return r.fromFile }

// Annotations are empty when r has none.
func (r *Resource) Annotations() Annotations { return valueOr(r.Metadata.Annotations) }

// Filled reports whether the defaults say that they set key.
func (r *Resource) Filled(key string) bool {
	return slices.Contains(SplitList(r.Annotations().Defaulted), key)
}

// Terminating reports whether r is being deleted.
func (r *Resource) Terminating() bool { return r.Metadata.DeletionTimestamp != "" }

// Canary reports whether r has the label that keeps the operator from acting on it. On other kinds the label means nothing.
func (r *Resource) Canary() bool {
	return strings.EqualFold(r.Metadata.Labels.Canary, "true") && (r.Kind == KindDeployment || r.Kind == KindSessionJob)
}

// NeverRuns reports whether r is a canary that was not deployed before it got its label.
func (r *Resource) NeverRuns() bool { return r.Canary() && !r.Deployed() && r.Status.JobManager == "" }

// The endings of the names of a blue/green deployment's children.
const (
	BlueSuffix  = "-blue"
	GreenSuffix = "-green"
)

// BlueGreenParent names the blue/green deployment that r is a child of, if any.
// Whoever may edit a resource can give it an owner, but not the kind and name of that owner's child.
func (r *Resource) BlueGreenParent() (string, bool) {
	for _, owner := range r.Metadata.OwnerReferences {
		suffix, named := strings.CutPrefix(r.Metadata.Name, owner.Name)
		if owner.Kind == KindBlueGreen && r.Kind == KindDeployment && named && (suffix == BlueSuffix || suffix == GreenSuffix) {
			return owner.Name, true
		}
	}
	return "", false
}

// SpecPath is where the spec that runs is found in r.
func (r *Resource) SpecPath() string {
	if r.Kind == KindBlueGreen {
		return "spec.template.spec"
	}
	return "spec"
}

// RunSpec is the spec at SpecPath, or nil.
func (r *Resource) RunSpec() *Spec {
	if r.Kind != KindBlueGreen || r.Spec == nil {
		return r.Spec
	}
	return r.Spec.Template.Spec
}

// WithRunSpec is a copy of r that runs spec instead.
func (r *Resource) WithRunSpec(spec *Spec) *Resource {
	edited := *r
	edited.Spec, edited.edited = spec, true
	if r.Kind == KindBlueGreen {
		parent := valueOr(r.Spec)
		parent.Template.Spec = spec
		edited.Spec = &parent
	}
	return &edited
}

// WithConfiguration is a copy of r whose RunSpec has another flinkConfiguration.
func (r *Resource) WithConfiguration(c Configuration) *Resource {
	spec := valueOr(r.RunSpec())
	spec.FlinkConfiguration = c
	return r.WithRunSpec(&spec)
}

// Scaled is what the scale subresource makes of r.
func (r *Resource) Scaled(replicas int64) *Resource {
	spec := valueOr(r.Spec)
	spec.TaskManager.Replicas = Integer(replicas)
	return r.WithRunSpec(&spec)
}

func valueOr[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// SplitList reads the comma-separated lists that the Annotations hold.
func SplitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}
