package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var resourceQuota = rule.Rule{
	ID:      "resource-quota",
	Class:   rule.Cluster,
	Summary: "the pods do not fit into a ResourceQuota",
	Why: "Pods beyond the quota are not created, and the job waits for slots. What the old pods free is counted, except for blue/green, " +
		"whose two sides run at once. The CLI adds up the clusters in the files. A job that can run on fewer TaskManagers only warns. " +
		"A quota on CPU or memory also refuses a container that does not state its own.",
	Fix:   "Ask for less, or raise the quota.",
	Needs: lookup.Objects,
	On:    workload.Clusters,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if !startsPods(s) {
			return
		}
		limits, _ := namespace.AskLimits.Ask(s.Evidence, s.Resource.Metadata.Namespace)
		if len(limits.Quotas) == 0 {
			return
		}
		fit, known := fitOf(s, limits.Ranges)
		if !known {
			return
		}
		fit.Of, fit.Commit = s.Resource.Ref(), limits.Commit
		checkStated(s, r, fit, limits)
		excesses, when := fit.Excesses(limits.Quotas), ""
		if len(excesses) == 0 && s.Resource.Kind == api.KindBlueGreen && !fit.BothSides {
			fit.Second = true
			excesses, when = fit.Excesses(limits.Quotas), "at its next change "
		}
		for _, e := range excesses {
			amount := func(thousandths float64) string { return namespace.Amount(e.Resource, thousandths) }
			taken := ""
			raise := " to " + amount(e.Total())
			if e.Beside > 0 {
				taken += ", while the other side holds " + amount(e.Beside)
			}
			if e.Others > 0 && s.Operation == rule.Audit { // a figure that moves would make a new event each time
				taken, raise = taken+", beside what other pods use", ""
			} else if e.Others > 0 {
				taken += ", and other pods use " + amount(e.Others)
			}
			if e.Planned > 0 {
				taken += ", and the other clusters in these files add " + amount(e.Planned)
			}
			r.At("taskManager").About(e.Quota, string(e.Resource), when).Measure(e.Need).UnsureUnless(e.Certain && when == "").
				Problem("%sthe %d pods need %s of %s%s, but ResourceQuota %s allows %s", when, fit.New[0].Count+fit.New[1].Count,
					amount(e.Need), redact.Plain(string(e.Resource)), taken, redact.Quote(e.Quota), amount(e.Hard)).
				Fix("use fewer or smaller pods, or raise the quota%s", raise)
		}
	},
}

func checkStated(s *rule.Subject, r *rule.Reporter, fit namespace.Fit, limits namespace.Limits) {
	var seen seenOnce
	for _, group := range fit.New {
		for _, quota := range limits.Quotas {
			container, name := namespace.Unstated(group.Pod, quota)
			if container == "" || !seen.first(container) || admitted(s, group.Role) {
				continue
			}
			r.AtField(pod.Field(s.Workload, group.Role, pod.Part{List: pod.Containers, Name: container}, "resources")).About(container, string(name)).
				UnsureUnless(limits.AllRanges).
				Problem("ResourceQuota %s counts %s, which container %s does not state", redact.Quote(quota.Name), name, redact.Quote(container)).
				Fix("give the container requests and limits, or the namespace a LimitRange with defaults")
		}
	}
}
