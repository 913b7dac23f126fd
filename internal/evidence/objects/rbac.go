package objects

import (
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
)

// rbac is the roles and bindings in some files. Those of the whole cluster have no namespace.
type rbac struct {
	roles map[namespace.Ref]role
	// bindings are by namespace and then by name.
	bindings map[string]map[string]binding
}

type role struct {
	Rules []rbacv1.PolicyRule `json:"rules"`
	// Aggregation is set for a ClusterRole whose rules a controller collects from others.
	Aggregation *skipped `json:"aggregationRule"`
}

type binding struct {
	Metadata onlyName         `json:"metadata"`
	Subjects []rbacv1.Subject `json:"subjects"`
	RoleRef  rbacv1.RoleRef   `json:"roleRef"`
}

func (r rbac) add(ref namespace.Ref, object []byte) (err error) {
	if strings.HasPrefix(ref.Kind, "Cluster") {
		ref.Namespace = ""
	}
	if !strings.HasSuffix(ref.Kind, "Binding") {
		r.roles[ref], err = kube.Decode[role](object)
		return err
	}
	if r.bindings[ref.Namespace] == nil {
		r.bindings[ref.Namespace] = map[string]binding{}
	}
	r.bindings[ref.Namespace][ref.Name], err = kube.Decode[binding](object)
	return err
}

// boundTo names the roles of an account. stored are the namespace's bindings in the cluster, which those in the files replace.
func (r rbac) boundTo(need namespace.Need, stored []binding) (roles []namespace.Ref) {
	add := func(home string, b binding) {
		if !need.Binds(home, b.Subjects) {
			return
		}
		if b.RoleRef.Kind == "ClusterRole" {
			home = ""
		}
		roles = append(roles, namespace.Ref{Kind: b.RoleRef.Kind, Namespace: home, Name: b.RoleRef.Name})
	}
	for _, home := range [...]string{"", need.Namespace} {
		for _, b := range r.bindings[home] {
			add(home, b)
		}
	}
	for _, b := range stored {
		if _, replaced := r.bindings[need.Namespace][b.Metadata.Name.Text]; !replaced {
			add(need.Namespace, b)
		}
	}
	return roles
}

// grants is the part of a need that some roles cover. complete is false if one of them is not known.
func grants(need namespace.Need, roles []namespace.Ref, find func(namespace.Ref) (role, bool)) (granted namespace.RightSet, complete bool) {
	complete = true
	for _, ref := range roles {
		found, known := find(ref)
		granted |= need.GrantedBy(found.Rules)
		complete = complete && known && (found.Aggregation == nil || len(found.Rules) > 0)
	}
	return granted, complete
}
