// Package kustomize runs kustomize's own library on files of the local disk. It fetches nothing, and runs
// neither Helm nor a plugin. It imports nothing of the project.
package kustomize

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
)

// IsKustomization reports whether a file has one of the names that kustomize looks for.
func IsKustomization(file string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(file))
}

// In gives a folder's kustomization file, or "".
func In(dir string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.Mode().IsRegular() {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// Outline is what a kustomization names on the local disk, as paths from its own folder.
type Outline struct {
	// Parts are its resources, components and the like. Patches are the files that change those.
	Parts, Patches []string
	// Component says that it cannot be rendered on its own.
	Component bool
}

// OutlineOf is empty for a kustomization that is not valid, which Build then reports.
func OutlineOf(text string) Outline {
	k, err := parse([]byte(text))
	if err != nil {
		return Outline{}
	}
	o := Outline{Parts: slices.DeleteFunc(slices.Concat(k.Resources, changers(k), k.Generators), isRemote), Component: k.Kind == types.ComponentKind}
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // deprecated, but still in use
		o.Patches = append(o.Patches, patch.Path)
	}
	for _, patch := range k.PatchesStrategicMerge { //nolint:staticcheck // likewise
		o.Patches = append(o.Patches, string(patch))
	}
	return o
}

func parse(data []byte) (*types.Kustomization, error) {
	var k types.Kustomization
	err := k.Unmarshal(data)
	k.FixKustomization()
	return &k, err
}

// changers are the parts that can change a resource, so that nothing is right without them.
func changers(k *types.Kustomization) []string {
	return slices.Concat(k.Components, k.Transformers, k.Validators)
}

// remote covers every form that kustomize would download, or hand to git.
var remote = lazy.Regexp(`(?is)^(git::|\w+://|github\.com[:/]|[\w-]+@.*[:/])`)

func isRemote(entry string) bool { return remote().MatchString(strings.TrimSpace(entry)) }
