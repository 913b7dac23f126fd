package workload

import (
	"slices"
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

// specField is a field of the spec that the operator writes over a configuration key.
type specField struct {
	setting config.Setting
	// of are the shapes whose own spec has the field. A session job takes a cluster's field from its cluster.
	of   Shape
	read func(*api.Spec) api.Scalar
	path string
}

var specFields = [...]specField{
	{"kubernetes.container.image", Clusters, func(s *api.Spec) api.Scalar { return given(s.Image) }, "image"},
	{"kubernetes.container.image.pull-policy", Clusters, func(s *api.Spec) api.Scalar { return given(s.ImagePullPolicy) }, "imagePullPolicy"},
	{config.ServiceAccount, Clusters, func(s *api.Spec) api.Scalar { return given(ptr.Deref(s.ServiceAccount, "")) }, "serviceAccount"},
	{jobManagerReplicas, Clusters, func(s *api.Spec) api.Scalar { return s.JobManager.Replicas }, "jobManager.replicas"},
	{config.IgnoreUnclaimed, Jobs, func(s *api.Spec) api.Scalar { return s.Job.AllowNonRestoredState }, "job.allowNonRestoredState"},
}

func given(text string) api.Scalar { return api.Scalar{Text: text, Set: text != ""} }

// specLayer is the top layer of the configuration. The parallelism in it depends on the layers below.
func (w *Workload) specLayer() config.Layer {
	layer := config.Layer{Origin: config.FromSpec, Placeholders: w.Resource.FromFile() || (w.Cluster != nil && w.Cluster.FromFile())}
	if !w.Is(Runnable) {
		return layer
	}
	layer.Entries = make(api.Entries, 0, 10)
	add := func(setting config.Setting, text string, known bool) {
		key := string(setting)
		// The operator writes this one in its old spelling only, so the new one wins over the field.
		if o := w.Config.Options().Lookup(key); o != nil && setting != config.IgnoreUnclaimed {
			key = o.Key
		}
		layer.Entries = append(layer.Entries, api.Entry{Key: key, Text: text, Doubtful: !known})
	}
	for _, field := range specFields {
		spec := w.ClusterSpec()
		if field.of == Jobs {
			if spec = w.Spec; !w.Is(Jobs) {
				continue
			}
		}
		if v := field.read(spec); v.Set {
			add(field.setting, v.Text, true)
		}
	}
	for _, role := range Roles {
		process := role.In(w.ClusterSpec())
		if size := process.Memory(); size.Set {
			text, known := asFlinkSize(size.Text)
			add(config.Setting(role.ProcessSize), text, known)
		}
		if cores := process.CPU(); cores.Set {
			n, known := ParseQuantity(cores.Text)
			add(role.cpu, strconv.FormatFloat(n, 'g', -1, 64), known)
		}
	}
	if p := w.Parallelism(); w.Is(Jobs) && (w.Spec.Job.Parallelism.Set || p.Source != ByJob) {
		add(config.DefaultParallelism, strconv.FormatInt(p.N, 10), p.Known)
	}
	layer.Entries.Sort()
	return layer
}

// asFlinkSize turns a Kubernetes quantity such as 2Gi into 2g, and leaves Flink's own sizes as they are.
func asFlinkSize(text string) (string, bool) {
	if _, err := value.Memory(text); err == nil {
		return text, true
	}
	size, err := value.ResourceMemory(text)
	if err != nil {
		return text, false
	}
	return value.FormatMemory(size), true
}

// FieldOf is the place in w's resource that sets v, or would.
func (w *Workload) FieldOf(v config.Value) api.Field {
	is := func(setting config.Setting) bool {
		return v.Key == string(setting) || (v.Option != nil && slices.Contains(v.Option.Spellings, string(setting)))
	}
	switch {
	case v.Origin != config.FromSpec:
		return w.ConfigField(v.Key)
	case is(config.DefaultParallelism):
		return w.ParallelismField(w.Parallelism())
	case w.Is(SessionJob) && !is(config.IgnoreUnclaimed):
		return w.Field("deploymentName")
	}
	for _, field := range specFields {
		if is(field.setting) {
			return w.Field(field.path)
		}
	}
	for _, role := range Roles {
		if is(role.cpu) {
			return w.CPUField(role)
		} else if v.Key == role.ProcessSize {
			return w.MemoryField(role)
		}
	}
	return w.ConfigField(v.Key)
}

// CPUField is the place in w's resource that sets the role's CPU, or would.
func (w *Workload) CPUField(role *Role) api.Field {
	if role == TaskManager && w.startsTaskManagers() && w.Config.Get(TaskManagerCores).IsSet() {
		return w.ConfigField(string(TaskManagerCores))
	}
	_, parent := role.In(w.Spec).Amount("cpu")
	return w.Field(role.Field + "." + parent + ".cpu")
}
