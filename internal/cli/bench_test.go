package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/flink-guard/flink-guard/test/sample"
)

// BenchmarkCommands is for profiling. The comparison with other tools is make bench.
func BenchmarkCommands(b *testing.B) {
	dir := b.TempDir()
	for i := range 1000 {
		text, err := yaml.Marshal(sample.Edited(sample.Typical(fmt.Sprint("job-", i)), sample.WithoutDefaults))
		require.NoError(b, err)
		require.NoError(b, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".yaml")), text, 0o600))
	}
	for _, line := range []string{"check", "check -o json", "check -o sarif", "check -o junit", "check -o github", "check -o markdown", "check --old " + dir, "explain", "explain -o json", "fix --new --diff", "fix --keys --diff"} {
		b.Run(strings.TrimSuffix(line, " "+dir), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				require.Zero(b, Run(b.Context(), append(strings.Fields(line), dir), nil, io.Discard, io.Discard))
			}
		})
	}
}
