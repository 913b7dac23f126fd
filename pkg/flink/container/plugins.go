package container

import (
	"cmp"
	"path"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
)

// EnabledPlugins are the files that the pod asks the entrypoint to link into plugins/. They need not exist.
func (c *Container) EnabledPlugins() []string {
	if value, known := c.Variable(dist.PluginsVariable); known {
		return c.Flink.EnabledPlugins(value)
	}
	return nil
}

// Unlinked says what keeps one of the EnabledPlugins out of the plugins directory. Flink's
// entrypoint prints "Successfully enabled" even if it could not make the link.
func (c *Container) Unlinked(jar string) Refusal {
	dir := c.Flink.LinkDir(jar)
	refuse := func(why string) Refusal {
		if c.Script() != "" {
			return Refusal{truth.Maybe, why}
		}
		return Refusal{truth.Yes, why}
	}
	mount, _ := c.mountAt(c.Pod.Main().VolumeMounts, dir)
	switch user, known := c.firstUser(); {
	case !c.Entrypoint.LinksPlugins:
		return refuse("the entrypoint " + redact.Quote(c.Command()) + " does not read the variable")
	case c.Resolve(path.Dir(dir)) != c.Resolve(c.Dir("plugins")):
		return refuse("FLINK_PLUGINS_DIR has Flink look elsewhere")
	case mount != nil && c.Pod.ReadOnly(mount):
		return refuse(describe(mount) + " is read-only")
	case mount != nil || !known:
		return Refusal{}
	case c.Pod.ReadOnly(nil):
		refusal := refuse("the root file system is read-only")
		if slices.ContainsFunc(c.Volumes, func(volume string) bool { return pod.Within(c.Resolve(dir), c.Resolve(volume)) }) {
			refusal.Holds = truth.Maybe
		}
		return refusal
	default:
		return c.refusal(user, dir, dist.Write|dist.Execute, "write to")
	}
}

// Installed reports whether the image has a jar of that name in the plugins directory already.
func (c *Container) Installed(jar string) bool {
	return slices.ContainsFunc(c.installed(), func(other string) bool { return path.Base(c.Resolve(other)) == path.Base(jar) })
}

func (c *Container) installed() []string { return c.uncovered(c.InstalledPlugins(c.Dir("plugins"))) }

// linked are the EnabledPlugins that nothing keeps the entrypoint from linking.
func (c *Container) linked() []string {
	return slices.DeleteFunc(c.EnabledPlugins(), func(jar string) bool { return c.Unlinked(jar).Holds != truth.No })
}

// PluginFolders lists the folders in the plugins directory, be they the image's or mounts. Flink takes each for a plugin.
func (c *Container) PluginFolders() (folders []string) {
	dir := c.Dir("plugins")
	for _, name := range c.List(dir) {
		if folder := path.Join(dir, name); c.Kind(folder) == dist.Directory && !c.Mounted(folder) {
			folders = append(folders, folder)
		}
	}
	for _, mount := range c.unknownMounts() {
		if at := c.Resolve(mount.MountPath); path.Dir(at) == c.Resolve(dir) && mount.SubPath+mount.SubPathExpr == "" {
			folders = append(folders, path.Join(dir, path.Base(at)))
		}
	}
	return folders
}

// HasJar reports whether one of the PluginFolders has a jar directly in it. If not, doubt says what may bring one.
func (c *Container) HasJar(folder string) (has bool, doubt string) {
	inImage := slices.ContainsFunc(c.JarsNamed(folder, func(string) bool { return true }), func(name string) bool { return c.Find(path.Join(folder, name)).InImage })
	if inImage || slices.ContainsFunc(c.EnabledPlugins(), func(jar string) bool {
		return c.Resolve(c.Flink.LinkDir(jar)) == c.Resolve(folder) && c.Unlinked(jar).Holds != truth.Yes
	}) {
		return true, ""
	}
	return false, cmp.Or(c.mayAddJars(folder), c.variableDoubt())
}

// Providers are the jars in the container that may hold a file system for a scheme.
func (c *Container) Providers(scheme string) []string {
	lib, _ := c.JarsIn(c.Dir("lib"))
	var found []string
	for _, jar := range slices.Concat(c.linked(), c.installed(), lib) {
		if c.MayServe(jar, scheme) {
			found = append(found, jar)
		}
	}
	return found
}

// Serves reports whether the container has a file system for a scheme. If not, doubt says what may bring one.
func (c *Container) Serves(scheme string) (served bool, doubt string) {
	lib, libDoubt := c.JarsIn(c.Dir("lib"))
	if len(c.Providers(scheme)) > 0 {
		return true, ""
	}
	// Flink hands other schemes to Hadoop, and its own if it is told to.
	if dist.PluginsFor(scheme) == nil || !c.w.Config.Get("fs.allowed-fallback-filesystems").IsBlank() {
		if classpath, known := c.Variable("HADOOP_CLASSPATH"); classpath != "" || !known || c.holder(lib, "org.apache.hadoop.fs.FileSystem") != nil {
			return true, ""
		}
	}
	return false, cmp.Or(c.variableDoubt(), c.mayAddJars(c.Dir("plugins")), libDoubt)
}

func (c *Container) variableDoubt() string {
	_, inPod := c.Pod.Variable(dist.PluginsVariable)
	if _, known := c.Variable(dist.PluginsVariable); !known || (!inPod && c.MayGainVariables()) {
		return "a variable that is not in the manifest"
	}
	return ""
}
