//go:build flink

package flink_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
)

const (
	noUIDsJob    = "source in uid=none; pace pace uid=none; count count uid=none"
	finishingJob = "source in; pace pace; bounded once; map tag; union; count count"
	// narrowJob has a max parallelism that is not the default, as any job has that was once rescaled far.
	narrowJob = "source in; pace pace; count count max=24"
	sumQuery  = "sql SELECT k, SUM(v) FROM t GROUP BY k"
)

// change is a job that is restored from the snapshot of another.
type change struct {
	from, to string
	// config is that of the new job.
	config config
	via    route
	// want is the first problem, if the case is about a certain one.
	want snapshot.Cause
}

type route string

const (
	viaSavepoint route = ""
	viaHA        route = "HA metadata"
)

func replaced(job, old, replacement string) string {
	if !strings.Contains(job, old) {
		panic(job + " has no " + old)
	}
	return strings.Replace(job, old, replacement, 1)
}

func changes() map[string]change {
	allow := config{"execution.savepoint.ignore-unclaimed-state": "true"}
	reactive := config{"scheduler-mode": "reactive", "jobmanager.adaptive-scheduler.resource-stabilization-timeout": "0 s"}
	plain := func(old, replacement string, want snapshot.Cause) change {
		return change{from: plainJob, to: replaced(plainJob, old, replacement), want: want}
	}
	with := func(c change, via route, config config) change {
		c.via, c.config = via, config
		return c
	}
	unchanged, renamed := change{from: plainJob, to: plainJob}, plain("count count", "count count uid=tally", snapshot.Unmapped)
	countID := snapshot.IDOf("count").String()
	all := map[string]change{
		"unchanged":                  unchanged,
		"rescaled":                   with(unchanged, viaSavepoint, config{"parallelism.default": "3"}),
		"chaining off":               with(unchanged, viaSavepoint, config{"pipeline.operator-chaining": "false"}),
		"stateless operator added":   plain("buffer buffer", "map extra; buffer buffer", 0),
		"stateless operator renamed": plain("map out", "map out uid=other", 0),
		"keyed operator added":       plain("map out", "count more", 0),
		"UID renamed":                renamed,
		"UID renamed and allowed":    with(renamed, viaSavepoint, allow),
		"UID renamed, with its hash": plain("count count", "count count uid=tally hash="+countID, 0),
		"source renamed":             plain("source in", "source in uid=input", snapshot.Unmapped),
		"operator state removed":     plain("buffer buffer; ", "", snapshot.Unmapped),
		"keyed no longer":            plain("count count", "shuffle; map count", snapshot.NotKeyed),
		"hash hides its own state":   {from: plainJob, to: "source in; pace pace; count count hash=" + snapshot.IDOf("out").String() + "; buffer buffer", want: snapshot.Shadowed},

		"max parallelism the same":            plain("source in", "max 128; source in", 0),
		"max parallelism set in code":         plain("source in", "max 64; source in", snapshot.MaxParallelismDiffers),
		"max parallelism on a stateless one":  plain("map out", "map out max=64", snapshot.MaxParallelismDiffers),
		"max parallelism inside a chain":      plain("buffer buffer", "buffer buffer max=64", 0),
		"max parallelism no longer set":       {from: narrowJob, to: replaced(narrowJob, " max=24", "")},
		"parallelism above the saved max":     {from: plainJob + "; count small p=2 max=2", to: plainJob + "; count small p=3", want: snapshot.ParallelismTooHigh},
		"stateless chain above its saved max": {from: plainJob + "; shuffle; map small p=2 max=2", to: plainJob + "; shuffle; map small p=3"},
		"reactive with a lower max":           with(plain("source in", "max 64; source in", 0), viaSavepoint, reactive),
		"reactive above the saved max":        {from: narrowJob, to: replaced(narrowJob, " max=24", ""), config: reactive, want: snapshot.MaxParallelismDiffers},

		"no UIDs, rescaled":       {from: noUIDsJob, to: noUIDsJob, config: config{"parallelism.default": "3"}},
		"no UIDs, operator added": {from: noUIDsJob, to: replaced(noUIDsJob, "count count", "map extra uid=none; count count"), want: snapshot.Unmapped},
		"no UIDs, chaining off":   {from: noUIDsJob, to: noUIDsJob, config: config{"pipeline.operator-chaining": "false"}, want: snapshot.Unmapped},

		"finished, unchanged":           {from: finishingJob, to: finishingJob},
		"finished, operator chained":    {from: finishingJob, to: replaced(finishingJob, "map tag", "map tag; map extra"), want: snapshot.FinishedMixed},
		"finished, operator in between": {from: finishingJob, to: replaced(finishingJob, "map tag", "shuffle; map extra; shuffle; map tag"), want: snapshot.FinishedAfterRunning},

		"hook kept":         {from: plainJob + "; hook a; hook b", to: plainJob + "; hook b; hook a"},
		"one hook removed":  {from: plainJob + "; hook a; hook b", to: plainJob + "; hook a", want: snapshot.UnclaimedMasterState},
		"all hooks removed": {from: plainJob + "; hook a; hook b", to: plainJob, want: snapshot.UnclaimedMasterState},

		"HA, unchanged":                    with(unchanged, viaHA, nil),
		"HA, operator added":               with(plain("map out", "map out; map extra", 0), viaHA, nil),
		"HA, stateless operator renamed":   with(plain("map out", "map out uid=other", snapshot.Unmapped), viaHA, nil),
		"HA, UID renamed and allowed":      with(renamed, viaHA, allow),
		"HA, max parallelism":              with(plain("count count", "count count max=64", snapshot.MaxParallelismDiffers), viaHA, nil),
		"HA, max parallelism on stateless": with(plain("map out", "map out max=64", 0), viaHA, nil),

		"SQL, unchanged":        {from: sumQuery, to: sumQuery},
		"SQL, rescaled":         {from: sumQuery, to: sumQuery, config: config{"parallelism.default": "3"}},
		"SQL, filter added":     {from: sumQuery, to: replaced(sumQuery, "FROM t", "FROM t WHERE v > 5"), want: snapshot.Unmapped},
		"SQL, aggregate gone":   {from: sumQuery, to: "sql SELECT k, v FROM t", want: snapshot.Unmapped},
		"SQL, max parallelism":  {from: sumQuery, to: sumQuery, config: config{"pipeline.max-parallelism": "64"}, want: snapshot.MaxParallelismDiffers},
		"SQL, constant changed": {from: replaced(sumQuery, "FROM t", "FROM t WHERE v > 5"), to: replaced(sumQuery, "FROM t", "FROM t WHERE v > 7")},
	}
	// Whether these lose their key groups depends on the hashes of the UIDs, and on the length of the chain.
	for i := range 12 {
		to := []string{replaced(narrowJob, "max=24", fmt.Sprintf("p=%d", 1+i%2))}
		for added := range 1 + i/2 {
			to = append(to, fmt.Sprintf("map new-%d-%d p=%d", i, added, 1+i%2))
		}
		all[fmt.Sprintf("chained to the keyed operator %d", i)] = change{from: narrowJob, to: strings.Join(to, "; ")}
	}
	return all
}

