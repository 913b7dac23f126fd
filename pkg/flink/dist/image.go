// Package dist describes what a container image holds for Flink: the distribution, its class path and
// its plugins. It reads files only through Files, and of the project imports only pkg/flink/release.
package dist

import (
	"path"
	"strconv"
	"strings"
)

// Image is one platform's variant of a container image.
type Image struct {
	// ID is the digest of its configuration, which is what `docker images` shows.
	ID string
	// Platforms are all those that the reference has a variant for, such as "linux/amd64".
	Platforms []string
	Env       map[string]string
	// User is as the Dockerfile's USER has it. Volumes are its VOLUMEs, which a runtime may make writable.
	User    string
	Volumes []string
	Files
	// Live is nil unless the Files and Env are those of a running container like the JobManager's, with its mounts.
	Live *Live
}

// Live says how a running container differs from the job's.
type Live struct {
	// Unseen are the pod's volumes that an empty one stands in for.
	Unseen []string
}

// Files is the file system that a container starts with. Paths are absolute, and links are followed.
type Files interface {
	// Resolve gives the path without symbolic links. The part that does not exist stays as it is.
	Resolve(path string) string
	Kind(path string) Kind
	// Owner is zero if nothing is there.
	Owner(path string) Owner
	// List gives the names in a directory, in order.
	List(dir string) []string
	// Text gives the content of a small file.
	Text(path string) (string, error)
	// Jar fails with ErrNotJar if the file is no zip archive.
	Jar(path string) (Jar, error)
}

// Kind is what lies at a path.
type Kind uint8

// The kinds. A link that leads nowhere is Missing.
const (
	Missing Kind = iota
	File
	Directory
)

// Jars lists the jars in dir and below it, in order, as Flink's start script does for lib/.
func (i *Image) Jars(dir string) []string {
	var jars []string
	seen := map[string]bool{} // links can form a loop
	var walk func(dir string)
	walk = func(dir string) {
		resolved := i.Resolve(dir)
		if seen[resolved] {
			return
		}
		seen[resolved] = true
		for _, name := range i.List(dir) {
			switch child := path.Join(dir, name); i.Kind(child) {
			case Directory:
				walk(child)
			case File:
				if strings.HasSuffix(name, ".jar") {
					jars = append(jars, child)
				}
			}
		}
	}
	walk(dir)
	return jars
}

// Java is the feature release of the Java under JAVA_HOME, such as 17, or 0 if it is unknown.
func (i *Image) Java() int {
	if i.Env["JAVA_HOME"] == "" {
		return 0
	}
	text, _ := i.Text(path.Join(i.Env["JAVA_HOME"], "release"))
	for line := range strings.Lines(text) {
		if version, ok := strings.CutPrefix(strings.TrimSpace(line), "JAVA_VERSION="); ok {
			feature, _, _ := strings.Cut(strings.TrimPrefix(strings.Trim(version, `"`), "1."), ".")
			number, _ := strconv.Atoi(feature)
			return number
		}
	}
	return 0
}
