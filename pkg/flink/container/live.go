package container

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// A live image shows what an ordinary one leaves in doubt: the JobManager's mounts and variables,
// and the TaskManagers' as far as they are the same.

func (c *Container) live() bool { return c.Image != nil && c.Live != nil }

func (c *Container) jobManager() *pod.Pod { return pod.Of(c.w, workload.JobManager) }

func holds[T any](list []T, item T) bool {
	return slices.ContainsFunc(list, func(other T) bool { return reflect.DeepEqual(item, other) })
}

// unknownMounts are those under which the Files do not show what the container will find.
func (c *Container) unknownMounts() []corev1.VolumeMount {
	own := c.Pod.Main().VolumeMounts
	if !c.live() {
		return own
	}
	shown := c.jobManager()
	filledAlike := reflect.DeepEqual(shown.Spec.InitContainers, c.Pod.Spec.InitContainers)
	return slices.DeleteFunc(slices.Concat(own, shown.Main().VolumeMounts), func(m corev1.VolumeMount) bool {
		return filledAlike && holds(own, m) && holds(shown.Main().VolumeMounts, m) && reflect.DeepEqual(shown.Volume(m.Name), c.Pod.Volume(m.Name)) &&
			!slices.Contains(c.Live.Unseen, m.Name) && !c.sidecarWrites(m.Name)
	})
}

// sidecarWrites reports whether a container that runs beside Flink may yet fill a volume.
func (c *Container) sidecarWrites(volume string) bool {
	sidecars := slices.DeleteFunc(slices.Clone(c.Pod.Spec.InitContainers), func(other corev1.Container) bool { return other.RestartPolicy == nil })
	return slices.ContainsFunc(append(sidecars, c.Pod.Spec.Containers...), func(other corev1.Container) bool {
		return other.Name != pod.MainContainer && slices.ContainsFunc(other.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == volume && !m.ReadOnly })
	})
}

// standsIn reports whether a path of a live container lies on a volume that is not the job's.
func (c *Container) standsIn(file string) bool {
	mount, _ := c.mountAt(c.Pod.Main().VolumeMounts, file)
	return mount != nil && slices.Contains(c.Live.Unseen, mount.Name)
}

func (c *Container) showsVariable(v corev1.EnvVar) bool {
	return c.live() && holds(c.jobManager().Main().Env, v)
}

// MayGainVariables reports whether envFrom may bring variables that Variable does not know of.
func (c *Container) MayGainVariables() bool {
	from := c.Pod.Main().EnvFrom
	return len(from) > 0 && !(c.live() && reflect.DeepEqual(from, c.jobManager().Main().EnvFrom))
}
