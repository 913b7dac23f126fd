package pod

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Of is the role's pod as it is sent to the API server. For a session job it is its cluster's.
// It lacks what no rule reads: the main container's arguments, the operator's startup probe and its
// annotation, and the value of FLINK_TM_JVM_MEM_OPTS. An image that nothing names is empty.
func Of(w *workload.Workload, role *workload.Role) *Pod {
	host := w.Host()
	if host == nil {
		return unseen
	}
	built := &stagesOf(host).built[role.Index]
	if *built == nil {
		*built = build(host, role)
	}
	return *built
}

// builder follows Flink's decorators. It copies each list and map of the template before it adds to it.
type builder struct {
	*Pod
	main corev1.Container

	w    *workload.Workload
	role *workload.Role
	keys *roleKeys
	// settings are the entries of all layers that shape pods, lowest layer first.
	settings []config.Value
}

func build(w *workload.Workload, role *workload.Role) *Pod {
	template := Merged(w, role)
	b := &builder{
		Pod:  &Pod{PodTemplateSpec: template.PodTemplateSpec, Incomplete: template.Incomplete, OverLimit: template.OverLimit},
		main: *template.Main(), w: w, role: role, keys: keysOf(role),
	}
	for v := range w.Config.All() {
		if v.Origin != config.FromSpec && shapesPods(v.Key) {
			b.settings = append(b.settings, v)
		}
	}
	b.Spec.Volumes, b.Spec.Tolerations = slices.Clip(b.Spec.Volumes), slices.Clip(b.Spec.Tolerations)
	b.Spec.ImagePullSecrets = slices.Clip(b.Spec.ImagePullSecrets)
	b.main.Env, b.main.Ports, b.main.VolumeMounts = slices.Clip(b.main.Env), slices.Clip(b.main.Ports), slices.Clip(b.main.VolumeMounts)

	b.setMetadata()
	b.setPlacement()
	b.setAccount()
	b.setContainer()
	b.setResources()
	b.addPorts()
	b.addVariables()
	b.addVolumes()

	b.Spec.Containers = make([]corev1.Container, 0, len(template.Spec.Containers)+1)
	for _, container := range template.Spec.Containers {
		if container.Name != MainContainer {
			b.Spec.Containers = append(b.Spec.Containers, container)
		}
	}
	b.Spec.Containers = append(b.Spec.Containers, b.main)
	return b.Pod
}

// byOperator reports whether the operator's own code builds the pod, which takes less from the template than Flink's does.
func (b *builder) byOperator() bool { return b.role == workload.TaskManager && b.w.Spec.Standalone() }

// from notes that a key of the configuration brought a part.
func (b *builder) from(key string, part Part) {
	if b.origins == nil {
		b.origins = map[Part]api.Field{}
	}
	b.origins[part] = b.w.ConfigField(key)
}

func (b *builder) setMetadata() {
	b.Namespace = b.w.Resource.Metadata.Namespace
	b.Annotations = b.withEntries(b.Annotations, b.keys.annotations, Annotations)
	labels := make(map[string]string, len(b.Labels)+3)
	maps.Copy(labels, b.withEntries(b.Labels, b.keys.labels, Labels))
	labels["app"], labels["component"], labels["type"] = b.w.ClusterName(), b.keys.component, "flink-native-kubernetes"
	if b.w.Spec.Standalone() {
		labels["type"] = "flink-standalone-kubernetes"
	}
	if b.Labels = labels; b.w.Spec.Standalone() && b.role == workload.JobManager {
		b.Labels = b.withEntries(labels, b.keys.labels, Labels) // here alone the setting wins over the selector
	}
}

func (b *builder) withEntries(written map[string]string, setting config.Setting, list string) map[string]string {
	entries := b.entries(setting)
	if len(entries) == 0 {
		return written
	}
	all := make(map[string]string, len(written)+len(entries))
	maps.Copy(all, written)
	for _, e := range entries {
		all[e.name] = e.text
		b.from(e.key, Part{list, e.name})
	}
	return all
}

func (b *builder) setPlacement() {
	b.Spec.NodeSelector = b.withEntries(b.Spec.NodeSelector, b.keys.nodeSelector, NodeSelector)
	items, key := b.maps(b.keys.tolerations)
	for _, item := range items {
		toleration := tolerationOf(item)
		b.Spec.Tolerations = append(b.Spec.Tolerations, toleration)
		b.from(key, Part{Tolerations, toleration.Key})
	}
	if b.byOperator() {
		return
	}
	if b.Spec.HostNetwork = b.get(hostNetworkKey).Is("true"); b.Spec.HostNetwork {
		b.Spec.DNSPolicy = corev1.DNSClusterFirstWithHostNet
	}
	if b.role == workload.TaskManager {
		b.Spec.RestartPolicy = corev1.RestartPolicyNever
	}
}

func tolerationOf(item map[string]string) (t corev1.Toleration) {
	for field, text := range item {
		switch strings.ToLower(field) {
		case "key":
			t.Key = text
		case "operator":
			t.Operator = corev1.TolerationOperator(text)
		case "value":
			t.Value = text
		case "effect":
			t.Effect = corev1.TaintEffect(text)
		case "tolerationseconds":
			seconds, _ := strconv.ParseInt(text, 10, 64)
			t.TolerationSeconds = &seconds
		}
	}
	return t
}

