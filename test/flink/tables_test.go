//go:build flink

package flink_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/hack/optiontables/table"
	"github.com/flink-guard/flink-guard/pkg/flink/option"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

const regenerate = "run `make option-tables`"

func TestEveryListedReleaseHasATable(t *testing.T) {
	for _, r := range flinkprobe.Releases {
		assert.True(t, option.Exact(r.Version()), "%s has no table: %s", r.Name, regenerate)
	}
}

func TestOptionTablesAreFresh(t *testing.T) {
	committed, err := os.ReadFile(filepath.Join("..", "..", table.Path))
	require.NoError(t, err)
	onEachFlink(t, func(t *testing.T, probe *flinkprobe.Probe) {
		fresh, err := table.Read(probe)
		require.NoError(t, err)
		assert.Equal(t, linesFor(table.Merge([]table.Table{fresh}), fresh.Version), linesFor(string(committed), fresh.Version), regenerate)
	})
}

// linesFor gives the file's lines that hold for one version, without their releases column.
func linesFor(file string, version release.Version) (lines []string) {
	for line := range strings.Lines(file) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		columns := strings.Split(line, "\t")
		first, last, _ := strings.Cut(columns[1], "-")
		since, _ := release.Parse(first)
		until, ends := release.Parse(last)
		if version.Compare(since) >= 0 && (!ends || version.Compare(until) <= 0) {
			lines = append(lines, strings.Join(slices.Delete(columns, 1, 2), "\t"))
		}
	}
	return lines
}

func TestTheFirstSpellingPresentWins(t *testing.T) {
	onEachFlink(t, func(t *testing.T, probe *flinkprobe.Probe) {
		options := option.For(probe.Release.Version())
		for _, d := range declarations(t, probe) {
			o := options.Lookup(d.Key)
			if o.Type != option.String {
				continue
			}
			for first, winner := range o.Spellings {
				present := config{}
				for _, spelling := range o.Spellings[first:] {
					present[spelling] = spelling
				}
				got, err := probe.Value(d, present)
				require.NoError(t, err)
				assert.Equal(t, winner, got)
			}
		}
	})
}
