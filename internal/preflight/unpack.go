package preflight

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/internal/evidence/image"
	"github.com/flink-guard/flink-guard/internal/evidence/jar"
	"github.com/flink-guard/flink-guard/pkg/flink/container"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// maxPythonFiles bounds what is copied of the folders that a Python job lies in.
const maxPythonFiles = 5000

func (r *run) findJars(w *workload.Workload, c *container.Container) error {
	cp := c.ClassPath()
	r.Classpath, r.UserClasspath, r.Jar, r.Plugins = cp.Lib, cp.UserLib, cp.Jar, fileSystemPlugins(c)
	switch _, local := pod.LocalJar(w); {
	case len(cp.Lib) == 0:
		return errors.New("the jars of Flink itself are not in the image")
	case pod.IsPython(w):
		opt := path.Join(c.Flink.Home, "opt")
		if names := c.JarsNamed(opt, func(name string) bool { return strings.HasPrefix(name, "flink-python") }); len(names) > 0 {
			r.PythonJar = path.Join(opt, names[0])
		}
		r.EntryClass = jar.PythonDriver
	case local && cp.Jar == "":
		return errors.New("the job's jar is not in the image")
	case !local:
		r.RemoteJar = pod.JarURI(w)
	}
	return nil
}

// fileSystemPlugins leaves out the others, such as metric reporters, as no job's code can reach them.
func fileSystemPlugins(c *container.Container) (plugins [][]string) {
	installed := c.InstalledPlugins(c.Dir("plugins"))
	for _, folder := range c.List(c.Dir("plugins")) {
		plugins = append(plugins, slices.DeleteFunc(slices.Clone(installed), func(jar string) bool { return path.Base(path.Dir(jar)) != folder }))
	}
	for _, jar := range c.EnabledPlugins() {
		plugins = append(plugins, []string{jar})
	}
	for i := range plugins {
		plugins[i] = slices.DeleteFunc(plugins[i], func(jar string) bool { return !c.Find(jar).InImage })
	}
	return slices.DeleteFunc(plugins, func(jars []string) bool {
		return !slices.ContainsFunc(jars, func(jar string) bool {
			return !strings.HasPrefix(path.Base(jar), "flink-metrics-") && !strings.HasPrefix(path.Base(jar), "flink-external-resource-")
		})
	})
}

// unpack copies what the job needs out of the image.
func (r *run) unpack(c *container.Container, dir string) (jar.Job, error) {
	var errs []error
	all := func(files ...string) []string {
		copies, err := image.Unpack(c.Image, dir, files...)
		errs = append(errs, err)
		return copies
	}
	one := func(file string) string {
		if file == "" {
			return ""
		}
		return strings.Join(all(file), "")
	}
	job := jar.Job{
		Classpath: all(r.Classpath...), UserClasspath: all(r.UserClasspath...), Jar: one(r.Jar), PythonJar: one(r.PythonJar),
		EntryClass: r.EntryClass, Config: r.Config, Env: r.Env,
	}
	for _, plugin := range r.Plugins {
		job.Plugins = append(job.Plugins, all(plugin...))
	}
	copier := copier{c: c, dir: dir, folders: r.EntryClass == jar.PythonDriver, room: maxPythonFiles}
	for _, arg := range r.Args {
		job.Args = append(job.Args, copier.localize(arg))
	}
	if files, set := r.Config["python.files"]; set {
		job.Config = maps.Clone(r.Config)
		job.Config["python.files"] = copier.localize(files)
	}
	return job, errors.Join(errs...)
}

// copier copies the small files that arguments name.
type copier struct {
	c   *container.Container
	dir string
	// folders has it copy a folder that is named, and the one that a Python script lies in.
	folders bool
	room    int
}

// localize points an argument that names files of the image, such as a SQL script, at copies of them.
func (k *copier) localize(arg string) string {
	var option string
	if name, _, isOption := strings.Cut(arg, "="); isOption && strings.HasPrefix(arg, "-") {
		option = name + "="
	}
	values := strings.Split(arg[len(option):], ",")
	for i, value := range values {
		file := strings.TrimPrefix(value, "file://")
		if !path.IsAbs(file) || !k.copy(file) {
			continue
		}
		if values[i] = strings.TrimSuffix(value, file) + path.Join(k.dir, file); k.folders && path.Ext(file) == ".py" && path.Dir(file) != "/" {
			k.copy(path.Dir(file))
		}
	}
	return option + strings.Join(values, ",")
}

func (k *copier) copy(file string) bool {
	if k.room--; k.room < 0 || !k.c.Find(file).InImage {
		return false
	}
	if k.c.Kind(file) == dist.File {
		_, err := image.Unpack(k.c.Image, k.dir, file)
		return err == nil
	}
	if !k.folders {
		return false
	}
	for _, name := range k.c.List(file) {
		if path.Ext(name) != ".jar" {
			k.copy(path.Join(file, name))
		}
	}
	return true
}
