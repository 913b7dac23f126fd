package cel

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// figure is a computed value that a custom rule can read. Each is a variable of its own, such as
// job.slots, so it is type-checked and worked out only when read.
type figure struct {
	name string
	kind *cel.Type
	read func(w *workload.Workload) (value ref.Val, known bool)
}

// A figure that does not apply, such as a session cluster's parallelism, is zero.
var figures = []figure{
	{"job.parallelism", cel.IntType, func(w *workload.Workload) (ref.Val, bool) {
		p := w.WidestParallelism()
		return types.Int(p.N), p.Known || !w.Is(workload.Jobs)
	}},
	{"job.maxParallelism", cel.IntType, func(w *workload.Workload) (ref.Val, bool) {
		most, set := w.ExplicitMaxParallelism()
		return types.Int(most), set || w.Config.Get(config.MaxParallelism).IsUnset()
	}},
	{"job.slots", cel.IntType, func(w *workload.Workload) (ref.Val, bool) { return count(w.Slots()) }},
	{"job.taskManagers", cel.IntType, func(w *workload.Workload) (ref.Val, bool) {
		n, known := w.TaskManagers()
		return count(n, known || w.OnDemand())
	}},
	{"job.jobManagers", cel.IntType, func(w *workload.Workload) (ref.Val, bool) { return count(w.JobManagers()) }},
	{"job.cpu", cel.DoubleType, func(w *workload.Workload) (ref.Val, bool) {
		cores, known := pod.TotalCPU(w)
		return types.Double(cores), known
	}},
	{"job.memory", cel.IntType, func(w *workload.Workload) (ref.Val, bool) {
		bytes, known := pod.TotalMemory(w)
		return types.Int(min(bytes, 1<<62)), known
	}},
	{"job.checkpointInterval", cel.DurationType, func(w *workload.Workload) (ref.Val, bool) {
		interval, set := w.CheckpointInterval()
		return types.Duration{Duration: interval}, set || w.Config.Get(config.CheckpointInterval).IsUnset()
	}},
	{"job.upgradeMode", cel.StringType, func(w *workload.Workload) (ref.Val, bool) {
		mode := string(w.UpgradeMode())
		return types.String(mode), !w.Resource.Unresolved(mode)
	}},
	{"job.stateful", cel.BoolType, func(w *workload.Workload) (ref.Val, bool) {
		return types.Bool(w.Stateful()), !w.Resource.Unresolved(string(w.UpgradeMode()))
	}},
	{"job.highAvailability", cel.BoolType, func(w *workload.Workload) (ref.Val, bool) {
		on := w.HA().On()
		return types.Bool(on == truth.Yes), on != truth.Maybe
	}},
	{"job.sessionCluster", cel.BoolType, func(w *workload.Workload) (ref.Val, bool) {
		return types.Bool(w.Is(workload.SessionCluster)), true
	}},
	{"job.flinkMajor", cel.IntType, func(w *workload.Workload) (ref.Val, bool) { return types.Int(w.Version.Major), w.Version.Known() }},
	{"job.flinkMinor", cel.IntType, func(w *workload.Workload) (ref.Val, bool) { return types.Int(w.Version.Minor), w.Version.Known() }},
}

func count(n int64, known bool) (ref.Val, bool) { return types.Int(n), known }

// variables is the cel.Activation of one workload. It builds only what an expression reads.
type variables struct {
	workload    *workload.Workload
	previous    *api.Resource
	object, old jsonNode
	config      configMap
	doubts      doubts
}

// variablesOf returns the variables shared by all the custom rules that look at one workload.
func variablesOf(s *rule.Subject) *variables {
	v := workload.Once(s.Workload, func(w *workload.Workload) *variables {
		v := &variables{workload: w}
		v.config = configMap{config: &w.Config, doubts: &v.doubts}
		return v
	})
	var previous *api.Resource
	if s.Change.Old != nil {
		previous = s.Change.Old.Resource
	}
	if previous != v.previous {
		v.previous, v.old = previous, jsonNode{}
	}
	return v
}

func (*variables) Parent() cel.Activation { return nil }

func (v *variables) ResolveName(name string) (any, bool) {
	switch name {
	case "object":
		return v.object.of(v.workload.Resource, &v.doubts), true
	case "oldObject":
		return v.old.of(v.previous, &v.doubts), true
	case "spec":
		spec := v.object.of(v.workload.Resource, &v.doubts)
		for field := range strings.SplitSeq(v.workload.Resource.SpecPath(), ".") {
			if fields, ok := spec.(traits.Mapper); ok {
				spec = fields.Get(types.String(field))
			}
		}
		return spec, true
	case "images":
		images := imagesOf(v.workload)
		if slices.ContainsFunc(images, v.workload.Resource.Unresolved) {
			return v.doubts.unknown("an image with a placeholder"), true
		}
		return types.NewStringList(types.DefaultTypeAdapter, images), true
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
		return v.doubts.unknown(name), true
	}
	return nil, false
}

// ErrUnknown marks an expression that could not be decided because something that it reads is unknown.
// Any other error, such as a missing field, is the resource's fault.
var ErrUnknown = errors.New("is unknown")

// doubts is what the evaluation under way could not read.
type doubts struct {
	met error
	// skipped is an error met inside a list or map. CEL's "in" and "==" pass over those, so a false result proves nothing.
	skipped error
}

// unknown is an error to CEL, so || and && still give an answer when it does not matter.
func (d *doubts) unknown(what string) ref.Val {
	d.met = fmt.Errorf("%s %w", what, ErrUnknown)
	return types.WrapErr(d.met)
}

func (d *doubts) unknownMember(what string) ref.Val {
	value := d.unknown(what)
	d.skipped = d.met
	return value
}

// imagesOf is empty for a session job, which runs none of its own.
func imagesOf(w *workload.Workload) []string {
	if !w.Is(workload.Clusters) {
		return nil
	}
	images := pod.Images(w)
	// Flink then pulls its stock image. Leaving that out would be a way round a rule about registries.
	if image, _ := pod.Image(w, workload.JobManager); image == "" && !w.OnVendor() {
		images = append(images, "apache/flink")
	}
	return images
}
