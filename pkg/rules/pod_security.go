package rules

import (
	"strings"
	"unicode"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var podSecurity = rule.Rule{
	ID:      "pod-security",
	Class:   rule.Cluster,
	Summary: "the namespace's Pod Security level refuses the pods",
	Why: "The label `pod-security.kubernetes.io/enforce` applies to pods, so the resource itself is accepted and its pods are not. " +
		"Flink sets no security context, so `restricted` needs one in the template. With `--cluster`, a dry run that passes clears the finding.",
	Fix:   "Give the pod and each of its containers the security context that the message lists.",
	Needs: lookup.Fleet,
	On:    workload.Clusters,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if !startsPods(s) || s.OnVendor() {
			return
		}
		home, _ := workload.GetNamespace(s.Evidence, s.Resource.Metadata.Namespace)
		level, enforced := namespace.EnforcedBy(home.Labels)
		if !enforced {
			return
		}
		var seen seenOnce
		for _, role := range workload.Roles {
			p := pod.Of(s.Workload, role)
			reasons, detail := level.Violations(p)
			if len(reasons) == 0 || p.Incomplete || !seen.first(detail) || admitted(s, role) {
				continue
			}
			r.At(pod.TemplatePath(s.Workload, role)).About(role.Name).Measure(float64(len(reasons))).
				Problem("the namespace enforces the %s Pod Security level, which refuses the %s: %s", level, role.Name, serverText(detail)).
				Fix("change the template to meet it")
		}
	},
}

// serverText makes Kubernetes' own wording, which may quote a user's, fit on one line of a message.
func serverText(text string) string {
	const longest = 700
	text = strings.Join(strings.FieldsFunc(redact.Line(text), func(r rune) bool { return !unicode.IsPrint(r) || r == ' ' }), " ")
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return strings.TrimSuffix(text, ".")
}
