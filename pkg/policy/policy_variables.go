package policy

import (
	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

// figure is a derived figure that a custom rule can read. Each is a variable of its own, such as
// job.slots, so it is type-checked and worked out only when read.
type figure struct {
	name string
	kind *cel.Type
	read func(w *flink.Workload) (value ref.Val, known bool)
}

// A figure that does not apply, such as a session cluster's parallelism, is zero.
var figures = []figure{
	{"job.parallelism", cel.IntType, func(w *flink.Workload) (ref.Val, bool) {
		p := w.WidestParallelism()
		return types.Int(p.N), p.Known || !w.Is(flink.Jobs)
	}},
	{"job.maxParallelism", cel.IntType, func(w *flink.Workload) (ref.Val, bool) {
		pin, pinned := w.Pin()
		return types.Int(pin), pinned || w.Config.Get(flink.MaxParallelism).IsUnset()
	}},
	{"job.slots", cel.IntType, func(w *flink.Workload) (ref.Val, bool) { return count(w.Slots()) }},
	{"job.taskManagers", cel.IntType, func(w *flink.Workload) (ref.Val, bool) {
		if w.Is(flink.SessionCluster) && !w.Spec.Standalone() {
			return types.IntZero, true
		}
		return count(w.TaskManagers())
	}},
	{"job.jobManagers", cel.IntType, func(w *flink.Workload) (ref.Val, bool) { return count(w.JobManagers()) }},
	{"job.cpu", cel.DoubleType, func(w *flink.Workload) (ref.Val, bool) {
		cores, known := w.TotalCPU()
		return types.Double(cores), known
	}},
	{"job.memory", cel.IntType, func(w *flink.Workload) (ref.Val, bool) {
		bytes, known := w.TotalMemory()
		return types.Int(min(bytes, 1<<62)), known
	}},
	{"job.checkpointInterval", cel.DurationType, func(w *flink.Workload) (ref.Val, bool) {
		interval, set := w.CheckpointInterval()
		return types.Duration{Duration: interval}, set || w.Config.Get(flink.CheckpointInterval).IsUnset()
	}},
	{"job.upgradeMode", cel.StringType, func(w *flink.Workload) (ref.Val, bool) {
		mode := string(w.UpgradeMode())
		return types.String(mode), !w.Resource.Unresolved(mode)
	}},
	{"job.stateful", cel.BoolType, func(w *flink.Workload) (ref.Val, bool) {
		return types.Bool(w.Stateful()), !w.Resource.Unresolved(string(w.UpgradeMode()))
	}},
	{"job.highAvailability", cel.BoolType, func(w *flink.Workload) (ref.Val, bool) {
		on := w.HA().On()
		return types.Bool(on == flink.Yes), on != flink.Maybe
	}},
	{"job.sessionCluster", cel.BoolType, func(w *flink.Workload) (ref.Val, bool) {
		return types.Bool(w.Is(flink.SessionCluster)), true
	}},
	{"job.flinkMajor", cel.IntType, func(w *flink.Workload) (ref.Val, bool) { return types.Int(w.Version.Major), w.Version.Known() }},
	{"job.flinkMinor", cel.IntType, func(w *flink.Workload) (ref.Val, bool) { return types.Int(w.Version.Minor), w.Version.Known() }},
}

func count(n int64, known bool) (ref.Val, bool) { return types.Int(n), known }

// variables is the cel.Activation of one workload. It builds only what an expression reads.
type variables struct {
	workload    *flink.Workload
	previous    *flink.Resource
	object, old jsonNode
	config      configMap
	// doubt is an unknown that the evaluation under way met inside a list or map. CEL's "in" and
	// "==" pass over those, so a false result proves nothing.
	doubt error
}

// celVariables are shared by all the custom rules that look at s.
func (s *Subject) celVariables() *variables {
	if s.variables == nil || s.variables.workload != s.Workload {
		s.variables = &variables{workload: s.Workload}
		s.variables.config = configMap{config: &s.Config, doubt: &s.variables.doubt}
		if s.Change.Old != nil {
			s.variables.previous = s.Change.Old.Resource
		}
	}
	return s.variables
}

func (*variables) Parent() cel.Activation { return nil }

func (v *variables) ResolveName(name string) (any, bool) {
	switch name {
	case "object":
		return v.object.of(v.workload.Resource, &v.doubt), true
	case "oldObject":
		return v.old.of(v.previous, &v.doubt), true
	case "config":
		return &v.config, true
	}
	for _, f := range figures {
		if f.name != name {
			continue
		}
		if value, known := f.read(v.workload); known {
			return value, true
		}
		return unknown(name), true
	}
	return nil, false
}

// unknown is an error to CEL, so || and && still give an answer when it does not matter.
func unknown(what string) ref.Val { return types.NewErrFromString(what + " is unknown") }
