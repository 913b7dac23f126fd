package pod

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Cover is a mount of the main container that takes the place of what the image has at a path.
type Cover struct {
	Mount corev1.VolumeMount
	// Hides is Yes when the file cannot be on the volume, and Maybe when a script or a webhook may put it there.
	Hides truth.Value
	// Added is true for a mount that the user did not write.
	Added bool
}

// CoverOf finds the mount over a file in the role's pods. Its Hides is No if there is none, or if the
// volume may well hold the file: it is a claim, say, or another container mounts it and so can fill it.
func CoverOf(w *workload.Workload, role *workload.Role, file string) Cover {
	if Merged(w, role).MountAt(file) == nil && !Within(file, "/opt/flink/artifacts") && !(w.Spec.Standalone() && Within(file, UserLibDir)) {
		return Cover{} // which spares building the pod
	}
	p := Of(w, role)
	mount := p.MountAt(file)
	if mount == nil || p.Incomplete || p.Volume(mount.Name) == nil {
		return Cover{}
	}
	cover, volume := Cover{Mount: *mount, Added: Merged(w.Host(), role).Volume(mount.Name) == nil}, p.Volume(mount.Name)
	switch types := Types(volume); {
	case volume.ConfigMap != nil || volume.Secret != nil || volume.Projected != nil || volume.DownwardAPI != nil:
		// These hold at most 1 MiB, which is room for a small jar but not for Flink.
		if cover.Hides = truth.Of(strings.HasPrefix(path.Base(file), "flink-dist")); cover.Hides == truth.No && !namesJar(mount, volume, file) {
			cover.Hides = truth.Maybe
		}
	case len(types) > 1 || (len(types) == 1 && volume.EmptyDir == nil) || p.othersMount(mount.Name):
	case p.HasPostStart(), !w.Config.Get(EntryPathKey).IsUnset():
		cover.Hides = truth.No
	case mount.Name == ArtifactsVolume && cover.Added:
		cover.Hides = MountsArtifacts(w)
	case !cover.Added && p.mayBeInjected():
		cover.Hides = truth.Maybe
	default:
		cover.Hides = truth.Yes
	}
	return cover
}

// namesJar reports whether a volume of keys is meant to hold the jar: it is mounted as that file, or has "jar" in a name.
func namesJar(mount *corev1.VolumeMount, volume *corev1.Volume, file string) bool {
	return clean(mount.MountPath) == file || strings.Contains(strings.ToLower(volume.String()), "jar")
}

func (p *Pod) othersMount(volume string) bool {
	main := p.Main()
	for container := range p.Containers() {
		if container != main && slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == volume }) {
			return true
		}
	}
	return false
}

// HasPostStart reports whether the main container has a hook that runs as it starts.
func (p *Pod) HasPostStart() bool {
	return p.Main().Lifecycle != nil && p.Main().Lifecycle.PostStart != nil
}

// MayGainFiles reports whether a hook or a webhook may bring the main container files that the spec does not show.
func (p *Pod) MayGainFiles() bool {
	return p.HasPostStart() || p.mayBeInjected()
}

// mayBeInjected reports whether the pod asks a webhook for more containers, as Vault's and others' annotations do.
func (p *Pod) mayBeInjected() bool {
	for _, metadata := range [...]map[string]string{p.Annotations, p.Labels} {
		for key := range metadata {
			if strings.Contains(key, "inject") {
				return true
			}
		}
	}
	return false
}

// LocalJar is the path of an application's jar if the JobManager reads it from its own file system.
func LocalJar(w *workload.Workload) (string, bool) {
	uri := JarURI(w)
	if !w.Is(workload.Application) || uri == "" || w.Resource.Unresolved(uri) || IsPython(w) ||
		!w.Config.AsOperatorReads("kubernetes.artifacts.local-upload-enabled").IsUnset() {
		return "", false
	}
	parsed, err := url.Parse(uri)
	if err != nil || (parsed.Scheme != "local" && parsed.Scheme != "file" && parsed.Scheme != "") || !path.IsAbs(parsed.Path) {
		return "", false
	}
	return path.Clean(parsed.Path), true
}

// IsPython reports whether Flink takes the job for a Python one, and so reads no jar.
func IsPython(w *workload.Workload) bool {
	if w.Spec.Job == nil {
		return false
	}
	class := cmp.Or(w.Spec.Job.EntryClass, w.Config.Literal("$internal.application.main").Text)
	return strings.HasPrefix(class, "org.apache.flink.client.python.") || slices.ContainsFunc(w.Spec.Job.Args, func(arg api.Scalar) bool {
		return arg.Text == "-py" || arg.Text == "-pym" || arg.Text == "--python" || arg.Text == "--pyModule"
	})
}
