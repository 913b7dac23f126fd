package rules

import (
	"math/bits"

	"k8s.io/utils/ptr"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

const tokenDir = "/var/run/secrets/kubernetes.io/serviceaccount"

var accountRights = rule.Rule{
	ID:      "account-rights",
	Class:   rule.Cluster,
	Summary: "a service account that is missing, mounts no token, or lacks a right that Flink needs",
	Why: "A native JobManager starts its TaskManagers itself, and Kubernetes HA keeps its leader in ConfigMaps. " +
		"Without the rights for that, the pods start and then fail. An account that does not exist yet only warns, as it may be applied next.",
	Fix:   "Bind the account to a Role with the rights that the message lists. The operator's chart makes one for each of its `watchNamespaces`.",
	Needs: lookup.Objects,
	On:    workload.Clusters,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if !startsPods(s) || s.OnVendor() {
			return
		}
		var seen seenOnce
		for _, role := range workload.Roles {
			name, field := pod.Account(s.Workload, role)
			if s.Resource.Unresolved(name) || (s.Spec.ServiceAccount == nil && name == "default") {
				continue
			}
			ref := namespace.Ref{Kind: namespace.ServiceAccount, Namespace: s.Resource.Metadata.Namespace, Name: name}
			account, outcome := namespace.Find(s.Evidence, ref)
			// The JobManager needs all that a TaskManager does. Every namespace gets a default account.
			first := seen.first(name)
			if first && name != "default" && reportAbsent(s, r, func() api.Field { return field }, ref, outcome, "the pods cannot be created") {
				continue
			}
			rights := namespace.RightsOf(s.Workload, role)
			if rights == 0 || !s.Config.Get("kubernetes.config.file").IsUnset() {
				continue
			}
			if lacksToken(s, role, account) && seen.first("token") {
				at, fix := field, "set automountServiceAccountToken: true in the podTemplate"
				if pod.Merged(s.Workload, role).Spec.AutomountServiceAccountToken != nil {
					at = pod.Field(s.Workload, role, pod.Part{List: "spec.automountServiceAccountToken"}, "")
				}
				r.AtField(at).About("token").Problem("the %s needs the Kubernetes API, and its pod gets no token", role.Name).Fix("%s", fix)
			}
			if first {
				checkRights(s, r, field, role, namespace.Need{Namespace: ref.Namespace, Account: name, Cluster: s.ClusterName(), Rights: rights})
			}
		}
	},
}

func lacksToken(s *rule.Subject, role *workload.Role, account namespace.Object) bool {
	p := pod.Merged(s.Workload, role)
	_, ownConfig := p.Variable("KUBECONFIG")
	return !ptr.Deref(p.Spec.AutomountServiceAccountToken, !account.NoToken) && !p.Incomplete && !ownConfig && p.MountAt(tokenDir+"/token") == nil
}

func checkRights(s *rule.Subject, r *rule.Reporter, field api.Field, role *workload.Role, need namespace.Need) {
	lack, _ := namespace.AskLacks.Ask(s.Evidence, need)
	if lack.Rights == 0 {
		return
	}
	report := r.AtField(field).About("rights", need.Account).Measure(float64(bits.OnesCount16(uint16(lack.Rights)))).
		UnsureUnless(lack.Certain && lack.Rights.StopsTheStart()).Fix("bind it to a Role that grants them")
	switch account := redact.Quote(need.Account); {
	case lack.Unbound:
		report.Problem("the files define the account %s and bind it to no role, but the %s needs these rights: %s", account, role.Name, lack.Rights)
	case lack.Certain:
		report.Problem("the account %s lacks rights that the %s needs: %s", account, role.Name, lack.Rights)
	default:
		report.Problem("no role in sight gives the account %s these rights, which the %s needs: %s", account, role.Name, lack.Rights)
	}
}
