package rules

import (
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var stateOutOfReach = rule.Rule{
	ID:      "state-out-of-reach",
	Class:   rule.StateLoss,
	Summary: "the new pods do not see the files that the old ones wrote",
	Why: "The operator hands state over by its path. A `file:` path leads elsewhere once the claim, the mount path or the `subPath` changes, " +
		"so the restore fails, and a revert does not help. A savepoint is written by the old pods, so its directory must be on a volume that they have too. " +
		"Another S3 endpoint only warns, as it may be another name for the same store.",
	Fix:           "Keep the old volume mounted where it was for one upgrade, beside the new one. If you have copied the files, acknowledge this.",
	On:            workload.Jobs,
	When:          rule.OnChange,
	StreamingOnly: true,
	Inherited:     true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		state := s.Change.State()
		// A session job's pods are its cluster's, and change only with that.
		if !state.Own() || state.Restores() == truth.No || (s.Is(workload.SessionJob) && !s.Inherited) {
			return
		}
		before := state.WriterWithPods()
		for _, dir := range state.Directories() {
			location := workload.ParseLocation(dir)
			if !location.Local() {
				if key, moved := otherEndpoint(before, s.Workload); moved && strings.HasPrefix(location.Scheme, "s3") {
					reportEndpoint(r.AtField(s.ConfigField(key)).Unsure(), state, dir)
					return
				}
				continue
			}
			for _, role := range workload.Roles {
				was, wasKnown := pod.PlaceOf(before, role, location)
				is, isKnown := pod.PlaceOf(s.Workload, role, location)
				if !wasKnown || !isKnown || was == is {
					continue
				}
				report := r.At("podTemplate").OfValue(is).If(state.Restores()).
					Problem("the job's state in %s is on %s, but the new pods would look on %s", redact.Quote(dir), describePlace(was), describePlace(is)).
					Fix("keep that volume mounted as it is for this upgrade, and mount the new one at another path")
				if was == "" {
					report.Fatal().UnsureUnless(!s.Change.LostAnyway()).
						Fix("upgrade through a savepoint in a directory that both the old and the new pods can reach, such as a bucket; " +
							"or give up the state, and make this one change under upgradeMode: stateless")
				}
				return
			}
		}
	},
}

func reportEndpoint(report rule.Report, state upgrade.State, dir string) {
	if slices.ContainsFunc(state.Writer().StateDirs(), func(old config.Value) bool { return strings.HasPrefix(old.Text, "s3") }) {
		report.Problem("the job's state is in %s at the old endpoint", redact.Quote(dir)).Fix("make sure that the new endpoint serves the same files")
		return
	}
	report.Problem("the savepoint in %s is written by the old pods, which do not have this endpoint", redact.Quote(dir)).
		Fix("first add the S3 settings and the plugin, and move the directories in a second change")
}

func describePlace(place string) string {
	if place == "" {
		return "the pod's own disk"
	}
	return redact.Quote(place)
}

func otherEndpoint(before, after *workload.Workload) (key string, moved bool) {
	old, next := before.S3Endpoint(), after.S3Endpoint()
	return next.Key, !old.IsUnknown() && !next.IsUnknown() && old.Text != next.Text
}
