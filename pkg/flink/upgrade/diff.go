package upgrade

import (
	"bytes"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Effect is what the change does to the running cluster or job. It includes the
// earlier edits that the operator has yet to carry out.
func (c Change) Effect() Effect {
	o := c.outcome()
	if o.effect == nil {
		o.effect = new(c.effect())
	}
	return *o.effect
}

func (c Change) effect() Effect {
	deployed := c.deployed()
	switch {
	case c.Old == nil:
		return Restart
	case c.OfCluster():
		return Nothing
	case deployed == nil:
		return c.EffectOfEdit()
	case c.New.Resource.Kind == api.KindBlueGreen && !c.patchesChild():
		if c.EffectOfEdit() == Nothing {
			return Nothing
		}
		return Restart
	case c.Redeploys():
		return Restart
	}
	return c.effectFrom(deployed)
}

// EffectOfEdit compares the new spec with the old one alone, as a blue/green deployment does.
func (c Change) EffectOfEdit() Effect {
	if c.Old == nil {
		return Restart
	}
	if old, next := c.Old.Spec.Job, c.New.Spec.Job; old != nil && next != nil &&
		next.SavepointRedeployNonce.Set && next.SavepointRedeployNonce != old.SavepointRedeployNonce {
		return Restart
	}
	return c.effectFrom(c.Old.Spec)
}

// OnlyScales reports whether the edit would restart nothing, were it not for the job's parallelism and number of TaskManagers.
func (c Change) OnlyScales() bool {
	scaled, next := *c.Old.Spec, c.New.Spec
	if scaled.Job != nil && next.Job != nil {
		job := *scaled.Job
		job.Parallelism, scaled.Job = next.Job.Parallelism, &job
	}
	scaled.TaskManager.Replicas = next.TaskManager.Replicas
	isOverride := func(e api.Entry) bool { return e.Key == string(config.VertexOverrides) }
	scaled.FlinkConfiguration = scaled.FlinkConfiguration.Without(isOverride)
	for _, override := range next.FlinkConfiguration.Entries.All(string(config.VertexOverrides)) {
		scaled.FlinkConfiguration = scaled.FlinkConfiguration.With(override.Key, override.Text)
	}
	return Plan(c.Old.Edited(c.Old.Resource.WithRunSpec(&scaled)), c.New).EffectOfEdit() == Nothing
}

func (c Change) effectFrom(old *api.Spec) Effect {
	next := c.New.Spec
	switch {
	case next.RestartNonce.Set && next.RestartNonce != old.RestartNonce,
		old.Job.Suspended() != next.Job.Suspended(),
		old.Mode != next.Mode,
		old.Image != next.Image,
		old.FlinkVersion != next.FlinkVersion,
		!reflect.DeepEqual(old.ServiceAccount, next.ServiceAccount):
		return Restart
	}
	effect := max(c.configEffect(old), c.scaleEffect(old))
	if effect == Restart || !c.sameOtherFields(old) {
		return Restart
	}
	return effect
}

func (c Change) sameOtherFields(old *api.Spec) bool {
	// The operator writes a spec in its own way, such as 500m for 0.5 CPUs. Once it has
	// seen the stored spec, that is the better one to compare with.
	if h := c.Old.History(); c.Old.Resource.Kind == api.KindBlueGreen ||
		(h.ObservedGeneration > 0 && h.ObservedGeneration == c.Old.Resource.Metadata.Generation) {
		if sameOtherFields(c.Old.Spec, c.New.Spec) {
			return true
		}
	}
	return sameOtherFields(old, c.New.Spec)
}

func (c Change) configEffect(oldSpec *api.Spec) Effect {
	effect := Nothing
	old, next := oldSpec.FlinkConfiguration.Entries, c.New.Spec.FlinkConfiguration.Entries
	for _, entries := range [...]api.Entries{old, next} {
		for _, entry := range entries {
			if config.IsOperatorKey(entry.Key) || strings.HasPrefix(entry.Key, "parallelism.default") || sameText(old, next, entry.Key) {
				continue
			}
			if !strings.HasPrefix(entry.Key, string(config.VertexOverrides)) {
				return Restart
			}
			if c.Old.Config.Bool(config.AutoscalerEnabled) != truth.No && sameText(c.Old.Spec.FlinkConfiguration.Entries, next, entry.Key) {
				continue // the autoscaler's own
			}
			if !rescalesVertices(c.Old) || dropsOverride(c.Old.Running(), c.New) {
				return Restart
			}
			effect = RescaleInPlace
		}
	}
	return effect
}

func sameText(a, b api.Entries, key string) bool {
	if a, b = a.All(key), b.All(key); len(a) == 0 || len(b) == 0 {
		return len(a) == len(b)
	}
	return a[len(a)-1].Text == b[len(b)-1].Text
}

func rescalesVertices(w *workload.Workload) bool {
	return !w.ClusterSpec().Standalone() && w.Version.AtLeast(1, 18) &&
		w.Config.Get(config.Scheduler).Is("adaptive") && w.Config.Bool(config.InPlaceScaling) != truth.No
}

// dropsOverride reports whether a vertex goes back to the job's own parallelism, which only a restart can work out.
func dropsOverride(old, next *workload.Workload) bool {
	before, _ := value.Map(old.Config.Get(config.VertexOverrides).Text)
	after, _ := value.Map(next.Config.Get(config.VertexOverrides).Text)
	for vertex := range before {
		if _, kept := after[vertex]; !kept {
			return true
		}
	}
	return false
}

func (c Change) scaleEffect(old *api.Spec) Effect {
	next := c.New.Spec
	switch {
	case parallelismIn(old) == parallelismIn(next) && old.TaskManager.Replicas == next.TaskManager.Replicas:
		return Nothing
	case next.Standalone() && c.Old.Reactive(): // without that, not even a session cluster is scaled in place
		return RescaleInPlace
	}
	return Restart
}

func parallelismIn(spec *api.Spec) (n int64) {
	if spec.Job != nil {
		n, _ = spec.Job.Parallelism.Int()
	}
	return n
}

// settledFields either restart nothing or are compared in their typed form.
var settledFields = map[string][]string{
	"": {"flinkConfiguration", "restartNonce", "mode", "image", "serviceAccount"},
	"job": {
		"upgradeMode", "initialSavepointPath", "allowNonRestoredState", "savepointTriggerNonce", "checkpointTriggerNonce",
		"autoscalerResetNonce", "savepointRedeployNonce", "parallelism", "state",
	},
	"taskManager": {"replicas"},
}

func sameOtherFields(a, b *api.Spec) bool {
	return bytes.Equal(a.Source(), b.Source()) || reflect.DeepEqual(otherFields(a), otherFields(b))
}

// otherFields is the rest of a spec, known to us or not, in a form that two spellings of the same spec share.
func otherFields(spec *api.Spec) any {
	var fields map[string]any
	if json.Unmarshal(spec.Source(), &fields, api.DecodeOptions) != nil {
		return nil
	}
	for parent, names := range settledFields {
		within := fields
		if parent != "" {
			within, _ = fields[parent].(map[string]any)
		}
		for _, name := range names {
			delete(within, name)
		}
	}
	if jobManager, _ := fields["jobManager"].(map[string]any); jobManager["replicas"] == 1.0 {
		delete(jobManager, "replicas")
	}
	return normalised(fields, false)
}

// emptyByDefault are the maps of a pod template that the operator reads as empty when they are absent.
// For any other field, {} differs from null, and going from one to the other restarts the job.
var emptyByDefault = []string{"labels", "annotations", "nodeSelector", "limits", "requests", "matchLabels", "volumeAttributes", "overhead"}

// normalised drops what the operator cannot tell from an absent field, and writes numbers as text.
func normalised(node any, inPodTemplate bool) any {
	switch node := node.(type) {
	case float64:
		return strconv.FormatFloat(node, 'f', -1, 64)
	case map[string]any:
		for name, child := range node {
			fields, isMap := child.(map[string]any)
			if name == "podTemplate" {
				delete(fields, "apiVersion")
				delete(fields, "kind")
			}
			node[name] = normalised(child, inPodTemplate || name == "podTemplate")
			if node[name] == nil || (inPodTemplate && isMap && len(fields) == 0 && slices.Contains(emptyByDefault, name)) {
				delete(node, name)
			}
		}
	case []any:
		for i, child := range node {
			node[i] = normalised(child, inPodTemplate)
		}
		if len(node) == 0 {
			return nil
		}
	}
	return node
}

// SameSpec reports whether the update leaves the stored spec as it is.
func (c Change) SameSpec() bool {
	old, next := c.Old.Resource.Spec, c.New.Resource.Spec
	if old == nil || next == nil || old == next {
		return old == next
	}
	if !reflect.DeepEqual(c.Old.Spec.FlinkConfiguration, c.New.Spec.FlinkConfiguration) || c.scaleEffect(c.Old.Spec) != Nothing ||
		!reflect.DeepEqual(c.Old.Spec.ServiceAccount, c.New.Spec.ServiceAccount) {
		return false // edits made in memory leave the source behind
	}
	if bytes.Equal(old.Source(), next.Source()) {
		return true
	}
	var a, b any
	return json.Unmarshal(old.Source(), &a, api.DecodeOptions) == nil && json.Unmarshal(next.Source(), &b, api.DecodeOptions) == nil &&
		reflect.DeepEqual(a, b)
}
