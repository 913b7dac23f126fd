// Package workload works out what a resource would run: its effective configuration, memory, parallelism
// and state locations. It holds no opinions and does no I/O. It may import config and the packages below it.
package workload

import (
	"cmp"
	"iter"
	"sync"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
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
	Resource *api.Resource
	// Spec is the spec that runs: a blue/green deployment's template. It is never nil.
	Spec  *api.Spec
	Shape Shape
	// Version is the Flink version, or zero if it is unknown.
	Version  release.Version
	Operator *config.Operator
	Config   config.Config
	// Cluster is the deployment that a session job names, if it was found.
	Cluster         *api.Resource
	ClusterPresence lookup.Outcome
	// Evidence answers look-ups for the rest of the request.
	Evidence *lookup.Evidence

	// Worked out on first use.
	host      *Workload
	ha        HA
	stateDirs []config.Value
	memory    [2]*Memory
	history   *History
	derived   []any
}

// Resolve works out how r would run.
func Resolve(r *api.Resource, evidence *lookup.Evidence) *Workload {
	if r.Kind != api.KindSessionJob || r.Spec == nil || r.Spec.DeploymentName == "" {
		return resolve(r, evidence, nil, lookup.Unknown)
	}
	cluster, presence := Get(evidence, api.Ref{Kind: api.KindDeployment, Namespace: r.Metadata.Namespace, Name: r.Spec.DeploymentName})
	return resolve(r, evidence, cluster, presence)
}

// Hosting works out how a session job would run on w, which need not be stored yet.
func (w *Workload) Hosting(job *api.Resource) *Workload {
	hosted := resolve(job, w.Evidence, w.Resource, lookup.Found)
	if w.Is(SessionCluster) {
		hosted.host = w
	}
	return hosted
}

// Unhosted works out how a session job would look if its cluster were not there.
func (w *Workload) Unhosted() *Workload { return resolve(w.Resource, w.Evidence, nil, lookup.Absent) }

// Edited works out how another version of w's resource would run in the same environment.
func (w *Workload) Edited(r *api.Resource) *Workload {
	if r.Spec != nil && r.Spec.DeploymentName != w.Spec.DeploymentName {
		return Resolve(r, w.Evidence)
	}
	return resolve(r, w.Evidence, w.Cluster, w.ClusterPresence)
}

func resolve(r *api.Resource, evidence *lookup.Evidence, cluster *api.Resource, presence lookup.Outcome) *Workload {
	w := &Workload{Resource: r, Spec: r.RunSpec(), Shape: shapeOf(r), ClusterPresence: presence, Evidence: evidence}
	w.Operator = operatorOf(evidence, r.Metadata.Namespace)
	if w.Spec == nil {
		w.Spec = &api.Spec{}
	}
	inherited := config.Layer{Origin: config.FromSessionCluster}
	if presence == lookup.Found && cluster.Spec != nil {
		w.Cluster = cluster
		inherited.Entries, inherited.Placeholders = cluster.Spec.FlinkConfiguration.Entries, cluster.FromFile()
		inherited.LeftOut = cluster.Spec.FlinkConfiguration.LeftOut
	}
	w.Version, _ = release.Parse(w.ClusterSpec().FlinkVersion)
	incomplete := w.Operator.Unreadable() || w.Spec.FlinkConfiguration.Misshapen != "" ||
		(r.Kind == api.KindSessionJob && (w.Cluster == nil || w.Cluster.Spec.Job != nil))
	own := w.Spec.FlinkConfiguration.LeftOut
	w.Config.Resolve(w.Version, incomplete,
		config.Layer{Origin: config.FromOperator, Entries: w.Operator.DefaultsFor(r.Metadata.Namespace, w.Version)},
		inherited,
		config.Layer{Origin: config.FromManifest, Entries: w.Spec.FlinkConfiguration.Entries, Placeholders: r.FromFile(), LeftOut: own})
	if own != nil || inherited.LeftOut != nil {
		w.Config.FetchWhole = sync.OnceValue(w.wholeConfig)
	}
	w.Config.Add(w.specLayer())
	return w
}

