package pod

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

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
	// Filler names a container that puts files on the volume.
	Filler string
}

// CoverOf finds the mount over a file in the role's pods. Its Hides is No if there is none, or if the
// volume may well hold the file: it is a claim, say, or another container mounts it and so can fill it.
// Flink's own files, whose names start with flink-dist, need a container that has them to copy.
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
	isFlink, fillers := strings.HasPrefix(path.Base(file), "flink-dist"), p.fillers(mount.Name)
	switch types := Types(volume); {
	case holdsKeys(volume):
		// These hold at most 1 MiB, which is room for a small jar but not for Flink.
		if cover.Hides = truth.Of(isFlink); cover.Hides == truth.No && !namesJar(mount, volume, file) {
			cover.Hides = truth.Maybe
		}
	case len(types) > 1 || (len(types) == 1 && volume.EmptyDir == nil) || (len(fillers) > 0 && !isFlink):
	case p.HasPostStart(), !w.Config.Get(EntryPathKey).IsUnset():
		cover.Hides = truth.No
	case mount.Name == ArtifactsVolume && cover.Added:
		cover.Hides = MountsArtifacts(w)
	case !cover.Added && p.mayBeInjected():
		cover.Hides = truth.Maybe
	default:
		cover.Hides = truth.Yes
	}
	for _, filler := range fillers {
		if !holdsKeys(volume) {
			cover.Hides, cover.Filler = min(cover.Hides, p.bringsFlink(filler).Not()), filler.Name
		}
	}
	return cover
}

func holdsKeys(v *corev1.Volume) bool {
	return v.ConfigMap != nil || v.Secret != nil || v.Projected != nil || v.DownwardAPI != nil
}

// namesJar reports whether a volume of keys is meant to hold the jar: it is mounted as that file, or has "jar" in a name.
func namesJar(mount *corev1.VolumeMount, volume *corev1.Volume, file string) bool {
	return clean(mount.MountPath) == file || strings.Contains(strings.ToLower(volume.String()), "jar")
}

// fillers are the other containers that mount a volume.
func (p *Pod) fillers(volume string) (found []*corev1.Container) {
	main := p.Main()
	for container := range p.Containers() {
		if container != main && slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == volume }) {
			found = append(found, container)
		}
	}
	return found
}

// bringsFlink reports whether a container copies Flink's own files. One that has them, or names them, is taken to.
func (p *Pod) bringsFlink(c *corev1.Container) truth.Value {
	words := slices.Concat(c.Command, c.Args)
	if len(words) > 2 && strings.HasSuffix(words[0], "sh") && strings.HasPrefix(words[1], "-") {
		words = words[2:]
	}
	switch script := strings.Join(words, " "); {
	case strings.Contains(script, "flink-dist"):
		return truth.Yes
	case len(c.Command) > 0 && copiesSingleJars(script):
		return truth.No
	case c.Image == p.Main().Image || strings.Contains(ParseImage(c.Image).Name, "flink") || strings.Contains(script, "tar "):
		return truth.Yes
	}
	return truth.Maybe
}

// copiesSingleJars reports whether a script does nothing but copy or download jars, each by its full name.
func copiesSingleJars(script string) bool {
	for command := range strings.FieldsFuncSeq(strings.ReplaceAll(script, "\\\n", " "), func(r rune) bool { return strings.ContainsRune(";&|\n", r) }) {
		words := slices.DeleteFunc(strings.Fields(command), func(word string) bool { return word[0] == '-' })
		if len(words) == 0 || slices.Contains([]string{"set", "mkdir", "chmod", "chown"}, words[0]) {
			continue
		}
		if words[0] == "cp" && len(words) > 2 {
			words = words[:len(words)-1] // the target may be a directory
		}
		isOther := func(word string) bool { return !strings.HasSuffix(strings.Trim(word, `"'`), ".jar") }
		if !slices.Contains([]string{"cp", "curl", "wget"}, words[0]) || slices.ContainsFunc(words[1:], isOther) {
			return false
		}
	}
	return !strings.ContainsAny(script, "$`*?[{")
}

// ReadOnly reports whether no user of the main container can write below a mount. For nil, that is its root file system.
func (p *Pod) ReadOnly(mount *corev1.VolumeMount) bool {
	if mount == nil {
		own := p.Main().SecurityContext
		return own != nil && ptr.Deref(own.ReadOnlyRootFilesystem, false)
	}
	volume := p.Volume(mount.Name)
	return mount.ReadOnly || (volume != nil && holdsKeys(volume))
}

// RunAs is whom the spec has the main container run as.
type RunAs struct {
	// User is nil if that is left to the image.
	User    *int64
	Groups  []int64
	NonRoot bool
}

// RunAs lets the container's settings win over the pod's.
func (p *Pod) RunAs() RunAs {
	own, shared := ptr.Deref(p.Main().SecurityContext, corev1.SecurityContext{}), ptr.Deref(p.Spec.SecurityContext, corev1.PodSecurityContext{})
	as := RunAs{
		User: cmp.Or(own.RunAsUser, shared.RunAsUser), Groups: slices.Clone(shared.SupplementalGroups),
		NonRoot: ptr.Deref(cmp.Or(own.RunAsNonRoot, shared.RunAsNonRoot), false),
	}
	for _, group := range []*int64{cmp.Or(own.RunAsGroup, shared.RunAsGroup), shared.FSGroup} {
		if group != nil {
			as.Groups = append(as.Groups, *group)
		}
	}
	return as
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
