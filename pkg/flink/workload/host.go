package workload

import "slices"

// HostsLike reports whether two versions of a session cluster give their jobs the same settings and pods, but for the image.
func (w *Workload) HostsLike(other *Workload) bool {
	a, b := w.Spec, other.Spec
	if w.Shape != other.Shape || w.Version != other.Version || a.Standalone() != b.Standalone() || !a.PodTemplate.Same(b.PodTemplate) ||
		!slices.Equal(a.FlinkConfiguration.Entries, b.FlinkConfiguration.Entries) {
		return false
	}
	return !slices.ContainsFunc(Roles[:], func(role *Role) bool {
		x, y := role.In(a), role.In(b)
		return !x.SizedLike(y) || !x.PodTemplate.Same(y.PodTemplate)
	})
}
