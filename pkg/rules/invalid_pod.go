package rules

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var invalidPod = rule.Rule{
	ID:      "invalid-pod",
	Class:   rule.Invalid,
	Summary: "a pod that the API server would refuse",
	Why: "The operator stops the old job before it learns that the new pods cannot be created. The pods are judged as Flink builds them: " +
		"the merged templates, the `kubernetes.*` keys, and Flink's own ports, mounts and volumes. " +
		"What a native TaskManager merely lacks only warns, as a pod webhook may add it.",
	Fix: "Correct the field that the message names.",
	On:  workload.Clusters,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if !podsInQuestion(s) {
			return
		}
		var seen seenOnce
		for _, role := range workload.Roles {
			// Leaving it unjudged would let a padded template past every rule about pods.
			if pod.Of(s.Workload, role).OverLimit {
				r.At(pod.TemplatePath(s.Workload, role)).About("limit").
					Problem("a template or a setting of the %s's pod is over the limit of %d list items", role.Name, pod.MostItems).
					Fix("shorten it; many variables can come from a ConfigMap through envFrom")
				return
			}
			for _, fault := range pod.Faults(s.Workload, role) {
				field := pod.Field(s.Workload, role, fault.Part, fault.Below)
				if !seen.first(field.String(), fault.Problem) {
					continue
				}
				r.AtField(field).About(fault.Part.List, fault.Part.Name, fault.Problem).UnsureUnless(!fault.Doubtful && !s.OnVendor()).
					Problem("the %s's pod would be refused: %s", role.Name, fault.Problem).Fix("%s%s", fault.Fix, positionHint(s.Workload, role, fault))
			}
		}
	},
}

// positionHint ends the fix for an item that has two sources, if merging can have given it those.
func positionHint(w *workload.Workload, role *workload.Role, fault pod.Fault) string {
	if !strings.Contains(fault.Problem, " has both ") || !w.Spec.PodTemplate.Given() || !role.In(w.Spec).PodTemplate.Given() ||
		w.Config.Bool(config.MergeArraysByName) != truth.No {
		return ""
	}
	return "; note that the two templates' lists are merged by position, unless " + string(config.MergeArraysByName) + " is true"
}
