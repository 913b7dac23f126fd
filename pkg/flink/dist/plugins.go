package dist

import (
	"errors"
	"iter"
	"path"
	"slices"
	"strings"
)

// PluginsVariable names the jars under opt/ that the official entrypoint links into plugins/.
const PluginsVariable = "ENABLE_BUILT_IN_PLUGINS"

const fileSystemFactory = "org.apache.flink.core.fs.FileSystemFactory"

// fileSystems are the file system plugins that come with Flink.
var fileSystems = []struct {
	name    string
	schemes []string
}{
	{"flink-s3-fs-presto", []string{"s3", "s3p"}},
	{"flink-s3-fs-hadoop", []string{"s3", "s3a"}},
	{"flink-gs-fs-hadoop", []string{"gs"}},
	{"flink-oss-fs-hadoop", []string{"oss"}},
	{"flink-azure-fs-hadoop", []string{"abfs", "abfss", "wasb", "wasbs"}},
}

// PluginsFor names Flink's own plugins that serve a scheme, without their version.
func PluginsFor(scheme string) []string {
	var names []string
	for _, plugin := range fileSystems {
		if slices.Contains(plugin.schemes, scheme) {
			names = append(names, plugin.name)
		}
	}
	return names
}

// InstalledPlugins lists the jars that Flink loads from a plugins directory: those exactly one folder down.
func (i *Image) InstalledPlugins(dir string) []string {
	var jars []string
	for _, folder := range i.List(dir) {
		for _, name := range i.List(path.Join(dir, folder)) {
			if jar := path.Join(dir, folder, name); strings.HasSuffix(name, ".jar") && i.Kind(jar) == File {
				jars = append(jars, jar)
			}
		}
	}
	return jars
}

// PluginNames splits a value of PluginsVariable as the entrypoint does.
func PluginNames(value string) iter.Seq[string] {
	return strings.FieldsSeq(strings.ReplaceAll(value, ";", " "))
}

// EnabledPlugins gives the files that a value of PluginsVariable names. They need not exist.
func (f Flink) EnabledPlugins(value string) []string {
	var jars []string
	for name := range PluginNames(value) {
		jars = append(jars, path.Join(f.Home, "opt", name))
	}
	return jars
}

// LinkDir is the folder that the entrypoint links one of the EnabledPlugins into.
func (f Flink) LinkDir(jar string) string {
	return path.Join(f.Home, "plugins", strings.TrimSuffix(path.Base(jar), ".jar"))
}

// IsPluginFor reports whether a file is, by its name, one of Flink's own plugins for a scheme.
func IsPluginFor(file, scheme string) bool {
	return slices.ContainsFunc(PluginsFor(scheme), func(name string) bool { return strings.HasPrefix(path.Base(file), name) })
}

// MayServe reports whether a jar may hold a file system for the scheme. Flink's own plugins are known
// by name. Any other jar that registers a file system, or that cannot be read, may serve any scheme.
func (i *Image) MayServe(jarPath, scheme string) bool {
	for _, plugin := range fileSystems {
		if strings.HasPrefix(path.Base(i.Resolve(jarPath)), plugin.name) {
			return slices.Contains(plugin.schemes, scheme)
		}
	}
	jar, err := i.Jar(jarPath)
	if err != nil {
		return !errors.Is(err, ErrNotJar)
	}
	return jar.Provides(fileSystemFactory)
}
