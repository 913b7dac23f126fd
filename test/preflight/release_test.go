//go:build flink || operator

package preflight

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/test/images"
)

func filesOf(t *testing.T, dir, under string) images.Files {
	t.Helper()
	files := images.Files{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(filepath.Join(dir, name))
			files[under+name] = string(content)
		}
		return err
	}))
	return files
}

func flinkHome(t *testing.T, version string) string {
	t.Helper()
	release, err := flinkprobe.Named(version)
	require.NoError(t, err)
	home, err := release.Home(t.Context())
	require.NoError(t, err)
	return home
}

// realFlink is an image of a release's jars, with a job's files on top.
func realFlink(t *testing.T, version string, job images.Files) v1.Image {
	t.Helper()
	// Flink's Python package, which the jars come from, has no file system plugins and no entrypoint.
	rest := images.Files{"opt/flink/plugins/s3/flink-s3-fs-presto.jar": images.Jar(t, nil), "docker-entrypoint.sh": images.PassThrough}
	return images.New(t, filesOf(t, flinkHome(t, version), "opt/flink/"), rest, job)
}
