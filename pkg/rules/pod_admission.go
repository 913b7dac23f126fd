package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var podAdmission = rule.Rule{
	ID:      "pod-admission",
	Class:   rule.Cluster,
	Summary: "the API server refuses the pods in a dry run",
	Why: "`check --cluster` sends each pod as a dry run, if you may create pods. That brings in the cluster's other admission policies and webhooks. " +
		"The dry run is made in your name, so a policy that tells users from controllers can answer differently for the real pods.",
	Fix:          "Meet the policy that the message quotes.",
	Needs:        lookup.DryRuns,
	On:           workload.Clusters,
	SupersededBy: []string{"volume-mount"},
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if !startsPods(s) {
			return
		}
		var seen seenOnce
		for _, role := range workload.Roles {
			if admission := dryRun(s, role); admission.Refusal != "" && seen.first(admission.Refusal) {
				r.At(pod.TemplatePath(s.Workload, role)).About(admission.Refusal).UnsureUnless(admission.Certain).
					Problem("the API server refuses the %s's pod: %s", role.Name, serverText(admission.Refusal)).Fix("change the pod, or what refuses it")
			}
		}
	},
}
