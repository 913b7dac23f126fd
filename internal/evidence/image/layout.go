package image

import (
	"archive/tar"
	"bytes"
	"io"
	"io/fs"
	"os"
	"path"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// maxManifest bounds an index, a manifest or a configuration.
const maxManifest = 16 << 20

// layoutFiles opens the files of an OCI layout. The library reads a layout only from a folder, and
// unpacking an archive would copy every platform's layers.
type layoutFiles func(name string) (io.ReadCloser, error)

func folder(dir string) layoutFiles {
	return func(name string) (io.ReadCloser, error) { return os.DirFS(dir).Open(name) }
}

// archive seeks past the members that are not asked for.
func archive(file string) layoutFiles {
	return func(name string) (io.ReadCloser, error) {
		opened, err := os.Open(file)
		if err != nil {
			return nil, err
		}
		for members := tar.NewReader(opened); ; {
			header, err := members.Next()
			if err != nil {
				_ = opened.Close()
				return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
			}
			if path.Clean(header.Name) == name {
				return struct {
					io.Reader
					io.Closer
				}{members, opened}, nil
			}
		}
	}
}

func (open layoutFiles) read(name string) ([]byte, error) {
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxManifest))
}

func blobName(digest v1.Hash) string { return path.Join("blobs", digest.Algorithm, digest.Hex) }

type layoutIndex struct {
	files layoutFiles
	name  string
}

func (i layoutIndex) IndexManifest() (*v1.IndexManifest, error) {
	data, err := i.files.read(i.name)
	if err != nil {
		return nil, err
	}
	return v1.ParseIndexManifest(bytes.NewReader(data))
}

func (i layoutIndex) child(digest v1.Hash) (imageIndex, error) {
	return layoutIndex{i.files, blobName(digest)}, nil
}

func (i layoutIndex) Image(digest v1.Hash) (v1.Image, error) {
	data, err := i.files.read(blobName(digest))
	if err != nil {
		return nil, errNotSaved
	}
	manifest, err := v1.ParseManifest(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	for _, blob := range append(manifest.Layers, manifest.Config) {
		file, err := i.files(blobName(blob.Digest))
		if err != nil {
			return nil, errNotSaved
		}
		_ = file.Close()
	}
	return partial.CompressedToImage(layoutImage{i.files, data, manifest})
}

type layoutImage struct {
	files    layoutFiles
	raw      []byte
	manifest *v1.Manifest
}

func (i layoutImage) RawManifest() ([]byte, error)    { return i.raw, nil }
func (i layoutImage) Manifest() (*v1.Manifest, error) { return i.manifest, nil }
func (i layoutImage) RawConfigFile() ([]byte, error) {
	return i.files.read(blobName(i.manifest.Config.Digest))
}
func (layoutImage) MediaType() (types.MediaType, error) { return types.OCIManifestSchema1, nil }

func (i layoutImage) LayerByDigest(digest v1.Hash) (partial.CompressedLayer, error) {
	return layoutLayer{i, digest}, nil
}

type layoutLayer struct {
	image  layoutImage
	digest v1.Hash
}

func (l layoutLayer) Digest() (v1.Hash, error)           { return l.digest, nil }
func (l layoutLayer) Compressed() (io.ReadCloser, error) { return l.image.files(blobName(l.digest)) }
func (l layoutLayer) Size() (int64, error)               { return partial.BlobSize(l.image, l.digest) }
func (layoutLayer) MediaType() (types.MediaType, error)  { return types.OCILayer, nil }
