package rules

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var statefulRename = rule.Rule{
	ID:      "stateful-rename",
	Class:   rule.StateLoss,
	Summary: "a stateful job gets another name, namespace or kind, and leaves its state behind",
	Why: "To the operator, a renamed resource is one job deleted and another created. The new one starts empty, even with the same directories. " +
		"It is denied if it clearly is the same job, and gets a warning if it only looks like it.",
	Fix:   "Suspend the old job with `upgradeMode: savepoint`, and give that savepoint to the new one as `job.initialSavepointPath`. See [moving a job](moving.md).",
	Needs: lookup.Predecessors,
	On:    workload.Jobs,
	When:  rule.OnChange,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		predecessor, outcome := upgrade.PredecessorOf(s.Workload)
		if outcome != lookup.Found {
			return
		}
		old, path := predecessor.Job, s.Spec.Job.InitialSavepointPath
		holdsState := upgrade.Held(old).Exists
		replaces := "this job replaces " + old.Resource.Ref().String()
		if !predecessor.Certain {
			replaces = "this job seems to replace " + old.Resource.Ref().String()
		}
		fix := "first suspend the old job with upgradeMode: savepoint, then set this to its status.jobStatus.upgradeSavepointPath"
		var last string
		var edits []rule.Edit
		if old.Spec.Job.Suspended() && old.UpgradeMode() == api.ModeSavepoint {
			fix = "set this to the old job's status.jobStatus.upgradeSavepointPath"
			if last = old.History().Job.UpgradeSavepointPath; !strings.Contains(last, "/") {
				last = ""
			} else {
				fix = "set this to " + redact.Quote(last)
				edits = []rule.Edit{{Field: s.Field("job.initialSavepointPath"), Value: last}}
			}
		}

		switch {
		case !s.HasRestorePath() && !(s.Is(workload.Application) && s.Config.Get(newerRestorePath).IsGiven()):
			r.At("job.initialSavepointPath").If(holdsState).UnsureUnless(predecessor.Certain).
				Problem("%s, but would start without its state", replaces).Fix("%s", fix).Edit(edits...)
		case path != "" && upgrade.SameSnapshot(path, old.Spec.Job.InitialSavepointPath):
			r.At("job.initialSavepointPath").If(holdsState).UnsureUnless(predecessor.Certain).
				Problem("%s, but would start from the savepoint that the old job began with, and lose its state since", replaces).Fix("%s", fix).Edit(edits...)
		case path != "" && last != "" && !upgrade.SameSnapshot(path, last):
			r.At("job.initialSavepointPath").Unsure().
				Problem("%s, which stopped with another savepoint, %s", replaces, redact.Quote(last)).Fix("%s", fix)
		}

		was, wasSet := old.ExplicitMaxParallelism()
		if is, set := s.ExplicitMaxParallelism(); s.HasRestorePath() && wasSet && set && is != was {
			// It stays a warning, as the savepoint may have been rewritten for the new figure.
			r.AtValue(s.Config.Get(config.MaxParallelism)).If(holdsState).Unsure().
				Problem("%s, whose max parallelism is %d, and cannot restore its savepoint with %d", replaces, was, is).Fix("set it to %d", was)
		}
	},
}
