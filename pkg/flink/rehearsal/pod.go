package rehearsal

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

const (
	// Label marks a rehearsal's pod. It is also a readiness gate that nothing opens, so no Service leads to the pod.
	Label = "flink-guard.io/rehearsal"
	// Dir is a volume of the pod's own, with the flink-guard binary and its temporary files.
	Dir = "/.flink-guard"
	// Binary is where flink-guard's image has it.
	Binary = "/usr/local/bin/flink-guard"

	// ownContainer copies the binary into Dir, and taskManagerContainer shows that the TaskManagers' own image pulls.
	ownContainer         = "flink-guard"
	taskManagerContainer = "flink-guard-taskmanager"
	// standInsAnnotation lists the containers that do not have all of their volumes and devices as the job would.
	standInsAnnotation = "flink-guard.io/stand-ins"
)

// claimingLabels are those by which Flink's Services, the operator, a ReplicaSet or a GitOps tool would take the pod for theirs.
// The others stay, as network policies and workload identities go by them.
var claimingLabels = []string{"app", "component", "type", "pod-template-hash", "app.kubernetes.io/instance", "argocd.argoproj.io/instance"}

// builder turns a copy of a JobManager's pod into a rehearsal's.
type builder struct {
	*corev1.Pod
	main *corev1.Container
	host *workload.Workload
	// unseen are the volumes that an empty one stands in for, and readOnly those that the job could write.
	unseen, readOnly []string
}

func newBuilder(host *workload.Workload) *builder {
	p := pod.Of(host, workload.JobManager).Object().DeepCopy()
	return &builder{Pod: p, main: &p.Spec.Containers[len(p.Spec.Containers)-1], host: host}
}

func (b *builder) containers() iter.Seq[*corev1.Container] {
	return (&pod.Pod{PodTemplateSpec: corev1.PodTemplateSpec{Spec: b.Spec}}).Containers()
}

// setApart keeps the pod from being taken for the job's, and from taking anything that the job needs.
func (b *builder) setApart() {
	labels, annotations := b.Labels, map[string]string{}
	maps.DeleteFunc(labels, func(key, _ string) bool { return slices.Contains(claimingLabels, key) })
	maps.Copy(annotations, b.Annotations)
	maps.DeleteFunc(annotations, func(key, _ string) bool { return strings.HasPrefix(key, "flink-guard.io/") })
	labels[Label] = "true"
	*b.Pod = corev1.Pod{Spec: b.Spec}
	b.APIVersion, b.Kind, b.Namespace, b.Labels, b.Annotations = "v1", "Pod", b.host.Resource.Metadata.Namespace, labels, annotations

	spec := &b.Spec
	spec.RestartPolicy, spec.TerminationGracePeriodSeconds = corev1.RestartPolicyNever, new(int64(1))
	spec.ReadinessGates = []corev1.PodReadinessGate{{ConditionType: Label}}
	spec.Hostname, spec.Subdomain, spec.TopologySpreadConstraints, spec.ResourceClaims = "", "", nil, nil
	// With the job's priority it could evict other pods.
	spec.PriorityClassName, spec.Priority, spec.PreemptionPolicy = "", nil, nil
	if spec.Affinity != nil {
		spec.Affinity = &corev1.Affinity{NodeAffinity: spec.Affinity.NodeAffinity}
	}
	for c := range b.containers() {
		// The next container waits for a sidecar's startup probe and hook, and may fail without them.
		if c.StartupProbe != nil {
			numberPort(c, c.StartupProbe.HTTPGet, c.StartupProbe.TCPSocket)
		}
		if c.Lifecycle != nil {
			c.Lifecycle.PreStop = nil // which may act for the job, as by taking a savepoint
			if hook := c.Lifecycle.PostStart; hook != nil {
				numberPort(c, hook.HTTPGet, hook.TCPSocket)
			}
		}
		c.Ports, c.ReadinessProbe, c.LivenessProbe = nil, nil, nil
	}
	b.main.StartupProbe, b.main.Lifecycle = nil, nil
}

// numberPort lets a probe or hook do without the container's list of ports.
func numberPort(c *corev1.Container, get *corev1.HTTPGetAction, dial *corev1.TCPSocketAction) {
	for _, port := range c.Ports {
		if get != nil && get.Port == intstr.FromString(port.Name) {
			get.Port = intstr.FromInt32(port.ContainerPort)
		}
		if dial != nil && dial.Port == intstr.FromString(port.Name) {
			dial.Port = intstr.FromInt32(port.ContainerPort)
		}
	}
}

