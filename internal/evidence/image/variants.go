package image

import (
	"cmp"
	"errors"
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

// errNotSaved is for a variant that a layout lists and does not hold, as when only one platform was pulled.
var errNotSaved = errors.New("it lists images, but holds none of them")

// openBest opens the variant for the first of the architectures that there is one for, or else one for Linux.
func openBest(variants []variant, architectures []string) (v1.Image, error) {
	wanted := slices.Concat(architectures, []string{"amd64", "arm64"})
	rank := func(v variant) int {
		architecture, linux := strings.CutPrefix(v.platform, "linux/")
		if !linux {
			return len(wanted) + 1
		}
		return slices.Index(append(wanted, architecture), architecture)
	}
	err := errors.New("it is an index without images")
	for _, v := range slices.SortedStableFunc(slices.Values(variants), func(a, b variant) int { return rank(a) - rank(b) }) {
		var image v1.Image
		if image, err = v.open(); !errors.Is(err, errNotSaved) {
			return image, err
		}
	}
	return nil, refusedError{err}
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

// imageIndex is what is needed of an index, in a registry or a layout.
type imageIndex interface {
	IndexManifest() (*v1.IndexManifest, error)
	Image(v1.Hash) (v1.Image, error)
	child(v1.Hash) (imageIndex, error)
}

// indexWalk lists the images of an index and of the indexes in it.
type indexWalk struct{ opened int }

func (w *indexWalk) index(index imageIndex, err error) ([]variant, error) {
	if err != nil {
		return nil, err
	}
	manifest, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	return w.entries(index, manifest.Manifests)
}

func (w *indexWalk) entries(index imageIndex, entries []v1.Descriptor) (variants []variant, err error) {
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
			more, err = w.index(index.child(entry.Digest))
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
