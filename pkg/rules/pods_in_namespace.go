package rules

import (
	"github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// admitted reports whether a dry run has shown that the namespace takes the role's pod, perhaps
// because a mutating webhook mends it or it is exempt.
func admitted(s *rule.Subject, role *workload.Role) bool { return dryRun(s, role).Admitted }

func dryRun(s *rule.Subject, role *workload.Role) (admission namespace.Admission) {
	if !s.Evidence.Has(lookup.DryRuns) || !replacesPods(s) || s.OnVendor() {
		return admission
	}
	// A pod with faults of its own is for the rules that name them.
	if p := pod.Of(s.Workload, role); p.Sized && !p.Incomplete && p.Main().Image != "" && len(pod.Faults(s.Workload, role)) == 0 && !hasPlaceholders(s, p) {
		admission, _ = namespace.AskDryRun.Ask(s.Evidence, p)
	}
	return admission
}

func hasPlaceholders(s *rule.Subject, p *pod.Pod) bool {
	if !s.Resource.FromFile() {
		return false
	}
	sent := *p.DeepCopy()
	for _, list := range [...][]corev1.Container{sent.Spec.Containers, sent.Spec.InitContainers} {
		for i := range list { // scripts and values have such text of their own
			list[i].Command, list[i].Args, list[i].Env = nil, nil, nil
		}
	}
	sent.Annotations = nil
	text, err := json.Marshal(sent, api.DecodeOptions)
	return err != nil || api.HasPlaceholder(string(text))
}

// fitOf describes the start of s's pods. A stored cluster that is judged alone stands in for its own old version.
func fitOf(s *rule.Subject, ranges []*corev1.LimitRange) (fit namespace.Fit, known bool) {
	if fit.New, known = namespace.Demand(s.Workload, ranges); !known {
		return fit, false
	}
	old := s.Change.Old
	if old == nil && s.Operation != rule.Create {
		old = s.Workload
	}
	fit.Held, fit.Measured = namespace.Held(s.Workload, old, ranges)
	fit.BothSides = s.Resource.Kind == api.KindBlueGreen && s.Change.Old != nil && replacesPods(s)
	return fit, true
}

// sizeField is the place that decides how much of a resource the role's main container asks for.
func sizeField(s *rule.Subject, role *workload.Role, name corev1.ResourceName) api.Field {
	switch name {
	case corev1.ResourceMemory:
		return s.MemoryField(role)
	case corev1.ResourceCPU:
		return s.CPUField(role)
	}
	return s.Field(role.Field)
}

// reportAbsent reports an object that does not exist, or that the files hint is not where it is looked for.
func reportAbsent(s *rule.Subject, r *rule.Reporter, field func() api.Field, ref namespace.Ref, outcome lookup.Outcome, consequence string) bool {
	if outcome == lookup.Found || outcome == lookup.Failed {
		return false
	}
	similar, hint := namespace.AskSimilar.Ask(s.Evidence, ref)
	if outcome != lookup.Absent && hint != lookup.Found {
		return false
	}
	report := r.AtField(field()).About(ref.Kind, ref.Name)
	switch {
	case hint != lookup.Found:
		report.Problem("%s does not exist, so %s", ref, consequence).Fix("create it, or correct the name")
	case similar.Namespace != ref.Namespace:
		report.Problem("the files have %s in namespace %s, not in %s; without it %s", ref, redact.Quote(similar.Namespace), redact.Quote(ref.Namespace), consequence).
			Fix("create it in this namespace too")
	default:
		report.Problem("the files have no %s, but one called %s; without it %s", ref, redact.Quote(similar.Name), consequence).Fix("correct the name")
	}
	report.WarnByDefault().UnsureUnless(outcome == lookup.Absent)
	return true
}
