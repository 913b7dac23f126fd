package objects

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
)

// Overlay is a cluster as it will be once some files have been applied to it.
type Overlay struct {
	*Live
	files *Files
}

// Over lays the files over a cluster: an object in them replaces the stored one of the same name.
func (f *Files) Over(live *Live) *Overlay { return &Overlay{Live: live, files: f} }

// Object finds an account or a claim.
func (o *Overlay) Object(ctx context.Context, ref namespace.Ref) (namespace.Object, error) {
	if found, err := o.files.Object(ctx, ref); err == nil || o.files.promised[ref] {
		return found, err
	}
	return o.Live.Object(ctx, ref)
}

// Data finds a Secret or a ConfigMap.
func (o *Overlay) Data(ctx context.Context, ref namespace.Ref) (namespace.Object, error) {
	return o.Object(ctx, ref)
}

// Similar finds the object in the files that a reference may mean.
func (o *Overlay) Similar(ctx context.Context, ref namespace.Ref) (namespace.Ref, error) {
	return o.files.Similar(ctx, ref)
}

// Limits takes a quota's bounds from the files, and its use from the cluster.
func (o *Overlay) Limits(ctx context.Context, name string) (namespace.Limits, error) {
	limits, err := o.Live.Limits(ctx, name)
	for _, limitRange := range o.files.ranges[name] {
		limits.Ranges = withNamed(limits.Ranges, limitRange)
	}
	for _, written := range o.files.quotas[name] {
		quota := *written
		if i := slices.IndexFunc(limits.Quotas, func(q *corev1.ResourceQuota) bool { return q.Name == quota.Name }); i >= 0 {
			quota.Status = limits.Quotas[i].Status
		}
		limits.Quotas = withNamed(limits.Quotas, &quota)
	}
	return limits, err
}

// Lacks corrects the API server's answer by what the files' roles and bindings add and take away.
func (o *Overlay) Lacks(ctx context.Context, need namespace.Need) (namespace.Lack, error) {
	lack, err := o.Live.Lacks(ctx, need)
	if errors.Is(err, lookup.ErrUnknown) {
		return o.files.Lacks(ctx, need)
	}
	written := o.files.rbac
	if err != nil || len(written.roles)+len(written.bindings) == 0 {
		return lack, err
	}
	stored, _ := recallList(ctx, o.Live, rbacCollection("rolebindings", need.Namespace), kube.Decode[binding])
	storedRole := func(ref namespace.Ref) (role, bool) { return o.role(ctx, ref) }
	before, _ := grants(need, rbac{}.boundTo(need, stored), storedRole)
	after, complete := grants(need, written.boundTo(need, stored), func(ref namespace.Ref) (role, bool) {
		if found, ok := written.roles[ref]; ok {
			return found, true
		}
		return storedRole(ref)
	})
	if !complete {
		return namespace.Lack{}, lookup.ErrUnknown
	}
	// A binding that was not listed may hold a role in the files, or grant again what the files take away.
	refused := lack.Rights &^ after
	for ref, r := range written.roles {
		if (ref.Namespace == "" || (ref.Namespace == need.Namespace && stored == nil)) && need.GrantedBy(r.Rules)&refused != 0 {
			lack.Certain = false
		}
	}
	return namespace.Lack{Rights: refused | before&^after, Certain: lack.Certain && refused.StopsTheStart()}, nil
}

// DryRun discounts an answer that the files may change.
func (o *Overlay) DryRun(ctx context.Context, p *pod.Pod) (namespace.Admission, error) {
	admission, err := o.Live.DryRun(ctx, p)
	changed := o.files.relabelled[p.Namespace] || len(o.files.ranges[p.Namespace])+len(o.files.quotas[p.Namespace]) > 0
	admission.Admitted = admission.Admitted && !changed
	admission.Certain = admission.Certain && !changed && !o.files.hasPolicies
	return admission, err
}
