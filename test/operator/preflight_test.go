//go:build operator

package operator_test

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/images"
	"github.com/flink-guard/flink-guard/test/operator/bed"
	"github.com/flink-guard/flink-guard/test/operator/image"
	"github.com/flink-guard/flink-guard/test/operator/run"
	"github.com/flink-guard/flink-guard/test/operator/scenario"
)

// jobImage saves an image with the jars that the base "application" runs on the bed.
func jobImage(t *testing.T) (archive string) {
	release, err := flinkprobe.Named("1.20.1")
	require.NoError(t, err)
	home, err := release.Home(t.Context())
	require.NoError(t, err)
	built, err := image.Build(t.Context())
	require.NoError(t, err)
	files := images.Files{"docker-entrypoint.sh": images.PassThrough}
	for path, source := range map[string]string{
		"opt/flink/jobs/orders.jar":                    built.JobJar(),
		"opt/flink/lib/flink-dist-1.20.1.jar":          filepath.Join(home, "lib", "flink-dist-1.20.1.jar"),
		"opt/flink/lib/flink-table-runtime-1.20.1.jar": filepath.Join(home, "lib", "flink-table-runtime-1.20.1.jar"),
	} {
		content, err := os.ReadFile(source)
		require.NoError(t, err)
		files[path] = string(content)
	}
	all, err := mutate.AppendLayers(images.Flink(t, release.Name), images.Layer(t, images.Tar(t, files), tarball.WithCompressionLevel(gzip.NoCompression)))
	require.NoError(t, err)
	return images.Archive(t, all)
}

// TestPreflight puts each write to preflight, and then lets the operator carry it out regardless.
func TestPreflight(t *testing.T) {
	scenarios, err := scenario.LoadPreflight()
	require.NoError(t, err)
	require.NotEmpty(t, scenarios)
	b, archive := openBed(t), jobImage(t)
	for _, s := range scenarios {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			steps, err := s.AllSteps()
			require.NoError(t, err)
			r, err := run.New(t.Context(), b, s.Name)
			require.NoError(t, err)
			defer func() { assert.NoError(t, r.Close()) }()

			verdicts := make([]scenario.Verdict, len(steps))
			for i, step := range steps {
				sent, err := r.Manifest(t.Context(), step.Action)
				require.NoError(t, err)
				if sent != nil {
					verdicts[i] = preflight(t, b, archive, sent)
				}
				assert.Contains(t, verdicts[i].Message, r.Expand(step.Says), "step %d", i+1)
				_, err = r.Do(t.Context(), step)
				require.NoError(t, err)
			}
			t.Log("\n" + r.Recording.Describe(verdicts))
			assert.Empty(t, r.Recording.Faults(verdicts))
		})
	}
}

func preflight(t *testing.T, b *bed.Bed, archive string, sent *controlplane.Object) (v scenario.Verdict) {
	manifest, err := json.Marshal(sent)
	require.NoError(t, err)
	said := b.CLI(string(manifest), "preflight", "-", "--cluster", "--run-job", "--run-job-timeout", "10m", "--notes", "-o", "json",
		"--image", "registry.example.com/orders:1="+archive, "--flink-rest-url", b.RESTURL())
	var report struct {
		Results []struct {
			Findings []struct{ Rule, Action, Message, Fix string }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(said.Stdout), &report), said.Stderr)
	require.Len(t, report.Results, 1)
	for _, f := range report.Results[0].Findings {
		v.Message += f.Message + ". " + f.Fix + "\n"
		switch f.Action {
		case "deny":
			v.Denied = append(v.Denied, f.Rule)
		case "warn":
			v.Warned = append(v.Warned, f.Rule)
		}
	}
	return v
}
