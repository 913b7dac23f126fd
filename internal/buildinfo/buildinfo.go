// Package buildinfo says which version of the project a binary was built from.
// It imports nothing else of the project.
package buildinfo

import "runtime/debug"

// version is for builds that cannot see the Git history, such as an image build. The linker sets it:
//
//	-X github.com/flink-guard/flink-guard/internal/buildinfo.version=v1.2.3
var version string

// Version is the release tag, or the pseudo-version that names the commit, with "+dirty" if the tree
// had edits. It is "devel" if the build recorded neither.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
