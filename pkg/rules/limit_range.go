package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var limitRange = rule.Rule{
	ID:      "limit-range",
	Class:   rule.Cluster,
	Summary: "a LimitRange refuses the pods",
	Why: "The operator stops the old job, and the API server then refuses the new pods. The main container's limits are its requests " +
		"times Flink's `limit-factor` keys. Sidecars and init containers count, with the defaults that the LimitRange gives them.",
	Fix:   "Size the pods within the range, or widen it.",
	Needs: lookup.Objects,
	On:    workload.Clusters,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if !startsPods(s) {
			return
		}
		limits, _ := namespace.AskLimits.Ask(s.Evidence, s.Resource.Metadata.Namespace)
		if len(limits.Ranges) == 0 {
			return
		}
		var seen seenOnce
		for _, role := range workload.Roles {
			p := pod.Of(s.Workload, role)
			for _, breach := range namespace.Breaches(p, limits.Ranges) {
				field, whose := sizeField(s, role, breach.Resource), "its"
				if breach.Container == "" {
					whose = "the pod's total"
				} else if breach.Container != pod.MainContainer {
					field = pod.Field(s.Workload, role, pod.Part{List: pod.Containers, Name: breach.Container}, "resources")
					whose = "container " + redact.Quote(breach.Container) + "'s"
				}
				if !admitted(s, role) && seen.first(field.String(), breach.Problem) {
					r.AtField(field).OfValue(breach.Problem).UnsureUnless(!p.Incomplete && !s.OnVendor()).
						Problem("LimitRange %s refuses the %s: %s %s", redact.Quote(breach.Range), role.Name, whose, breach.Problem).
						Fix("%s, or widen the LimitRange", breach.Fix)
				}
			}
		}
	},
}