// spareVolumes lets the pod read what can be shared, write nothing that lasts, and hold no disk that the job needs.
func (b *builder) spareVolumes() {
	// Flink makes these as it deploys. Until then they are absent, or the old job's.
	cluster := b.host.ClusterName()
	madeByFlink := []string{"flink-config-" + cluster, "pod-template-" + cluster, "kerberos-keytab-" + cluster, "kerberos-krb5conf-" + cluster}
	for i := range b.Spec.Volumes {
		switch v := &b.Spec.Volumes[i]; {
		case v.Ephemeral != nil:
			v.VolumeSource = emptyDir()
		case v.ConfigMap != nil && !slices.Contains(madeByFlink, v.ConfigMap.Name), v.Secret != nil && !slices.Contains(madeByFlink, v.Secret.SecretName),
			v.Projected != nil, v.DownwardAPI != nil, v.Image != nil, v.EmptyDir != nil, len(pod.Types(v)) == 0:
		case v.HostPath != nil, v.NFS != nil, v.CSI != nil:
			b.readOnly = append(b.readOnly, v.Name)
		case v.PersistentVolumeClaim != nil && b.shareable(v.PersistentVolumeClaim.ClaimName):
			v.PersistentVolumeClaim.ReadOnly, b.readOnly = true, append(b.readOnly, v.Name)
		default:
			v.VolumeSource, b.unseen = emptyDir(), append(b.unseen, v.Name)
		}
	}
	var affected []string
	for c := range b.containers() {
		asForTheJob := len(c.Resources.Claims)+len(c.VolumeDevices) == 0
		c.Resources.Claims, c.VolumeDevices = nil, nil
		for i := range c.VolumeMounts {
			mount := &c.VolumeMounts[i]
			if slices.Contains(b.readOnly, mount.Name) && !mount.ReadOnly {
				mount.ReadOnly, mount.MountPropagation, asForTheJob = true, nil, false
			}
			asForTheJob = asForTheJob && !slices.Contains(b.unseen, mount.Name)
		}
		// An empty folder in the place of a file such as /etc/krb5.conf would keep the container from starting.
		c.VolumeMounts = slices.DeleteFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool {
			return slices.Contains(b.unseen, m.Name) && m.SubPath+m.SubPathExpr != ""
		})
		if !asForTheJob {
			affected = append(affected, c.Name)
		}
	}
	b.Annotations[standInsAnnotation] = strings.Join(affected, ",")
}

func emptyDir() corev1.VolumeSource {
	return corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
}

func (b *builder) shareable(claim string) bool {
	object, _ := namespace.Find(b.host.Evidence, namespace.Ref{Kind: namespace.Claim, Namespace: b.Namespace, Name: claim})
	return slices.Contains(object.AccessModes, corev1.ReadWriteMany) || slices.Contains(object.AccessModes, corev1.ReadOnlyMany)
}

// addPrograms has the main container run flink-guard. The image's entrypoint is left out, as it may start Flink whatever it is told.
func (b *builder) addPrograms(guardImage string, clusterRuns bool) {
	copied, mount := path.Join(Dir, path.Base(Binary)), corev1.VolumeMount{Name: "flink-guard-rehearsal", MountPath: Dir}
	// With the main container's resources and security context, these pass the same quotas and policies, and add nothing to its size.
	like := func(name, image string, policy corev1.PullPolicy, command ...string) corev1.Container {
		return corev1.Container{
			Name: name, Image: image, ImagePullPolicy: policy, Command: command, VolumeMounts: []corev1.VolumeMount{mount},
			Resources: b.main.Resources, SecurityContext: b.main.SecurityContext,
		}
	}
	first := []corev1.Container{like(ownContainer, guardImage, corev1.PullIfNotPresent, Binary, "rehearse", "--copy-to", copied)}
	if tm := pod.Of(b.host, workload.TaskManager); !clusterRuns && tm.Main().Image != "" && tm.Main().Image != b.main.Image && b.pullsLike(&tm.Spec) {
		first = append(first, like(taskManagerContainer, tm.Main().Image, tm.Main().ImagePullPolicy, copied, "version"))
	}
	b.Spec.InitContainers = append(first, b.Spec.InitContainers...)
	b.Spec.Volumes = append(b.Spec.Volumes, corev1.Volume{Name: mount.Name, VolumeSource: emptyDir()})
	b.main.VolumeMounts = append(b.main.VolumeMounts, mount)
	b.main.Command, b.main.Args = []string{copied, "rehearse"}, nil
	b.main.TerminationMessagePath, b.main.TerminationMessagePolicy = corev1.TerminationMessagePathDefault, corev1.TerminationMessageReadFile
	// So that kubectl logs shows the job's output.
	b.Annotations["kubectl.kubernetes.io/default-container"] = b.main.Name
}

// pullsLike reports whether another pod has the same pull secrets and kind of node, so that an image that fails here would there.
func (b *builder) pullsLike(other *corev1.PodSpec) bool {
	pulling := func(s *corev1.PodSpec) []any {
		return []any{s.ServiceAccountName, s.ImagePullSecrets, s.NodeSelector, cmp.Or(s.Affinity, &corev1.Affinity{}).NodeAffinity}
	}
	return equality.Semantic.DeepEqual(pulling(&b.Spec), pulling(other))
}
