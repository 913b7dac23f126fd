package flink

import (
	"iter"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// MainContainer is the name of the container that runs Flink.
const MainContainer = "flink-main-container"

// PodTemplate is a podTemplate field. Templates are large, so it is decoded on first use.
type PodTemplate struct {
	source raw
	// slim stands in for the source in a Slim copy.
	slim *Pod
}

// UnmarshalJSONFrom only notes where the template is.
func (t *PodTemplate) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	return t.source.UnmarshalJSONFrom(dec)
}

func (t PodTemplate) given() bool { return t.source != nil || t.slim != nil }

func (t PodTemplate) decode() Pod {
	if t.source == nil {
		return valueOr(t.slim)
	}
	var template struct {
		Spec Pod `json:"spec"`
	}
	if json.Unmarshal(t.source, &template, DecodeOptions) != nil {
		return Pod{Incomplete: true}
	}
	return template.Spec
}

// Pod is the part of a pod's spec that tells where state and credentials are.
type Pod struct {
	Containers     []Container `json:"containers"`
	InitContainers []Container `json:"initContainers"`
	Volumes        []Volume    `json:"volumes"`
	// Incomplete is true when more may be in a template that cannot be seen.
	Incomplete bool `json:"-"`
}

// Container is a container of a Pod.
type Container struct {
	Name         string   `json:"name"`
	Env          []EnvVar `json:"env"`
	EnvFrom      raw      `json:"envFrom"`
	VolumeMounts []Mount  `json:"volumeMounts"`
}

// EnvVar is an environment variable. Its Value is empty unless it is a literal.
type EnvVar struct {
	Name  string `json:"name"`
	Value Scalar `json:"value"`
}

// Mount is a volume mount.
type Mount struct {
	Name      string `json:"name"`
	MountPath string `json:"mountPath"`
}

// Volume is a pod's volume.
type Volume struct {
	Name string `json:"name"`
	// Sources has one key, such as emptyDir, unless merging has added another.
	Sources map[string]raw `json:",embed"` //nolint:staticcheck // It knows only encoding/json's options.
}

// Types are the sources that are not null, in order. A pod is valid only with at most one.
func (v Volume) Types() (types []string) {
	for name, source := range v.Sources {
		if source != nil {
			types = append(types, name)
		}
	}
	slices.Sort(types)
	return types
}

// Main is the container that runs Flink, or an empty one.
func (p Pod) Main() Container {
	if i := slices.IndexFunc(p.Containers, func(c Container) bool { return c.Name == MainContainer }); i >= 0 {
		return p.Containers[i]
	}
	return Container{}
}

var podTemplatePaths = [...]string{"podTemplate", "jobManager.podTemplate", "taskManager.podTemplate"}

var noTemplates [3]Pod

func (w *Workload) decodedTemplates() *[3]Pod {
	if w.templates == nil && !w.Spec.PodTemplate.given() && !w.Spec.JobManager.PodTemplate.given() && !w.Spec.TaskManager.PodTemplate.given() {
		return &noTemplates
	}
	if w.templates == nil {
		w.templates = &[3]Pod{w.Spec.PodTemplate.decode(), w.Spec.JobManager.PodTemplate.decode(), w.Spec.TaskManager.PodTemplate.decode()}
	}
	return w.templates
}

// PodTemplates yields w's own templates as they are written, each with its path in the spec.
func (w *Workload) PodTemplates() iter.Seq2[string, Pod] {
	return func(yield func(string, Pod) bool) {
		for i, pod := range w.decodedTemplates() {
			if !yield(podTemplatePaths[i], pod) {
				return
			}
		}
	}
}

var podTemplateFiles = [...]Setting{"kubernetes.pod-template-file.jobmanager", "kubernetes.pod-template-file.taskmanager"}

// Pod is the role's template merged over the common one, as the operator does it.
func (w *Workload) Pod(role *Role) Pod {
	host := w.Host()
	if host == nil {
		return Pod{Incomplete: true}
	}
	templates, byName := host.decodedTemplates(), host.Config.Bool(MergeArraysByName)
	pod := mergePods(templates[0], templates[1+role.index], byName == Yes)
	pod.Incomplete = pod.Incomplete || byName == Maybe || !host.Config.Get(podTemplateFiles[role.index]).IsUnset()
	return pod
}
