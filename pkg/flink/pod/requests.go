package pod

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// CPU is the number of cores that one of the role's pods requests, with its sidecars and init containers.
func CPU(w *workload.Workload, role *workload.Role) (float64, bool) {
	cores, known := w.CPU(role)
	return withOthers(w, role, corev1.ResourceCPU, cores), known
}

// Memory is the same in bytes.
func Memory(w *workload.Workload, role *workload.Role) (float64, bool) {
	m := w.Memory(role)
	return withOthers(w, role, corev1.ResourceMemory, float64(m.Process)), m.Sound()
}

// TotalCPU is the number of cores that all of w's pods request.
func TotalCPU(w *workload.Workload) (float64, bool) {
	return w.Total(func(role *workload.Role) (float64, bool) { return CPU(w, role) })
}

// TotalMemory is the number of bytes that all of w's pods request.
func TotalMemory(w *workload.Workload) (float64, bool) {
	return w.Total(func(role *workload.Role) (float64, bool) { return Memory(w, role) })
}

func isMain(c corev1.Container) bool { return c.Name == MainContainer }

// HasOtherContainers reports whether p has a sidecar or an init container.
func (p *Pod) HasOtherContainers() bool {
	return len(p.Spec.InitContainers) > 0 || slices.ContainsFunc(p.Spec.Containers, func(c corev1.Container) bool { return !isMain(c) })
}

// withOthers is what the scheduler counts for a pod whose main container requests an amount.
func withOthers(w *workload.Workload, role *workload.Role, name corev1.ResourceName, main float64) float64 {
	merged := Merged(w, role)
	template := &merged.Spec
	if !merged.HasOtherContainers() && template.Resources == nil && template.Overhead == nil {
		return main
	}
	whole := &corev1.Pod{Spec: corev1.PodSpec{Resources: template.Resources, Overhead: template.Overhead}}
	whole.Spec.InitContainers = WithRequests(template.InitContainers)
	whole.Spec.Containers = append(slices.DeleteFunc(WithRequests(template.Containers), isMain),
		corev1.Container{Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{name: inCores(min(main, 1<<50))}}})
	requested := resourcehelper.PodRequests(whole, resourcehelper.PodResourcesOptions{})[name]
	return max(requested.AsApproximateFloat64(), main)
}

// WithRequests copies containers, and fills each missing request from its limit as the API server does.
func WithRequests(containers []corev1.Container) []corev1.Container {
	containers = slices.Clone(containers)
	for i := range containers {
		wanted, requests := &containers[i].Resources, corev1.ResourceList{}
		maps.Copy(requests, wanted.Limits)
		maps.Copy(requests, wanted.Requests)
		wanted.Requests = requests
	}
	return containers
}
