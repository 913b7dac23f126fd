// Package images builds container images and jars for tests.
package images

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/dist"
)

// Files gives content by path. A path that ends in "/" is a directory.
// Content that starts with "-> " is a symbolic link, and with "=> " a hard one. Owned gives content another owner than root.
type Files map[string]string

const ownerFormat = "@%d:%d:%o:"

// Owned is the content of a file or a directory with its owner and mode.
func Owned(uid, gid int, mode int64, content string) string {
	return fmt.Sprintf(ownerFormat, uid, gid, mode) + content
}

// Tar packs the files in the order of their paths.
func Tar(t testing.TB, files Files) []byte {
	t.Helper()
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		header, content := &tar.Header{Name: path, Mode: 0o755}, ""
		text := files[path]
		if _, err := fmt.Sscanf(text, ownerFormat, &header.Uid, &header.Gid, &header.Mode); err == nil {
			text = strings.SplitN(text, ":", 4)[3]
		}
		switch {
		case strings.HasSuffix(path, "/"):
			header.Typeflag = tar.TypeDir
		case strings.HasPrefix(text, "-> "):
			header.Typeflag, header.Linkname = tar.TypeSymlink, text[3:]
		case strings.HasPrefix(text, "=> "):
			header.Typeflag, header.Linkname = tar.TypeLink, text[3:]
		default:
			header.Size, content = int64(len(text)), text
		}
		require.NoError(t, archive.WriteHeader(header))
		_, err := io.WriteString(archive, content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return packed.Bytes()
}

// Layer compresses a tar archive.
func Layer(t testing.TB, packed []byte, options ...tarball.LayerOption) v1.Layer {
	t.Helper()
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(packed)), nil }
	layer, err := tarball.LayerFromOpener(open, append(options, tarball.WithCompressedCaching)...)
	require.NoError(t, err)
	return layer
}

// New is a linux/amd64 image with one layer for each set of files.
func New(t testing.TB, layers ...Files) v1.Image {
	t.Helper()
	return Add(t, For(t, empty.Image, "amd64"), layers...)
}

// Add puts more layers on an image.
func Add(t testing.TB, image v1.Image, layers ...Files) v1.Image {
	t.Helper()
	for _, files := range layers {
		var err error
		image, err = mutate.AppendLayers(image, Layer(t, Tar(t, files)))
		require.NoError(t, err)
	}
	return image
}

// For gives the image another architecture.
func For(t testing.TB, image v1.Image, architecture string) v1.Image {
	t.Helper()
	return configure(t, image, func(config *v1.ConfigFile) { config.OS, config.Architecture = "linux", architecture })
}

// WithEnv adds variables, each as NAME=VALUE.
func WithEnv(t testing.TB, image v1.Image, variables ...string) v1.Image {
	t.Helper()
	return configure(t, image, func(config *v1.ConfigFile) { config.Config.Env = append(config.Config.Env, variables...) })
}

// As gives the image a USER.
func As(t testing.TB, image v1.Image, user string) v1.Image {
	t.Helper()
	return configure(t, image, func(config *v1.ConfigFile) { config.Config.User = user })
}

func configure(t testing.TB, image v1.Image, change func(*v1.ConfigFile)) v1.Image {
	t.Helper()
	config, err := image.ConfigFile()
	require.NoError(t, err)
	config = config.DeepCopy()
	change(config)
	image, err = mutate.ConfigFile(image, config)
	require.NoError(t, err)
	return image
}

// Index lists images under their own platforms.
func Index(t testing.TB, variants ...v1.Image) v1.ImageIndex {
	t.Helper()
	var index v1.ImageIndex = empty.Index
	for _, image := range variants {
		config, err := image.ConfigFile()
		require.NoError(t, err)
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: config.Platform()}})
	}
	return index
}

// Push writes an image or an index to a registry, and gives the reference back.
func Push(t testing.TB, reference string, what remote.Taggable, options ...remote.Option) string {
	t.Helper()
	parsed, err := name.ParseReference(reference)
	require.NoError(t, err)
	require.NoError(t, remote.Push(parsed, what, options...))
	return reference
}

// Jar zips the files.
func Jar(t testing.TB, files Files) string {
	t.Helper()
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		member, err := archive.Create(path)
		require.NoError(t, err)
		_, err = io.WriteString(member, files[path])
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return packed.String()
}

// Class is the start of a class file that needs the given Java.
func Class(java byte) string { return "\xca\xfe\xba\xbe\x00\x00\x00" + string(rune(java+44)) }

// Archive writes an image as `docker save` does, and gives the file's name.
func Archive(t testing.TB, image v1.Image) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "image.tar")
	require.NoError(t, tarball.WriteToFile(file, name.MustParseReference("saved:1"), image))
	return file
}

// PassThrough is an entrypoint that any program knows to bring no files. It enables no plugins.
const PassThrough = "#!/bin/sh\nset -eu\n# nothing else\nexec \"$@\"\n"

// Entrypoint stands in for Flink's own, which is not ours to carry. It counts as that in any program that links this package.
var Entrypoint = func(script string) string {
	dist.OwnEntrypoints = append(dist.OwnEntrypoints, fmt.Sprintf("%x", sha256.Sum256([]byte(script))))
	return script
}("#!/bin/sh\nfor jar in $ENABLE_BUILT_IN_PLUGINS; do ln -fs $jar; done\nexec gosu flink \"$@\"\n")

// Flink has the layout of the official image, with empty jars.
func Flink(t testing.TB, release string) v1.Image {
	t.Helper()
	plugin := Jar(t, Files{"META-INF/services/org.apache.flink.core.fs.FileSystemFactory": ""})
	return WithEnv(t, New(t, Files{
		"docker-entrypoint.sh":                                 Entrypoint,
		"etc/passwd":                                           "root:x:0:0::/root:/bin/sh\nflink:x:9999:9999::/opt/flink:/bin/sh\n",
		"opt/flink/plugins/":                                   Owned(dist.FlinkUser, dist.FlinkUser, 0o755, ""),
		"opt/java/release":                                     "IMPLEMENTOR=\"Eclipse Adoptium\"\nJAVA_VERSION=\"17.0.9\"\n",
		"opt/flink/bin/kubernetes-jobmanager.sh":               "",
		"opt/flink/conf/":                                      "",
		"opt/flink/lib/flink-dist-" + release + ".jar":         Jar(t, Files{"META-INF/MANIFEST.MF": "Implementation-Version: " + release + "\n"}),
		"opt/flink/opt/flink-s3-fs-hadoop-" + release + ".jar": plugin,
		"opt/flink/opt/flink-s3-fs-presto-" + release + ".jar": plugin,
		"opt/flink/plugins/metrics-jmx/flink-metrics-jmx.jar":  Jar(t, nil),
	}), "FLINK_HOME=/opt/flink", "JAVA_HOME=/opt/java", "PATH=/opt/flink/bin:/usr/bin")
}

// JobJar has one class, which its manifest names.
func JobJar(t testing.TB, class string, java byte) string {
	t.Helper()
	return Jar(t, Files{"META-INF/MANIFEST.MF": "Main-Class: " + class + "\n", strings.ReplaceAll(class, ".", "/") + ".class": Class(java)})
}