func TestTheRestoreRulesAgreeWithRealRestores(t *testing.T) {
	onEachFlink(t, func(t *testing.T, probe *flinkprobe.Probe) {
		dir, saved, seen := t.TempDir(), map[string]flinkprobe.StepsOutcome{}, map[snapshot.Cause]int{}
		ha := config{"high-availability": flinkprobe.KeptByHA}
		save := func(t *testing.T, c change) flinkprobe.StepsOutcome {
			key := c.from + string(c.via)
			if _, taken := saved[key]; !taken {
				given, end := keeping(dir), flinkprobe.CanonicalSavepoint
				if c.via == viaHA {
					given, end = keeping(dir, ha), flinkprobe.Checkpoint
				}
				outcome, err := probe.RunSteps(given, steps(c.from), end)
				require.NoError(t, err)
				saved[key] = outcome
			}
			return saved[key]
		}
		for name, c := range changes() {
			t.Run(name, func(t *testing.T) {
				before := save(t, c)
				given := keeping(dir, c.config, config{"execution.savepoint.path": before.Snapshot})
				if c.via == viaHA {
					given = keeping(dir, given, ha, config{flinkprobe.FromHA: before.Snapshot})
				}
				graph, err := probe.Build(t.Context(), given, steps(c.to))
				require.NoError(t, err)
				restore := snapshot.Restore{FromHA: c.via == viaHA, Reactive: c.config["scheduler-mode"] != ""}
				problems := restore.Problems(readSnapshot(t, before.Snapshot), graph)
				var first snapshot.Cause
				if len(problems) > 0 {
					first = problems[0].Cause
				}
				if seen[first]++; first != snapshot.WrongKeyGroups {
					assert.Equal(t, c.want, first)
				}

				after, err := probe.RunSteps(given, steps(c.to), flinkprobe.NoSnapshot)
				failed, keptAll := refused(t, err), err == nil && slices.Equal(before.Written, after.Found)
				assert.Equal(t, len(problems) == 0, keptAll, "problems: %+v\nfound: %v\n%v", problems, after.Found, err)
				if first != snapshot.WrongKeyGroups { // which may go either way
					assert.Equal(t, slices.ContainsFunc(problems, func(p snapshot.Problem) bool { return !p.Dropped }), failed, "%v", err)
				}
			})
		}
		t.Logf("%d restores, by first problem: %v", len(changes()), seen)
		assert.Positive(t, seen[snapshot.WrongKeyGroups])
	})
}
