package image

import (
	"cmp"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// maxIndexed bounds the images and indexes that are opened to list one reference's variants.
const maxIndexed = 64

// variant is an image for one platform.
type variant struct {
	platform string
	open     func() (v1.Image, error)
}

func platformName(os, architecture string) string {
	return cmp.Or(os, "linux") + "/" + cmp.Or(architecture, "unknown")
}

func choose(variants []variant, architectures []string) variant {
	for _, architecture := range slices.Concat(architectures, []string{"amd64", "arm64"}) {
		for _, v := range variants {
			if v.platform == platformName("linux", architecture) {
				return v
			}
		}
	}
	return variants[max(0, slices.IndexFunc(variants, func(v variant) bool { return strings.HasPrefix(v.platform, "linux/") }))]
}

func singleVariant(image v1.Image, err error) ([]variant, error) {
	if err != nil {
		return nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	return []variant{{platformName(config.OS, config.Architecture), func() (v1.Image, error) { return image, nil }}}, nil
}

// indexWalk lists the images of an index and of the indexes in it.
type indexWalk struct{ opened int }

func (w *indexWalk) index(index v1.ImageIndex, err error) ([]variant, error) {
	if err != nil {
		return nil, err
	}
	manifest, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	return w.entries(index, manifest.Manifests)
}

func (w *indexWalk) entries(index v1.ImageIndex, entries []v1.Descriptor) (variants []variant, err error) {
	for _, entry := range entries {
		var more []variant
		switch platform := entry.Platform; {
		case platform != nil && platform.OS == "unknown": // an attestation
		case platform != nil && entry.MediaType.IsImage():
			more = []variant{{platformName(platform.OS, platform.Architecture), func() (v1.Image, error) { return index.Image(entry.Digest) }}}
		case w.opened == maxIndexed:
			return nil, refuse("its index refers to more than %d others", maxIndexed)
		case entry.MediaType.IsIndex():
			w.opened++
			more, err = w.index(index.ImageIndex(entry.Digest))
		case entry.MediaType.IsImage():
			w.opened++
			more, err = singleVariant(index.Image(entry.Digest))
		}
		if err != nil {
			return nil, err
		}
		variants = append(variants, more...)
	}
	return variants, nil
}
