package image

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// localVariants reads a layout's folder or an archive. The reference matters only where that holds several images.
func localVariants(path, reference string) ([]variant, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	files := folder(path)
	if !info.IsDir() {
		files = archive(path)
	}
	// Docker writes both an index and a manifest.json, of which only the index has every platform.
	index := layoutIndex{files, "index.json"}
	if manifest, err := index.IndexManifest(); err == nil && len(manifest.Manifests) > 0 {
		return layoutVariants(index, manifest.Manifests, path, reference)
	} else if info.IsDir() {
		return nil, fmt.Errorf("%s is no OCI layout: %w", path, cmp.Or(err, errors.New("it lists no image")))
	}
	open := func() (io.ReadCloser, error) { return os.Open(path) }
	images, err := tarball.LoadManifest(open)
	if err != nil {
		return nil, fmt.Errorf("%s is no uncompressed `docker save` or OCI archive: %w", path, err)
	}
	if len(images) == 1 {
		return singleVariant(tarball.Image(open, nil))
	}
	tag, err := name.NewTag(reference)
	if err != nil {
		return nil, fmt.Errorf("%s holds several images, and only a tag can choose one", path)
	}
	return singleVariant(tarball.Image(open, &tag))
}

func layoutVariants(index imageIndex, entries []v1.Descriptor, path, reference string) ([]variant, error) {
	another := func(entry v1.Descriptor) bool {
		return nameOf(entry) != nameOf(entries[0]) && entry.Digest != entries[0].Digest
	}
	// Docker lists an image's attestations and signatures beside it.
	entries = slices.DeleteFunc(entries, func(entry v1.Descriptor) bool { return entry.Annotations["io.containerd.manifest.subject"] != "" })
	if slices.ContainsFunc(entries, another) {
		parsed, _ := name.ParseReference(reference)
		entries = slices.DeleteFunc(slices.Clone(entries), func(entry v1.Descriptor) bool {
			return !Same(nameOf(entry), reference) && (parsed == nil || (parsed.Identifier() != nameOf(entry) && parsed.Identifier() != entry.Digest.String()))
		})
		if len(entries) == 0 {
			return nil, fmt.Errorf("%s holds several images, and none has this name", path)
		}
	}
	return new(indexWalk).entries(index, entries)
}

// nameOf is a whole reference or only a tag, depending on the tool that wrote the layout.
func nameOf(entry v1.Descriptor) string {
	return cmp.Or(entry.Annotations["io.containerd.image.name"], entry.Annotations["org.opencontainers.image.ref.name"])
}
