package namespace

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/component-helpers/auth/rbac/validation"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Right is one verb on one resource.
type Right struct {
	Verb, Group, Resource string
	// suffix follows the cluster's name in that of the object, for a Role that lists resourceNames.
	suffix string
	named  bool
}

// ObjectName is the name of an object that the right is used on, or empty if no Role can narrow it to one.
func (r Right) ObjectName(cluster string) string {
	if !r.named {
		return ""
	}
	return cluster + r.suffix
}

const leaderConfigMap = "-cluster-config-map"

// rights are those that Flink's pods were seen to use, in an API server's audit log.
var rights = [...]Right{
	{Verb: "list", Resource: "pods"},
	{Verb: "watch", Resource: "pods"},
	{Verb: "create", Resource: "pods"},
	{Verb: "delete", Resource: "pods"},
	{Verb: "get", Group: "apps", Resource: "deployments", named: true},
	{Verb: "get", Resource: "configmaps", named: true, suffix: leaderConfigMap},
	{Verb: "list", Resource: "configmaps", named: true, suffix: leaderConfigMap},
	{Verb: "watch", Resource: "configmaps", named: true, suffix: leaderConfigMap},
	{Verb: "create", Resource: "configmaps"},
	{Verb: "update", Resource: "configmaps", named: true, suffix: leaderConfigMap},
	{Verb: "patch", Resource: "configmaps", named: true, suffix: leaderConfigMap},
	{Verb: "delete", Resource: "configmaps", named: true, suffix: leaderConfigMap},
}

// RightSet has one bit for each right.
type RightSet uint16

// where is the set of the rights on a resource: those with one of the verbs, or all if none is given.
func where(resource string, verbs ...string) (set RightSet) {
	for i, right := range rights {
		if right.Resource == resource && (len(verbs) == 0 || slices.Contains(verbs, right.Verb)) {
			set |= 1 << i
		}
	}
	return set
}

// RightsOf is what the role's pods ask of the API server.
func RightsOf(w *workload.Workload, role *workload.Role) (set RightSet) {
	ha := w.HA()
	switch inConfigMaps := ha.Kind == workload.HAKubernetes && !ha.Vendor; {
	case inConfigMaps && role == workload.JobManager:
		set = where("configmaps")
	case inConfigMaps:
		set = where("configmaps", "list", "watch")
	}
	if role == workload.JobManager && !w.Spec.Standalone() {
		set |= where("pods") | where("deployments")
	}
	return set
}

// StopsTheStart reports whether a job cannot start without one of the rights. The others
// are used to clean up, or only by some Flink releases.
func (s RightSet) StopsTheStart() bool {
	return s&^(where("pods", "delete")|where("configmaps", "patch", "delete")) != 0
}

// All yields each right with the set that holds it alone.
func (s RightSet) All() iter.Seq2[RightSet, Right] {
	return func(yield func(RightSet, Right) bool) {
		for i, right := range rights {
			if s&(1<<i) != 0 && !yield(1<<i, right) {
				return
			}
		}
	}
}

// String reads as "list, watch on pods; get on deployments.apps".
func (s RightSet) String() string {
	var groups []string
	for _, resource := range [...]string{"pods", "deployments", "configmaps"} {
		var verbs []string
		name := resource
		for _, right := range (s & where(resource)).All() {
			verbs, name = append(verbs, right.Verb), strings.TrimSuffix(resource+"."+right.Group, ".")
		}
		if verbs != nil {
			groups = append(groups, strings.Join(verbs, ", ")+" on "+name)
		}
	}
	return strings.Join(groups, "; ")
}

// GrantedBy is the part of a need that the rules of a role cover.
func (n Need) GrantedBy(rules []rbacv1.PolicyRule) (granted RightSet) {
	for bit, right := range n.Rights.All() {
		wanted := rbacv1.PolicyRule{Verbs: []string{right.Verb}, APIGroups: []string{right.Group}, Resources: []string{right.Resource}}
		if name := right.ObjectName(n.Cluster); name != "" {
			wanted.ResourceNames = []string{name}
		}
		if covered, _ := validation.Covers(rules, []rbacv1.PolicyRule{wanted}); covered {
			granted |= bit
		}
	}
	return granted
}

// Binds reports whether a binding in a namespace, which is empty for a ClusterRoleBinding, applies to the account.
func (n Need) Binds(namespace string, subjects []rbacv1.Subject) bool {
	return (namespace == "" || namespace == n.Namespace) && slices.ContainsFunc(subjects, func(s rbacv1.Subject) bool {
		if s.Kind == rbacv1.ServiceAccountKind {
			return (s.Name == n.Account || api.HasPlaceholder(s.Name)) && (cmp.Or(s.Namespace, namespace) == n.Namespace || api.HasPlaceholder(s.Namespace))
		}
		user, groups := Identity(n.Namespace, n.Account)
		if s.Kind == rbacv1.UserKind {
			return s.Name == user
		}
		return slices.Contains(groups, s.Name)
	})
}

// AccountPrefix starts the user name of every ServiceAccount.
const AccountPrefix = "system:serviceaccount:"

// Identity is the user name and the groups by which the API server knows a ServiceAccount.
func Identity(namespace, account string) (user string, groups []string) {
	return AccountPrefix + namespace + ":" + account, []string{"system:serviceaccounts", "system:serviceaccounts:" + namespace, "system:authenticated"}
}
