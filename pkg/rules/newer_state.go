package rules

import (
	"slices"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var newerState = rule.Rule{
	ID:      "newer-state",
	Class:   rule.StateLoss,
	Summary: "a new job would start empty or from an old savepoint, though newer state lies in its directories",
	Why: "The operator finds a job's state through the resource's status. A resource that is created anew, in a rebuilt cluster or after a rename, " +
		"has none, and never looks in its directories. This denies if the state is [surely the job's](lost-cluster.md#whose-snapshot-is-it), " +
		"and warns if it may be another's.",
	Fix:   "Let `flink-guard fix --restore` set `job.initialSavepointPath`. For a job that is deployed already, pass `--cluster` or `--old`.",
	Needs: lookup.Stores,
	On:    workload.Jobs,
	When:  rule.OnChange,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if s.Change.Old != nil || !s.Stateful() || s.Batch() {
			return
		}
		start, _ := store.StartingPoint(s.Change)
		if s.Change.State().Where != upgrade.None && (start == nil || start.Snapshot == nil) {
			return // there is nothing to compare with
		}
		if slices.ContainsFunc(s.StateDirs(), func(dir config.Value) bool { return store.Bucket(s.Workload, dir.Text) == lookup.Failed }) {
			return // which has been reported
		}
		latest, outcome := store.LatestOf(s.Workload, time.Time{})
		if outcome != lookup.Found {
			return
		}
		newest, sure := latest.Snapshot, true
		if len(latest.Candidates) > 0 {
			newest, sure = latest.Candidates[0], false
		} else if newest == nil {
			newest = latest.Newest
		}
		from := "empty"
		if start != nil {
			if upgrade.SameSnapshot(newest.Dir, start.Dir) || newest.Written.Before(start.Written) || !start.Resembles(newest) {
				return
			}
			from = "from a snapshot of " + store.FormatTime(start.Written)
		}
		report, when := r.At("job.initialSavepointPath"), store.FormatTime(newest.Written)
		if sure {
			// A session cluster's directory is made to be shared, so what a former job left there refuses no new one.
			inherited := s.Config.Get(config.CheckpointDir).Origin == config.FromSessionCluster && latest.Proof == store.ByDirectory && !s.NamesakeOf(newest.Dir)
			report.UnsureUnless(!inherited).Problem("created anew, the job starts %s, but %s holds its state of %s", from, redact.Quote(newest.Dir), when)
			fixByRestoring(s, report, latest)
			return
		}
		if report.Unsure(); latest.Faint {
			report.Minor()
		}
		report.Problem("created anew, the job starts %s, but %s holds state of %s that may be its own: %s", from, redact.Quote(newest.Dir), when, latest.Doubt).
			Fix("if it has run before, set this to its latest snapshot; flink-guard fix --restore lists the candidates%s", ifDeployed(s))
	},
}

// fixByRestoring names the job's latest state if that is known.
func fixByRestoring(s *rule.Subject, report rule.Report, latest *store.Latest) {
	switch {
	case latest == nil || latest.Snapshot == nil:
		report.Fix("set this to its latest savepoint or checkpoint, which flink-guard fix --restore finds%s", ifDeployed(s))
	case latest.Larger != nil:
		report.Fix("run flink-guard fix --restore, as %s looks like a fresh start beside %s%s", latest.Snapshot, latest.Larger, ifDeployed(s))
	default:
		report.SetTo(latest.Snapshot.Dir).Fix("set this to %s, as flink-guard fix --restore does%s", redact.Quote(latest.Snapshot.Dir), ifDeployed(s))
	}
}

func ifDeployed(s *rule.Subject) string {
	if !s.Resource.FromFile() {
		return ""
	}
	return "; if the job is deployed already, pass --cluster or --old"
}