func shapeOf(r *api.Resource) Shape {
	switch spec := r.RunSpec(); {
	case spec == nil:
		return Incomplete
	case r.Kind == api.KindSnapshot:
		return Snapshot
	case spec.Job == nil && r.Kind == api.KindDeployment:
		return SessionCluster
	case spec.Job == nil:
		return Incomplete
	case r.Kind == api.KindSessionJob:
		return SessionJob
	}
	return Application
}

// Is reports whether w has one of the shapes.
func (w *Workload) Is(shapes Shape) bool { return w.Shape&shapes != 0 }

// ClusterSpec is the spec of the cluster that w runs on: its own, or its session cluster's.
func (w *Workload) ClusterSpec() *api.Spec {
	if w.Cluster != nil {
		return w.Cluster.Spec
	}
	return w.Spec
}

// Field is a place in the spec that runs, such as "job.parallelism".
func (w *Workload) Field(path string) api.Field {
	return api.Field{Path: w.Resource.SpecPath() + "." + path}
}

// ConfigField is the place of a key in flinkConfiguration.
func (w *Workload) ConfigField(key string) api.Field {
	return api.Field{Path: w.Resource.SpecPath() + ".flinkConfiguration", Key: key}
}

// ExactOptions reports whether the option table is that of w's own Flink version.
func (w *Workload) ExactOptions() bool { return w.Version.Known() && option.Exact(w.Version) }

// UpgradeMode is empty for a workload that is no job.
func (w *Workload) UpgradeMode() api.UpgradeMode {
	if !w.Is(Jobs) {
		return ""
	}
	return cmp.Or(w.Spec.Job.UpgradeMode, api.ModeStateless)
}

// Stateful reports whether w is a job that keeps its state across upgrades.
func (w *Workload) Stateful() bool { return w.UpgradeMode().Stateful() }

// Batch reports whether w is set to run in batch mode, or lets its sources decide.
// A job that does that and keeps its state across upgrades is a streaming one.
func (w *Workload) Batch() bool {
	mode := w.Config.Get(config.RuntimeMode)
	return mode.Origin != config.FromNowhere && !mode.Is("streaming") && !(mode.Is("automatic") && w.Stateful())
}

// ClusterName is the name of w's cluster. A blue/green deployment's is that of its first side.
func (w *Workload) ClusterName() string {
	name := w.Resource.Metadata.Name
	if name == "" {
		name = w.Resource.Metadata.GenerateName + "x"
	}
	if w.Resource.Kind == api.KindBlueGreen {
		return name + api.BlueSuffix
	}
	return name
}

// ClusterNames adds a blue/green deployment's second side to ClusterName.
func (w *Workload) ClusterNames() []string {
	if w.Resource.Kind == api.KindBlueGreen {
		return []string{w.ClusterName(), w.Resource.Metadata.Name + api.GreenSuffix}
	}
	return []string{w.ClusterName()}
}

// OnEMR reports whether Amazon EMR's operator runs w. It supplies the image, the
// service account and high availability.
func (w *Workload) OnEMR() bool {
	spec := w.ClusterSpec()
	return spec.EMRReleaseLabel != "" || spec.ExecutionRoleARN != "" ||
		spec.JobManager.HighAvailabilityEnabled.Set || spec.JobManager.StorageDir != ""
}

// OnVendor reports whether EMR's or IBM's operator runs w. Each supplies the image and the
// Flink version, and may add to the pods.
func (w *Workload) OnVendor() bool {
	_, licensedByIBM := w.ClusterSpec().FlinkConfiguration.Entries.Below("license")
	return licensedByIBM || w.OnEMR()
}

// Ingresses yields w's ingress and, for blue/green, the parent's own, each with its path in the resource.
func (w *Workload) Ingresses() iter.Seq2[string, *api.Ingress] {
	return func(yield func(string, *api.Ingress) bool) {
		if w.Spec.Ingress != nil && !yield(w.Field("ingress").Path, w.Spec.Ingress) {
			return
		}
		if parent := w.Resource.Spec; w.Resource.Kind == api.KindBlueGreen && parent != nil && parent.Ingress != nil {
			yield("spec.ingress", parent.Ingress)
		}
	}
}

// Once remembers what a package above this one has worked out about w. It keeps one value of each type.
func Once[T any](w *Workload, derive func(*Workload) T) T {
	for _, derived := range w.derived {
		if value, ok := derived.(T); ok {
			return value
		}
	}
	value := derive(w)
	w.derived = append(w.derived, value)
	return value
}
