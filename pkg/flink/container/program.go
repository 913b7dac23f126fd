package container

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// PythonScript is the script that a PyFlink application names by an absolute path.
func PythonScript(w *workload.Workload) (string, bool) {
	args := w.Spec.Job.Args
	for i := 1; i < len(args); i++ {
		if args[i-1].Text == "-py" || args[i-1].Text == "--python" {
			script := workload.ParseLocation(args[i].Text)
			return script.Path, (script.Local() || script.Scheme == "local") && path.IsAbs(script.Path) && !w.Resource.Unresolved(args[i].Text)
		}
	}
	return "", false
}

// ClassPath is where an application's JobManager looks for its entry class.
type ClassPath struct {
	// Jar is the job's own jar, if the image has it.
	Jar          string
	UserLib, Lib []string
	// Doubt says what may add jars that are not in the image.
	Doubt string
}

// ClassPath is for the JobManager's container of an application.
func (c *Container) ClassPath() ClassPath {
	var cp ClassPath
	var libDoubt, userLibDoubt string
	cp.Lib, libDoubt = c.JarsIn(c.Dir("lib"))
	cp.UserLib, userLibDoubt = c.JarsIn(c.UserLibDir())
	jar, local := pod.LocalJar(c.w)
	switch found := c.Find(jar); {
	case local && found.InImage:
		cp.Jar = jar
		if opened, err := c.Jar(jar); err == nil && opened.Attribute("Class-Path") != "" {
			cp.Doubt = "the Class-Path of the jar's manifest"
		}
	case local:
		cp.Doubt = found.Doubt
	case pod.JarURI(c.w) != "":
		cp.Doubt = "the jar, which is not in the image,"
	}
	for _, key := range []string{"pipeline.classpaths", "user.artifacts.artifact-list"} {
		if !c.w.Config.Literal(key).IsBlank() {
			cp.Doubt = cmp.Or(cp.Doubt, key)
		}
	}
	cp.Doubt = cmp.Or(cp.Doubt, userLibDoubt, libDoubt)
	return cp
}

// Holder is the jar on the class path that has a class, or nil. err is for a jar that could not be searched.
func (c *Container) Holder(cp ClassPath, class string) (jar dist.Jar, err error) {
	jars := slices.Concat([]string{cp.Jar}, cp.UserLib, cp.Lib)
	if jar = c.holder(jars, class); jar != nil {
		return jar, nil
	}
	for _, file := range jars {
		if _, err := c.Jar(file); file != "" && err != nil && !errors.Is(err, dist.ErrNotJar) {
			return nil, err
		}
	}
	return nil, nil
}

// UnreadableClass says what keeps Flink from the class path's jars that have a class, unless it can read one of them.
func (c *Container) UnreadableClass(cp ClassPath, class string) (refusal Refusal) {
	for _, file := range slices.Concat([]string{cp.Jar}, cp.UserLib, cp.Lib) {
		if c.holder([]string{file}, class) != nil {
			if refusal = c.Unreadable(file); refusal.Holds == truth.No {
				break
			}
		}
	}
	return refusal
}

func (c *Container) holder(jars []string, class string) dist.Jar {
	for _, file := range jars {
		if jar, err := c.Jar(file); err == nil && jar.HasClass(class) {
			return jar
		}
	}
	return nil
}

// JarsNamed lists what the image has in a directory that is, by its name, one of the wanted jars.
func (c *Container) JarsNamed(dir string, wanted func(name string) bool) []string {
	return slices.DeleteFunc(c.List(dir), func(name string) bool { return !strings.HasSuffix(name, ".jar") || !wanted(name) })
}
