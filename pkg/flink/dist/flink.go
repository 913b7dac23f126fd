package dist

import (
	"path"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

// DefaultHome is where the official image has Flink, and where the operator expects it.
const DefaultHome = "/opt/flink"

// Flink is the distribution in an image.
type Flink struct {
	Home string
	// Release is the full version, such as "1.20.1". It is "" and Version is zero if the jar does not tell.
	Release string
	Version release.Version
}

// Flink finds the distribution whose start scripts come first on PATH, as those are what a pod runs,
// or else the one under FLINK_HOME or DefaultHome.
func (i *Image) Flink() (Flink, bool) {
	var homes []string
	for dir := range strings.SplitSeq(i.Env["PATH"], ":") {
		if script := path.Join(dir, "kubernetes-jobmanager.sh"); path.IsAbs(dir) && i.Kind(script) == File {
			homes = append(homes, path.Dir(path.Dir(i.Resolve(script))))
		}
	}
	for _, home := range append(homes, i.Env["FLINK_HOME"], DefaultHome) {
		if !path.IsAbs(home) {
			continue
		}
		for _, jar := range i.Jars(path.Join(home, "lib")) {
			if IsDist(jar) {
				return i.describe(path.Clean(home), jar), true
			}
		}
	}
	return Flink{}, false
}

// IsDist reports whether Flink's scripts take a file for the jar that holds Flink itself.
func IsDist(file string) bool { return strings.HasPrefix(path.Base(file), "flink-dist") }

// describe prefers the jar's manifest to its name, as a file can be renamed.
func (i *Image) describe(home, distJar string) Flink {
	var stated string
	if jar, err := i.Jar(distJar); err == nil {
		stated = jar.Attribute("Implementation-Version")
	}
	_, named, _ := strings.Cut(strings.TrimPrefix(strings.TrimSuffix(path.Base(distJar), ".jar"), "flink-dist"), "-")
	for _, text := range []string{stated, named} {
		if version, ok := release.Parse(text); ok {
			return Flink{Home: home, Release: text, Version: version}
		}
	}
	return Flink{Home: home}
}
