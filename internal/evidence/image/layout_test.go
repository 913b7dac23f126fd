package image

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/images"
)

func TestADockerSaveFromTheContainerdStoreHasEveryPlatform(t *testing.T) {
	amd, arm := images.New(t, images.Files{"cpu": "amd"}), images.For(t, images.New(t, images.Files{"cpu": "arm"}), "arm64")
	blobOf := func(digest v1.Hash, err error) string {
		require.NoError(t, err)
		return blobName(digest)
	}
	layerOf := func(image v1.Image) string {
		layers, err := image.Layers()
		require.NoError(t, err)
		return blobOf(layers[0].Digest())
	}
	dir, err := layout.Write(t.TempDir(), empty.Index)
	require.NoError(t, err)
	for _, tag := range []string{"built:1", "built:latest"} {
		require.NoError(t, dir.AppendIndex(images.Index(t, amd, arm), layout.WithAnnotations(map[string]string{"io.containerd.image.name": tag})))
	}

	for _, c := range []struct{ notPulled, architecture, want string }{
		{"", "amd64", "amd"}, {"", "arm64", "arm"}, {layerOf(amd), "amd64", "arm"}, {blobOf(amd.Digest()), "amd64", "arm"},
	} {
		files := images.Files{"manifest.json": fmt.Sprintf(`[{"Config": %q, "Layers": [%q]}]`, blobOf(arm.ConfigName()), layerOf(arm))}
		require.NoError(t, fs.WalkDir(os.DirFS(string(dir)), ".", func(name string, _ fs.DirEntry, err error) error {
			if content, isDir := os.ReadFile(filepath.Join(string(dir), name)); isDir == nil && name != c.notPulled {
				files[name] = string(content)
			}
			return err
		}))
		saved := filepath.Join(t.TempDir(), "image.tar")
		require.NoError(t, os.WriteFile(saved, images.Tar(t, files), 0o600))

		got, err := newReader(t, Options{Local: map[string]string{"job:1": saved}}).Read(t.Context(), "job:1", c.architecture)
		require.NoError(t, err)
		assert.Equal(t, []string{"linux/amd64", "linux/arm64"}, got.Platforms)
		assert.Equal(t, c.want, text(t, got, "/cpu"), c)
	}
}
