package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var bucketMissing = rule.Rule{
	ID:      "bucket-missing",
	Class:   rule.Invalid,
	Summary: "the bucket of a checkpoint, savepoint or HA directory does not exist",
	Why: "Flink creates directories, but no buckets. Without the bucket the job does not start or, for savepoints, cannot be upgraded. " +
		"A store that refuses access proves nothing, and is listed as not checked. So is one at an endpoint that may not be the job's.",
	Fix:   "Create the bucket, or correct its name.",
	Needs: lookup.Stores,
	On:    workload.Runnable,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		var seen seenOnce
		for _, dir := range s.StateDirs() {
			// A session cluster answers for the directories that its jobs have from it.
			if bucket := store.BucketOf(dir.Text); (s.Is(workload.Clusters) || dir.Origin == config.FromManifest) &&
				seen.first(bucket) && store.Bucket(s.Workload, dir.Text) == lookup.Absent {
				r.AtValue(dir).About(bucket).
					Problem("the bucket %s does not exist", redact.Quote(bucket)).Fix("create it first, or correct its name")
			}
		}
	},
}
