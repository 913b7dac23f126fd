package dryrun

import (
	"bytes"
	"maps"
	"math"
	"reflect"

	"github.com/flink-guard/flink-guard/internal/report"

	"github.com/go-json-experiment/json"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// changes reports whether a step alters the spec, or an annotation that steers flink-guard.
// Labels do not count, as Helm changes them on every resource with each version of a chart.
func (s *Step) changes() bool {
	if s.Old == nil {
		return true
	}
	was, is := s.Old.Annotations(), s.Resource.Annotations()
	if was.Acknowledge != is.Acknowledge || was.SkipDefaults != is.SkipDefaults ||
		(is.StateMaxParallelism != "" && is.StateMaxParallelism != was.StateMaxParallelism) {
		return true
	}
	if s.former != nil && !s.former.fromCluster() { // what Old was given is a guess, so only the files count
		return !sameSpec(s.former.Resource, s.Resource)
	}
	return !sameSpec(s.Old, s.Object)
}

func sameSpec(a, b *api.Resource) bool {
	sourceA, sourceB := a.JSON(), b.JSON()
	if bytes.Equal(sourceA, sourceB) {
		return true
	}
	var x, y struct {
		Spec any `json:"spec"`
	}
	return json.Unmarshal(sourceA, &x, api.DecodeOptions) == nil && json.Unmarshal(sourceB, &y, api.DecodeOptions) == nil &&
		reflect.DeepEqual(withoutNulls(x.Spec), withoutNulls(y.Spec))
}

// withoutNulls drops the fields that the API server would.
func withoutNulls(value any) any {
	if fields, isMap := value.(map[string]any); isMap {
		maps.DeleteFunc(fields, func(_ string, field any) bool { return withoutNulls(field) == nil })
	}
	return value
}

// Effect says what a step does to its job and its pods.
func (r *Run) Effect(s *Step) *report.Plan { return r.planOf(s, &renames{}) }

func (r *Run) planOf(s *Step, renames *renames) *report.Plan {
	change := r.Change(s)
	plan := &report.Plan{Action: report.Update, Before: &report.Size{}, After: sizeOf(change.New)}
	if s.Old == nil {
		plan.Action, plan.Effect = report.Create, "it is created"
		if predecessor, renamed := renames.predecessors[s.Resource.Ref()]; renamed && predecessor.certain {
			plan.Effect = "it replaces " + predecessor.step.Resource.Ref().String()
		}
		if change.New.Is(workload.Jobs) && !change.New.Spec.Job.Suspended() {
			plan.StartsFrom = change.State().String()
		}
		return plan
	}

	if s.former != nil { // with its session cluster and the operator's defaults as they were
		plan.Before = sizeOf(r.before.Resolve(s.Old))
	} else {
		plan.Before = sizeOf(change.Old)
	}
	if !change.New.Is(workload.Runnable) {
		plan.Effect = "it is updated"
		return plan
	}
	starts := change.Starts() && change.State().Where != upgrade.Unreachable
	plan.Effect, plan.Restarts = change.Describe(), starts && !change.Old.Spec.Job.Suspended()
	if _, explicit := r.Resolve(s.Resource).ExplicitMaxParallelism(); explicit {
		if old, possible := r.createdToFit(s); possible && r.Change(r.after(s, old)).Effect() == upgrade.Nothing {
			plan.Effect, plan.Restarts, starts = "no restart if the live job already has this max parallelism (--cluster can tell)", false, false
		}
	}
	if plan.Starts = starts; starts && change.New.Is(workload.Jobs) {
		plan.StartsFrom = change.State().String()
	}
	return plan
}

// sizeOf counts each pod once. A native session cluster starts TaskManagers for its jobs, so there they
// count for the jobs. A standalone one has them anyway.
func sizeOf(w *workload.Workload) *report.Size {
	if !w.Is(workload.Runnable) || w.Spec.Job.Suspended() || (w.Is(workload.SessionJob) && w.ClusterSpec().Standalone()) {
		return &report.Size{}
	}
	taskManagers, counted := w.TaskManagers()
	if w.Is(workload.SessionJob) {
		cpu, cpuKnown := pod.CPU(w, workload.TaskManager)
		memory, memoryKnown := pod.Memory(w, workload.TaskManager)
		if !counted || !cpuKnown || !memoryKnown {
			return nil
		}
		return &report.Size{Pods: taskManagers, CPU: float64(taskManagers) * cpu, Memory: float64(taskManagers) * memory}
	}
	jobManagers, _ := w.JobManagers()
	cpu, cpuKnown := pod.TotalCPU(w)
	memory, memoryKnown := pod.TotalMemory(w)
	if !cpuKnown || !memoryKnown || math.IsInf(cpu, 0) || math.IsNaN(cpu) {
		return nil
	}
	return &report.Size{Pods: jobManagers + taskManagers, CPU: cpu, Memory: memory}
}
