package container

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// File is what the container finds at a path. At most one of the fields is set; if none is, nothing is there.
type File struct {
	// InImage says that the image's own file or directory is there, or one that a live container shows.
	InImage bool
	// HiddenBy is a mount over the path that is sure to be empty.
	HiddenBy *pod.Cover
	// Doubt says what may put the file there, as in `the volume "jars"`.
	Doubt string
}

// Find looks for a file.
func (c *Container) Find(file string) File {
	if c.live() && c.Role == workload.JobManager && c.Kind(file) != dist.Missing && !c.standsIn(file) {
		return File{InImage: true}
	}
	if mount, name := c.mountAt(c.unknownMounts(), file); mount != nil {
		if cover := pod.CoverOf(c.w, c.Role, name); cover.Hides == truth.Yes && c.Script() == "" {
			return File{HiddenBy: &cover}
		}
		return File{Doubt: describe(mount)}
	}
	if c.Kind(file) != dist.Missing {
		return File{InImage: true}
	}
	return File{Doubt: c.Script()}
}

// Mounted reports whether a volume takes the place of what the image has at a path.
func (c *Container) Mounted(file string) bool {
	mount, _ := c.mountAt(c.unknownMounts(), file)
	return mount != nil
}

// mountAt is the innermost mount on the way to a file, with the file's name as the pod would spell it. The
// image's links count for both: if /opt/flink leads to /opt/flink-2.1, so does a mount at /opt/flink/plugins.
func (c *Container) mountAt(mounts []corev1.VolumeMount, file string) (innermost *corev1.VolumeMount, name string) {
	deepest := ""
	if len(mounts) == 0 {
		return nil, ""
	}
	// A link that lies under a mount is hidden, so links are followed one part at a time.
	parts := strings.Split(path.Join("/", file), "/")
	for followed := 1; followed <= len(parts) && innermost == nil; followed++ {
		at := path.Join(c.Resolve("/"+path.Join(parts[:followed]...)), path.Join(parts[followed:]...))
		for i, mount := range mounts {
			if dir := c.Resolve(mount.MountPath); mount.MountPath != "" && pod.Within(at, dir) && len(dir) >= len(deepest) {
				innermost, deepest, name = &mounts[i], dir, path.Join(mount.MountPath, strings.TrimPrefix(at, dir))
			}
		}
	}
	return innermost, name
}

func describe(mount *corev1.VolumeMount) string { return "the volume " + redact.Quote(mount.Name) }

// JarsIn lists the jars that the image has in a directory and no mount covers. doubt says what may add more.
func (c *Container) JarsIn(dir string) (jars []string, doubt string) {
	return c.uncovered(c.Jars(dir)), c.mayAddJars(dir)
}

func (c *Container) uncovered(files []string) []string {
	return slices.DeleteFunc(files, func(file string) bool { return !c.Find(file).InImage })
}

func (c *Container) mayAddJars(dir string) string {
	if found := c.Find(path.Join(dir, "any.jar")); found.Doubt != "" {
		return found.Doubt
	}
	for _, mount := range c.unknownMounts() {
		otherFile := mount.SubPath != "" && path.Ext(mount.MountPath) != "" && path.Ext(mount.MountPath) != ".jar"
		if !otherFile && (pod.Within(mount.MountPath, dir) || pod.Within(c.Resolve(mount.MountPath), c.Resolve(dir))) &&
			c.Find(path.Join(mount.MountPath, "any.jar")).HiddenBy == nil {
			return describe(&mount)
		}
	}
	return ""
}

// Script names whatever else may change the container's files before Flink starts, or is "".
func (c *Container) Script() string {
	switch {
	case c.Pod.Incomplete:
		return "a part of the pod that cannot be seen"
	case c.w.OnVendor():
		return "the vendor's operator"
	case c.Pod.HasPostStart():
		return "the postStart hook"
	case !c.Entrypoint.Known:
		return "the entrypoint " + redact.Quote(c.Command()) + ", which is not Flink's own,"
	}
	return ""
}
