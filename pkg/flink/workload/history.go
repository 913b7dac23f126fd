package workload

import (
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
)

// History is what has become of a stored resource.
type History struct {
	// Status is that of the Holder.
	api.Status
	// Holder is the resource that runs the job: w's own, or the child of a blue/green deployment that has the state.
	Holder *api.Resource
	// OtherChild is the second child of a blue/green deployment, if there is one.
	OtherChild *api.Resource
	// EverStable reports whether the job has run well, and so may hold state.
	EverStable truth.Value
	// Assumed is true if there is no status to go by, so that the job is taken to run as written.
	Assumed bool

	// Worked out on first use.
	reconciled      *api.Recorded
	running, stable *Workload
}

// History reads w's status.
func (w *Workload) History() *History {
	if w.history != nil {
		return w.history
	}
	switch r := w.Resource; {
	case r.FromFile() && !r.Deployed():
		w.history = w.assumedHistory(truth.Yes)
	case r.Kind == api.KindBlueGreen:
		w.history = w.blueGreenHistory()
	default:
		w.history = historyOf(r)
	}
	return w.history
}

func historyOf(r *api.Resource) *History {
	return &History{Status: r.Status, Holder: r, EverStable: truth.Of(r.Status.Reconciliation.LastStableSpec.Exists())}
}

func (w *Workload) assumedHistory(everStable truth.Value) *History {
	return &History{Holder: w.Resource, EverStable: everStable, Assumed: true, reconciled: &api.Recorded{Spec: w.Spec}, running: w, stable: w}
}

// blueGreenHistory finds the child that has the state. The parent's own status names it only while
// that is ACTIVE or SAVEPOINTING: it is also TRANSITIONING_TO a child that it patches in place, and
// INITIALIZING_BLUE after it has given up on either.
func (w *Workload) blueGreenHistory() *History {
	state := w.Resource.Status.BlueGreenState
	if state == "" {
		return &History{Holder: w.Resource}
	}
	child := func(suffix string) (*api.Resource, lookup.Outcome) {
		return Get(w.Evidence, api.Ref{Kind: api.KindDeployment, Namespace: w.Resource.Metadata.Namespace, Name: w.Resource.Metadata.Name + suffix})
	}
	namedSuffix, otherSuffix := api.BlueSuffix, api.GreenSuffix
	if strings.HasSuffix(state, "GREEN") {
		namedSuffix, otherSuffix = api.GreenSuffix, api.BlueSuffix
	}
	named, outcome := child(namedSuffix)
	settled := strings.HasPrefix(state, "ACTIVE_") || strings.HasPrefix(state, "SAVEPOINTING_")
	if outcome != lookup.Found && outcome != lookup.Absent {
		return w.assumedHistory(max(truth.Of(settled), truth.Maybe))
	}
	other, _ := child(otherSuffix)
	if !settled && other != nil && hasRun(other) && !hasRun(named) {
		named, other = other, named
	}
	if named == nil {
		return &History{Holder: w.Resource}
	}
	if whole, _ := GetWhole(w.Evidence, named.Ref()); whole != nil {
		named = whole // the parent's new spec is compared with all of it
	}
	history := historyOf(named)
	history.OtherChild = other
	return history
}

func hasRun(r *api.Resource) bool { return r != nil && r.Status.Reconciliation.LastStableSpec.Exists() }

// Reconciled is what the operator last acted on, and compares a new spec with. Before the first deployment it has no Spec.
func (h *History) Reconciled() api.Recorded {
	if h.reconciled == nil {
		if h.reconciled = new(h.Reconciliation.LastReconciledSpec.Decode()); h.reconciled.Spec == nil {
			*h.reconciled = h.Reconciliation.LastStableSpec.Decode()
		}
	}
	return *h.reconciled
}

// Running is w with the configuration that its job runs with, or was stopped under. It lacks the edits
// that restarted nothing, and those that the operator has yet to carry out or has rolled back.
// Before the first deployment it is w itself.
func (w *Workload) Running() *Workload {
	h := w.History()
	if h.running == nil {
		spec := h.Reconciled().Spec
		if bool(h.Reconciliation.RollsBack) && h.Reconciliation.LastStableSpec.Exists() {
			spec = h.Reconciliation.LastStableSpec.Decode().Spec
		}
		if h.running = w; spec != nil {
			h.running = w.asRecorded(spec)
		}
	}
	return h.running
}

// LastStable is w as it last ran well, or nil if it never has.
func (w *Workload) LastStable() *Workload {
	h := w.History()
	if r := h.Reconciliation; h.stable == nil && (r.Stable() || (r.LastStableSpec.Exists() && !r.LastReconciledSpec.Exists())) {
		h.stable = w.Running()
	} else if h.stable == nil {
		if spec := h.Reconciliation.LastStableSpec.Decode().Spec; spec != nil {
			h.stable = w.asRecorded(spec)
		}
	}
	return h.stable
}

// asRecorded is w with a spec from its status. What the operator overwrites there is taken from w: the
// upgrade mode, the job's state, the autoscaler's overrides, and a blue/green child's ingress and restore path.
func (w *Workload) asRecorded(recorded *api.Spec) *Workload {
	spec, blueGreen := *recorded, w.Resource.Kind == api.KindBlueGreen
	if spec.Job != nil && w.Spec.Job != nil {
		job := *spec.Job
		job.UpgradeMode, job.State = w.Spec.Job.UpgradeMode, w.Spec.Job.State
		if blueGreen {
			job.InitialSavepointPath = w.Spec.Job.InitialSavepointPath
		}
		spec.Job = &job
	}
	if w.Config.Bool(config.AutoscalerEnabled) != truth.No {
		spec.FlinkConfiguration = spec.FlinkConfiguration.Without(func(e api.Entry) bool { return e.Key == string(config.VertexOverrides) })
		for _, own := range w.Spec.FlinkConfiguration.Entries.All(string(config.VertexOverrides)) {
			spec.FlinkConfiguration = spec.FlinkConfiguration.With(own.Key, own.Text)
		}
	}
	if blueGreen {
		spec.Ingress = w.Spec.Ingress
	}
	as := resolve(w.Resource.WithRunSpec(&spec), w.Evidence, w.clusterAtSubmission(), w.ClusterPresence)
	as.history = w.history
	return as
}

// clusterAtSubmission is a session job's cluster with the settings that it had when the job was submitted.
func (w *Workload) clusterAtSubmission() *api.Resource {
	if w.Cluster == nil {
		return nil
	}
	submitted := w.history.Reconciliation.Timestamp
	for _, earlier := range w.Cluster.StateRecord().Earlier {
		if submitted == 0 || submitted > earlier.Until {
			continue
		}
		spec := *w.Cluster.Spec
		spec.FlinkVersion = earlier.FlinkVersion
		for _, setting := range InheritedForLife {
			current := w.Config.Get(setting)
			spec.FlinkConfiguration = spec.FlinkConfiguration.Without(func(e api.Entry) bool { return slices.Contains(current.Option.Spellings, e.Key) })
			if text := earlier.Configuration[string(setting)]; text != "" {
				spec.FlinkConfiguration = spec.FlinkConfiguration.With(string(setting), text)
			}
		}
		return w.Cluster.WithRunSpec(&spec)
	}
	return w.Cluster
}

// InheritedForLife are the settings that shape a session job's state, and that it keeps when its cluster changes them.
var InheritedForLife = [...]config.Setting{config.StateBackend, config.MaxParallelism, config.CheckpointInterval, config.CheckpointRetention}