// Account is the service account of the role's pods, with the place that names it.
func Account(w *workload.Workload, role *workload.Role) (string, api.Field) {
	key, field := keysOf(role).account, w.Field("serviceAccount")
	configured := w.Config.Get(key)
	switch {
	case configured.Origin != config.FromNowhere && (configured.Key == string(key) || w.ClusterSpec().ServiceAccount == nil):
		return cmp.Or(configured.Text, "default"), w.ConfigField(configured.Key)
	case w.ClusterSpec().ServiceAccount != nil:
		return cmp.Or(*w.ClusterSpec().ServiceAccount, "default"), field
	case role == workload.TaskManager && w.Spec.Standalone():
		return "default", field
	}
	template := &Merged(w, role).Spec
	return cmp.Or(template.DeprecatedServiceAccount, template.ServiceAccountName, "default"), field
}

func (b *builder) setAccount() {
	b.Spec.ServiceAccountName, _ = Account(b.w, b.role)
	b.Spec.DeprecatedServiceAccount = b.Spec.ServiceAccountName
	if v := b.get(pullSecretsKey); v.IsGiven() {
		for _, name := range bounded(b, value.List(v.Text)) {
			b.Spec.ImagePullSecrets = append(b.Spec.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
			b.from(v.Key, Part{PullSecrets, name})
		}
	}
}

// Image is the image that the role's main container runs, with the place that names it. If nothing
// does it is empty, and the operator picks the stock image of the Flink inside it.
func Image(w *workload.Workload, role *workload.Role) (string, api.Field) {
	if v := w.Config.AsOperatorReads(imageKey); strings.TrimSpace(v.Text) != "" {
		return v.Text, w.FieldOf(v)
	}
	if image := Merged(w, role).Main().Image; image != "" && !(role == workload.TaskManager && w.Spec.Standalone()) {
		return image, written(w, role, Part{Containers, MainContainer}, "image")
	}
	return "", w.Field("image")
}

func (b *builder) setContainer() {
	b.main.Name, b.main.Command, b.main.Args = MainContainer, []string{b.text(EntryPathKey, "/docker-entrypoint.sh")}, nil
	b.main.Image, _ = Image(b.w, b.role)
	if b.byOperator() {
		b.main.ImagePullPolicy = ""
	}
	policy := strings.TrimSpace(b.w.Config.Get(pullPolicyKey).Text)
	if policy == "" && b.main.ImagePullPolicy != "" {
		return
	}
	b.main.ImagePullPolicy = corev1.PullIfNotPresent
	for _, known := range [...]corev1.PullPolicy{corev1.PullAlways, corev1.PullNever} {
		if strings.EqualFold(policy, string(known)) {
			b.main.ImagePullPolicy = known
		}
	}
}

func (b *builder) addPorts() {
	add := func(name string, setting config.Setting, usual int32) {
		if number, err := strconv.ParseInt(b.text(setting, "0"), 10, 32); err == nil && number > 0 {
			usual = int32(number)
		}
		b.main.Ports = append(b.main.Ports, corev1.ContainerPort{Name: name, ContainerPort: usual})
	}
	switch {
	case b.Spec.HostNetwork && !b.byOperator():
	case b.role == workload.TaskManager:
		add("taskmanager-rpc", "taskmanager.rpc.port", 6122)
	default:
		add("rest", "rest.port", 8081)
		add("jobmanager-rpc", "jobmanager.rpc.port", 6123)
		add("blobserver", "blob.server.port", 6124)
	}
}

func (b *builder) addVariables() {
	add := func(key string, variable corev1.EnvVar) {
		if b.main.Env = append(b.main.Env, variable); key != "" {
			b.from(key, Part{Variables, variable.Name})
		}
	}
	fromField := func(name, path string) {
		add("", corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: path}}})
	}
	b.main.Env = slices.Grow(b.main.Env, 2)
	for _, e := range b.below(b.keys.envPrefix) {
		add(e.key, corev1.EnvVar{Name: e.name, Value: e.text})
	}
	native := b.role == workload.TaskManager && !b.byOperator()
	if b.role == workload.JobManager {
		fromField("_POD_IP_ADDRESS", "status.podIP")
	} else if native && (!b.w.Version.Known() || b.w.Version.AtLeast(1, 16)) {
		fromField("_POD_NODE_ID", "spec.nodeName")
	}
	if dir := b.get("kubernetes.flink.log.dir"); dir.IsSet() {
		add(dir.Key, corev1.EnvVar{Name: "FLINK_LOG_DIR", Value: dir.Text})
	}
	items, key := b.maps("kubernetes.env.secretKeyRef")
	for _, item := range items {
		secret := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: item["secret"]}, Key: item["key"]}
		add(key, corev1.EnvVar{Name: item["env"], ValueFrom: &corev1.EnvVarSource{SecretKeyRef: secret}})
	}
	if native {
		add("", corev1.EnvVar{Name: "FLINK_TM_JVM_MEM_OPTS"})
	}
}
