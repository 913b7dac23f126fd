package rules

import (
	"fmt"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var restorePath = rule.Rule{
	ID:      "restore-path",
	Class:   rule.Invalid,
	Summary: "the snapshot that the job would start from is missing, damaged, incomplete or archived",
	Why: "Flink needs the snapshot's `_metadata` and every file that it lists. An incremental checkpoint lists files in the job's `shared` directory " +
		"by their full paths, so a copy of `chk-N` alone is incomplete, and a bucket's expiry rule can delete files that the newest checkpoint still needs. " +
		"A file in an archive storage class, such as S3 Glacier or Azure's archive tier, cannot be read until it is restored. " +
		"For a job that is still running this only warns, as the job may take a whole snapshot before it stops.",
	Fix:   "Start from a complete snapshot. For a job that is deployed already, pass `--cluster` or `--old`, since its `initialSavepointPath` is not read again.",
	Needs: lookup.Stores,
	On:    workload.Jobs,
	When:  rule.OnChange,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		state := s.Change.State()
		key, _ := state.SnapshotKey()
		if state.Restores() == truth.No || state.Where == upgrade.Unreachable || (key.Path == "" && state.Where == upgrade.Savepoint) {
			return // a savepoint that is yet to be taken needs none of the checkpoint's files
		}
		stored, outcome := store.StartingPoint(s.Change)
		report := func(fix string) rule.Report {
			field := "job"
			if state.Where == upgrade.Path {
				field = "job.initialSavepointPath"
			} else if key.Path != "" {
				fix = "put it back, or set initialSavepointPath to another snapshot and change savepointRedeployNonce"
			}
			return r.At(field).About(key.Path, fmt.Sprint(s.Change.Old == nil)).If(state.Restores()).UnsureUnless(key.Path != "").Fix("%s", fix)
		}
		switch {
		case outcome == lookup.Absent && s.Change.Old == nil:
			report("correct the path; if the job is deployed already, pass --cluster or --old").Problem("there is no snapshot at %s", redact.Quote(key.Path))
		case outcome == lookup.Absent:
			report("correct the path").Problem("there is no snapshot at %s", redact.Quote(key.Path))
		case outcome != lookup.Found:
		default:
			gaps := store.GapsIn(s.Workload, stored)
			if fault := stored.Fault(gaps); fault != "" {
				report(howToMend(stored, gaps, key.Path == "")).Problem("the snapshot %s %s", redact.Quote(stored.Dir), fault)
			}
		}
	},
}

func howToMend(stored *store.Snapshot, gaps store.Gaps, running bool) string {
	switch {
	case running:
		return "upgrade with upgradeMode: savepoint, and check that nothing expires or archives files in the checkpoint directory"
	case stored.OnlyArchived(gaps):
		return "restore its files from the archive and wait until they can be read, or use another snapshot"
	case stored.Damage != nil:
		return "copy it again, or use another snapshot"
	}
	return "put them back, or use another snapshot"
}
