//go:build flink

// Package flink_test has real Flink releases judge the model and the rules: we
// must refuse exactly what Flink fails on. FLINK_RELEASES ("all", or names such
// as "1.20.1,2.2.0") and FLINK_SEED choose other releases and other random cases.
package flink_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
)

type config = map[string]string

// probes holds one JVM for each release name, started on first use.
var probes sync.Map

func TestMain(m *testing.M) {
	code := m.Run()
	for _, probe := range probes.Range {
		if err := probe.(*flinkprobe.Probe).Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}

func chosenReleases(t *testing.T) []flinkprobe.Release {
	names := os.Getenv("FLINK_RELEASES")
	releases := slices.DeleteFunc(slices.Clone(flinkprobe.Releases), func(r flinkprobe.Release) bool {
		wanted := names == "all" || (names == "" && r.Judge) || slices.Contains(strings.Split(names, ","), r.Name)
		return !wanted
	})
	require.NotEmpty(t, releases, "FLINK_RELEASES names no release of hack/flinkprobe/releases.go")
	return releases
}

// onEachFlink runs test on the releases side by side. Tests themselves take turns, as they share the JVMs.
func onEachFlink(t *testing.T, test func(t *testing.T, probe *flinkprobe.Probe)) {
	for _, release := range chosenReleases(t) {
		t.Run(release.Name, func(t *testing.T) {
			t.Parallel()
			test(t, probeOf(t, release))
		})
	}
}

func probeOf(t *testing.T, release flinkprobe.Release) *flinkprobe.Probe {
	if probe, started := probes.Load(release.Name); started {
		return probe.(*flinkprobe.Probe)
	}
	probe, err := flinkprobe.Start(context.Background(), release)
	require.NoError(t, err)
	probes.Store(release.Name, probe)
	return probe
}

// refused tells Flink's refusal from the probe's own trouble, which ends the test.
func refused(t *testing.T, err error) bool {
	t.Helper()
	if _, isRefusal := errors.AsType[flinkprobe.Refusal](err); isRefusal {
		return true
	}
	require.NoError(t, err)
	return false
}

type dice struct{ *rand.Rand }

func newDice(t *testing.T) dice {
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("FLINK_SEED"), "1"), 10, 64)
	require.NoError(t, err)
	return dice{rand.New(rand.NewPCG(seed, 0))}
}

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

// tally fails a test whose random cases nearly all go one way, as it would show little.
type tally struct{ refused, admitted int }

func (c *tally) count(refused bool) {
	if refused {
		c.refused++
	} else {
		c.admitted++
	}
}

func (c *tally) requireBothWays(t *testing.T) {
	t.Helper()
	t.Logf("Flink refused %d and took %d", c.refused, c.admitted)
	require.Greater(t, min(c.refused, c.admitted), (c.refused+c.admitted)/10)
}
