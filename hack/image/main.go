// Command image puts Linux binaries into an image for each of their architectures, and writes all as an OCI layout.
// It is the image that the Dockerfile describes. It has no base, so it needs neither Docker nor a registry.
//
// ko would do this for one binary at a path of its own choice, and the chart needs two in /usr/local/bin.
package main

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	"encoding/pem"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

var (
	version  = flag.String("version", "", "the release, which is also the image's tag")
	revision = flag.String("revision", "", "the commit")
	seconds  = flag.Int64("time", 0, "the time of the commit, in seconds since 1970")
	out      = flag.String("out", "", "the folder to write")
)

const binDir = "usr/local/bin/"

// files are by path. A path that ends in a slash is a folder.
type files map[string][]byte

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "image:", err)
		os.Exit(1)
	}
}

func run(binaries []string) error {
	contents := map[string]files{}
	for _, path := range binaries {
		binary, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		arch, err := architectureOf(binary)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if contents[arch] == nil {
			contents[arch] = base()
		}
		contents[arch][binDir+filepath.Base(path)] = binary
	}

	var index v1.ImageIndex = empty.Index
	for _, arch := range slices.Sorted(maps.Keys(contents)) {
		platform := v1.Platform{OS: "linux", Architecture: arch}
		image, err := imageOf(contents[arch], platform)
		if err != nil {
			return err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &platform}})
	}
	folder, err := layout.Write(*out, empty.Index)
	if err != nil {
		return err
	}
	return folder.AppendIndex(index, layout.WithAnnotations(map[string]string{"org.opencontainers.image.ref.name": *version}))
}

// architectureOf refuses a binary that needs a loader, as the image has none.
func architectureOf(binary []byte) (string, error) {
	file, err := elf.NewFile(bytes.NewReader(binary))
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		return "", errors.New("it is not linked statically")
	}
	arch, known := map[elf.Machine]string{elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64"}[file.Machine]
	if !known {
		return "", fmt.Errorf("it is for %s", file.Machine)
	}
	return arch, nil
}

// base has Mozilla's root certificates as Go publishes them. The build machine's own may include private ones.
func base() files {
	var roots []byte
	for root := range bundle.Roots() {
		if root.Constraint == nil { // A PEM file cannot say that a root is trusted only up to a date.
			roots = append(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return files{"etc/": nil, "etc/ssl/": nil, "etc/ssl/certs/": nil, "etc/ssl/certs/ca-certificates.crt": roots, "usr/": nil, "usr/local/": nil, binDir: nil}
}

func imageOf(content files, platform v1.Platform) (v1.Image, error) {
	created := time.Unix(*seconds, 0).UTC()
	archive, err := content.tar(created)
	if err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive)), nil },
		tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	image, err := mutate.ConfigFile(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON), &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture, Created: v1.Time{Time: created}, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint:   []string{"/" + binDir + "webhook"},
			Env:          []string{"PATH=/usr/local/bin"},
			User:         "65532:65532",
			ExposedPorts: map[string]struct{}{"10250/tcp": {}, "8080/tcp": {}, "8081/tcp": {}},
			Labels: map[string]string{
				"org.opencontainers.image.title": "flink-guard", "org.opencontainers.image.version": *version, "org.opencontainers.image.revision": *revision,
			},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, layer)
}

// tar lets any user read and run the files, as a pod may set a user of its own.
func (f files) tar(modified time.Time) ([]byte, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		header := &tar.Header{Name: name, Size: int64(len(f[name])), Mode: 0o644, ModTime: modified}
		if strings.HasSuffix(name, "/") || strings.HasPrefix(name, binDir) {
			header.Mode = 0o755
		}
		if err := writer.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := writer.Write(f[name]); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return archive.Bytes(), err
}
