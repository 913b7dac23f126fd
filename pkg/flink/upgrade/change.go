// Package upgrade works out what a change does to a running job, and which state the job then starts from.
//
// Everything is measured against the job as it runs, not as it was last written: see Workload.Running.
// The package may import workload, pod and the packages below them.
package upgrade

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Effect is what the operator does to a cluster or job when its spec changes.
type Effect int

// The strongest difference between two specs decides.
const (
	Nothing Effect = iota
	RescaleInPlace
	Restart
)

func (e Effect) String() string { return [...]string{"nothing", "rescale in place", "restart"}[e] }

// Change is one version of a workload replacing another.
type Change struct {
	// Old is the stored version, with its status. It is nil for a new resource.
	Old, New *workload.Workload
}

// Plan is what the operator would do to turn old into next.
func Plan(old, next *workload.Workload) Change { return Change{Old: old, New: next} }

// outcome is what has been worked out about the change from one old version.
type outcome struct {
	old    *workload.Workload
	effect *Effect
	state  *State
}

func (c Change) outcome() *outcome {
	known := workload.Once(c.New, func(*workload.Workload) *[]*outcome { return new([]*outcome) })
	for _, o := range *known {
		if o.old == c.Old {
			return o
		}
	}
	o := &outcome{old: c.Old}
	*known = append(*known, o)
	return o
}

// deployed is the spec that the operator compares the new one with, or nil before the first deployment.
func (c Change) deployed() *api.Spec {
	if c.Old == nil {
		return nil
	}
	return c.Old.History().Reconciled().Spec
}

// Redeploys reports whether a new savepointRedeployNonce discards the job's state.
func (c Change) Redeploys() bool {
	if !c.New.Is(workload.Jobs) || !c.New.Spec.Job.SavepointRedeployNonce.Set {
		return false
	}
	deployed := c.deployed()
	return deployed != nil && deployed.Job != nil && deployed.Job.SavepointRedeployNonce != c.New.Spec.Job.SavepointRedeployNonce
}

// Resumes reports whether the change starts a job that was suspended.
func (c Change) Resumes() bool {
	return c.Old != nil && c.Old.Spec.Job.Suspended() && !c.New.Spec.Job.Suspended()
}

// Starts reports whether the operator starts the job or cluster anew, or for the first time.
func (c Change) Starts() bool { return !c.New.Spec.Job.Suspended() && c.Effect() == Restart }

// OfCluster reports whether a session job stays as it is, and only its cluster changes.
func (c Change) OfCluster() bool {
	return c.Old != nil && c.Old != c.New && c.Old.Resource == c.New.Resource
}

// Transitions reports whether a blue/green deployment starts a second job, which then replaces the first.
// It makes any other change in place, to the child that it has, which then upgrades like an application.
func (c Change) Transitions() bool {
	return c.New.Resource.Kind == api.KindBlueGreen && !c.patchesChild() && c.EffectOfEdit() != Nothing
}

func (c Change) patchesChild() bool {
	if c.deployed() == nil || !c.Old.Is(workload.Jobs) || !c.New.Is(workload.Jobs) {
		return false
	}
	h, phase := c.Old.History(), c.Old.Resource.Status.BlueGreenState
	if !h.Assumed && (strings.HasPrefix(phase, "TRANSITIONING_") || strings.HasPrefix(phase, "INITIALIZING_")) {
		colour := phase[strings.LastIndexByte(phase, '_')+1:]
		return strings.HasSuffix(h.Holder.Metadata.Name, "-"+strings.ToLower(colour))
	}
	return c.Old.Spec.Job.Suspended() || c.New.Spec.Job.Suspended() || h.Holder.RunSpec().Job.Suspended() ||
		(c.EffectOfEdit() == Nothing && !c.SameSpec())
}

// OperatorSetting is the value under which the operator stops the job. A key in the new spec takes effect
// at once, but one that the new spec leaves out stays in force until the job has been deployed without it.
func (c Change) OperatorSetting(setting config.Setting) config.Value {
	current := c.New
	if c.Old == nil {
		return current.Config.Get(setting)
	}
	if c.Transitions() { // the old child never gets the new spec
		current = c.Old
		if child := c.Old.History().Holder; child.Kind == api.KindDeployment && child.Spec.Source() != nil { // not just its summary
			current = workload.Resolve(child, c.Old.Evidence)
		}
	}
	switch v := current.Config.Get(setting); {
	case v.IsUnknown() || v.Origin >= config.FromSessionCluster:
		return v
	case !current.Is(workload.SessionJob):
		return c.Old.Running().Config.Get(setting)
	case c.Old.Host() != nil: // a session job's own keys always come from its new spec
		return c.Old.Host().Running().Config.Get(setting)
	default:
		return v
	}
}

// Describe says in a few words what happens.
func (c Change) Describe() string {
	if c.Old == nil && c.New.Is(workload.SessionCluster) {
		return "the cluster starts, without jobs"
	}
	switch suspended := c.New.Spec.Job.Suspended(); {
	case c.Old == nil && suspended:
		return "nothing starts until the job is resumed"
	case c.Old == nil:
		return "the job starts"
	case suspended && c.Old.Spec.Job.Suspended():
		return "no restart: the job stays suspended"
	case suspended:
		return "the job is suspended"
	case c.Resumes():
		return "the job resumes"
	case c.Effect() == Nothing:
		return "no restart"
	case c.Effect() == RescaleInPlace:
		return "rescales in place, with no new deployment"
	case c.New.Is(workload.SessionCluster):
		return "the cluster restarts, and every job on it"
	case c.State().Where == Unreachable:
		return "no restart: the job is stuck, and the operator will not carry this out"
	case c.Transitions():
		return "the job restarts as a second deployment, which then replaces the first"
	}
	return "the job restarts"
}
