package container

import (
	"path"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
)

const stockEntrypoint = "/docker-entrypoint.sh"

// File is what the container finds at a path. At most one of the fields is set; if none is, nothing is there.
type File struct {
	// InImage says that the image's own file or directory is there.
	InImage bool
	// HiddenBy is a mount over the path that is sure to be empty.
	HiddenBy *pod.Cover
	// Doubt says what may put the file there, as in `the volume "jars"`.
	Doubt string
}

// Find looks for a file.
func (c *Container) Find(file string) File {
	for _, name := range []string{file, c.Resolve(file)} {
		mount := c.Pod.MountAt(name)
		if mount == nil {
			continue
		}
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
	for _, mount := range c.Pod.Main().VolumeMounts {
		otherFile := mount.SubPath != "" && path.Ext(mount.MountPath) != "" && path.Ext(mount.MountPath) != ".jar"
		if !otherFile && (pod.Within(mount.MountPath, dir) || pod.Within(mount.MountPath, c.Resolve(dir))) &&
			c.Find(path.Join(mount.MountPath, "any.jar")).HiddenBy == nil {
			return describe(&mount)
		}
	}
	return ""
}

// Script names whatever else may change the container's files before Flink starts, or is "".
func (c *Container) Script() string {
	main := c.Pod.Main()
	switch {
	case c.Pod.Incomplete:
		return "a part of the pod that cannot be seen"
	case c.w.OnVendor():
		return "the vendor's operator"
	case c.Pod.HasPostStart():
		return "the postStart hook"
	case !slices.Equal(main.Command, []string{stockEntrypoint}) || c.Pod.MountAt(stockEntrypoint) != nil:
		return "the job's own entrypoint"
	}
	if script, _ := c.Text(stockEntrypoint); fetchesFiles(script) {
		return "the image's " + stockEntrypoint
	}
	return ""
}

// fetchesFiles reports whether a script uses a command that brings files, or hands over to a program
// that might. Flink's own entrypoint does neither.
func fetchesFiles(script string) bool {
	commands := []string{"curl", "wget", "aws", "gsutil", "gcloud", "az", "azcopy", "mc", "s5cmd", "rclone", "hadoop", "hdfs", "cp", "tar", "unzip", "git", "source", "python", "python3"}
	for line := range strings.Lines(script) {
		line, _, _ = strings.Cut(line, "#")
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(";&|()`", r) }) {
			if slices.Contains(commands, path.Base(word)) || (path.IsAbs(word) && path.Ext(word) == ".sh") {
				return true
			}
		}
	}
	return false
}
