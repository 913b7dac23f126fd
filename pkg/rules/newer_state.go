package rules

import (
	"slices"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var newerState = rule.Rule{
	ID:      "newer-state",
	Class:   rule.StateLoss,
	Actions: rule.Always(rule.Warn),
	Summary: "a new job would start empty or from an old savepoint, though newer state lies in its directories",
	Why: "The operator finds a job's state through the resource's status. A resource that is created anew, in a rebuilt cluster or after a rename, " +
		"has none, and never looks in its directories. This only warns, since a snapshot does not record which job took it. " +
		"A directory that the job shares, through the operator's defaults or a session cluster, counts only if it is named after the job.",
	Fix:   "Set `job.initialSavepointPath` to the newest snapshot. For a job that is deployed already, pass `--cluster` or `--old`.",
	Needs: lookup.Stores,
	On:    workload.Jobs,
	When:  rule.OnChange,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if s.Change.Old != nil || !s.Stateful() {
			return
		}
		start, _ := store.StartingPoint(s.Change)
		if s.Change.State().Where != upgrade.None && (start == nil || start.Snapshot == nil) {
			return // there is nothing to compare with
		}
		newest := newestState(s, start)
		if newest == nil {
			return
		}
		from := "empty"
		if start != nil {
			from = "from a snapshot of " + start.Written.UTC().Format(time.DateTime) + " UTC"
		}
		r.At("job.initialSavepointPath").
			Problem("created anew, the job starts %s, but %s holds state of %s UTC", from, redact.Quote(newest.Dir), newest.Written.UTC().Format(time.DateTime)).
			Fix("if that is this job's state, set this to that path; if the job is deployed already, pass --cluster or --old")
	},
}

// newestState is the newest snapshot in the job's directories, if that is newer than start, which may be nil.
func newestState(s *rule.Subject, start *store.Snapshot) (newest *store.Snapshot) {
	for _, setting := range []config.Setting{config.CheckpointDir, config.SavepointDir} {
		dir := s.Config.Get(setting)
		if !dir.IsGiven() || (dir.Origin != config.FromManifest && !s.NamesakeOf(dir.Text)) {
			continue
		}
		if outcome := store.Bucket(s.Workload, dir.Text); outcome == lookup.Failed || outcome == lookup.Absent {
			continue
		}
		found, outcome := store.NewestIn(s.Workload, dir.Text)
		if outcome == lookup.Found && found.Snapshot != nil && (start == nil || carriesOn(found, start)) && (newest == nil || found.Written.After(newest.Written)) {
			newest = found
		}
	}
	return newest
}

// carriesOn reports whether later is a later snapshot of a job like the one that took start.
func carriesOn(later, start *store.Snapshot) bool {
	return later.Written.After(start.Written) && slices.ContainsFunc(start.Snapshot.Operators, func(was snapshot.Operator) bool {
		return was.HasAnyState && slices.ContainsFunc(later.Snapshot.Operators, func(is snapshot.Operator) bool { return is.ID == was.ID })
	})
}
