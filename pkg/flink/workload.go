package flink

import (
	"cmp"
	"iter"

	"github.com/flink-guard/flink-guard/pkg/flink/option"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

// Shape is what a resource runs. Shapes are bits, so a set of them is one too.
type Shape uint8

// The shapes. A blue/green deployment is an Application.
const (
	Application Shape = 1 << iota
	SessionCluster
	SessionJob
	Snapshot
	// Incomplete is a resource that lacks its spec, or a job that it must have.
	Incomplete

	Jobs     = Application | SessionJob
	Clusters = Application | SessionCluster
	Runnable = Jobs | Clusters
)

// Workload is a resource in its environment, as it would run. It is not safe for concurrent use.
type Workload struct {
	Resource *Resource
	// Spec is the spec that runs: a blue/green deployment's template. It is never nil.
	Spec  *Spec
	Shape Shape
	// Version is the Flink version, or zero if it is unknown.
	Version  release.Version
	Operator *Operator
	Config   Config
	// Cluster is the deployment that a session job names, if it was found.
	Cluster         *Resource
	ClusterPresence Presence

	env Environment
	// Worked out on first use.
	host      *Workload
	ha        HA
	stateDirs []Value
	memory    [2]*Memory
	templates *[3]Pod
	history   *History
}

// Resolve works out how r would run.
func Resolve(r *Resource, env Environment) *Workload {
	if r.Kind != KindSessionJob || r.Spec == nil || r.Spec.DeploymentName == "" {
		return resolve(r, env, nil, Unknown)
	}
	cluster, presence := env.Get(Ref{Kind: KindDeployment, Namespace: r.Metadata.Namespace, Name: r.Spec.DeploymentName})
	return resolve(r, env, cluster, presence)
}

// Hosting works out how a session job would run on w, which need not be stored yet.
func (w *Workload) Hosting(job *Resource) *Workload { return resolve(job, w.env, w.Resource, Found) }

// Edited works out how another version of w's resource would run in the same environment.
func (w *Workload) Edited(r *Resource) *Workload {
	if r.Spec != nil && r.Spec.DeploymentName != w.Spec.DeploymentName {
		return Resolve(r, w.env)
	}
	return resolve(r, w.env, w.Cluster, w.ClusterPresence)
}

func resolve(r *Resource, env Environment, cluster *Resource, presence Presence) *Workload {
	w := &Workload{Resource: r, Spec: r.RunSpec(), Shape: shapeOf(r), Operator: env.Operator(), ClusterPresence: presence, env: env}
	if w.Spec == nil {
		w.Spec = &Spec{}
	}
	inherited := layer{origin: FromSessionCluster}
	if presence == Found && cluster.Spec != nil {
		w.Cluster = cluster
		inherited.entries, inherited.placeholders = cluster.Spec.FlinkConfiguration.Entries, cluster.fromFile
	}
	w.Version, _ = release.Parse(w.ClusterSpec().FlinkVersion)
	incomplete := w.Operator.Unreadable() || w.Spec.FlinkConfiguration.Misshapen != "" ||
		(r.Kind == KindSessionJob && (w.Cluster == nil || w.Cluster.Spec.Job != nil))
	w.Config.resolve(cmp.Or(w.Version, operatorsOwnFlink), incomplete,
		layer{origin: FromOperator, entries: w.Operator.defaultsFor(r.Metadata.Namespace, w.Version)},
		inherited,
		layer{origin: FromManifest, entries: w.Spec.FlinkConfiguration.Entries, placeholders: r.fromFile})
	return w
}

func shapeOf(r *Resource) Shape {
	switch spec := r.RunSpec(); {
	case spec == nil:
		return Incomplete
	case r.Kind == KindSnapshot:
		return Snapshot
	case spec.Job == nil && r.Kind == KindDeployment:
		return SessionCluster
	case spec.Job == nil:
		return Incomplete
	case r.Kind == KindSessionJob:
		return SessionJob
	}
	return Application
}

// Is reports whether w has one of the shapes.
func (w *Workload) Is(shapes Shape) bool { return w.Shape&shapes != 0 }

// ClusterSpec is the spec of the cluster that w runs on: its own, or its session cluster's.
func (w *Workload) ClusterSpec() *Spec {
	if w.Cluster != nil {
		return w.Cluster.Spec
	}
	return w.Spec
}

// Field is a place in the spec that runs, such as "job.parallelism".
func (w *Workload) Field(path string) Field { return Field{Path: w.Resource.SpecPath() + "." + path} }

// ConfigField is the place of a key in flinkConfiguration.
func (w *Workload) ConfigField(key string) Field {
	return Field{Path: w.Resource.SpecPath() + ".flinkConfiguration", Key: key}
}

// ExactOptions reports whether the option table is that of w's own Flink version.
func (w *Workload) ExactOptions() bool { return w.Version.Known() && option.Exact(w.Version) }

// UpgradeMode is empty for a workload that is no job.
func (w *Workload) UpgradeMode() UpgradeMode {
	if !w.Is(Jobs) {
		return ""
	}
	return cmp.Or(w.Spec.Job.UpgradeMode, ModeStateless)
}

// Stateful reports whether w is a job that keeps its state across upgrades.
func (w *Workload) Stateful() bool { return w.UpgradeMode().Stateful() }

// Batch reports whether w is set to run in batch mode, or lets its sources decide.
// A job that does that and keeps its state across upgrades is a streaming one.
func (w *Workload) Batch() bool {
	mode := w.Config.Get(RuntimeMode)
	return mode.Origin != FromNowhere && !mode.Is("streaming") && !(mode.Is("automatic") && w.Stateful())
}

// OnEMR reports whether Amazon EMR's operator runs w. It supplies the image, the
// service account and high availability.
func (w *Workload) OnEMR() bool {
	spec := w.ClusterSpec()
	return spec.EMRReleaseLabel != "" || spec.ExecutionRoleARN != "" ||
		spec.JobManager.HighAvailabilityEnabled.Set || spec.JobManager.StorageDir != ""
}

// OnIBM reports whether IBM's operator runs w. It supplies the image and the Flink version.
func (w *Workload) OnIBM() bool {
	_, licensed := w.ClusterSpec().FlinkConfiguration.Entries.Below("license")
	return licensed
}

// Ingresses yields w's ingress and, for blue/green, the parent's own, each with its path in the resource.
func (w *Workload) Ingresses() iter.Seq2[string, *Ingress] {
	return func(yield func(string, *Ingress) bool) {
		if w.Spec.Ingress != nil && !yield(w.Field("ingress").Path, w.Spec.Ingress) {
			return
		}
		if parent := w.Resource.Spec; w.Resource.Kind == KindBlueGreen && parent != nil && parent.Ingress != nil {
			yield("spec.ingress", parent.Ingress)
		}
	}
}
