package rules

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var sharedClaim = rule.Rule{
	ID:      "shared-claim",
	Class:   rule.Cluster,
	Summary: "several pods mount a claim that only one node or pod can",
	Why: "A ReadWriteOnce claim works until two of the pods land on different nodes, so it warns unless they are bound to one. " +
		"A ReadWriteOncePod claim never works for two.",
	Fix:   "Use a ReadWriteMany claim, or an `ephemeral` volume if each pod needs a disk of its own.",
	Needs: lookup.Objects,
	On:    workload.Clusters,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if !startsPods(s) {
			return
		}
		for i, claim := range claimsOf(s) {
			if claim.pods < 2 || i >= mostReferences {
				continue
			}
			object, _ := namespace.Find(s.Evidence, namespace.Ref{Kind: namespace.Claim, Namespace: s.Resource.Metadata.Namespace, Name: claim.name})
			has := func(mode corev1.PersistentVolumeAccessMode) bool { return slices.Contains(object.AccessModes, mode) }
			onePod := has(corev1.ReadWriteOncePod)
			if !onePod && (!has(corev1.ReadWriteOnce) || has(corev1.ReadWriteMany) || has(corev1.ReadOnlyMany) || !claim.spread || hasOneNode(s)) {
				continue
			}
			mode, fate := corev1.ReadWriteOnce, "those on a second node cannot start"
			if onePod {
				mode, fate = corev1.ReadWriteOncePod, "only one can start"
			}
			r.AtField(pod.Field(s.Workload, claim.role, pod.Part{List: pod.Volumes, Name: claim.volume}, "")).About(claim.name).UnsureUnless(onePod).
				Problem("%d pods mount the claim %s, which is %s, so %s", claim.pods, redact.Quote(claim.name), mode, fate).
				Fix("use a ReadWriteMany claim, or an ephemeral volume for each pod")
		}
	},
}

func hasOneNode(s *rule.Subject) bool {
	nodes, _ := namespace.AskNodes.Ask(s.Evidence, struct{}{})
	return len(nodes) == 1
}

type claimUse struct {
	name, volume string
	role         *workload.Role
	pods         int64
	// spread is true if nothing keeps the pods on one node.
	spread bool
}

func claimsOf(s *rule.Subject) (uses []*claimUse) {
	byName := map[string]*claimUse{}
	for _, role := range workload.Roles {
		var counted seenOnce
		for _, v := range pod.Merged(s.Workload, role).Spec.Volumes {
			if v.PersistentVolumeClaim == nil || s.Resource.Unresolved(v.PersistentVolumeClaim.ClaimName) || !counted.first(v.PersistentVolumeClaim.ClaimName) {
				continue
			}
			name := v.PersistentVolumeClaim.ClaimName
			if byName[name] == nil {
				byName[name] = &claimUse{name: name, volume: v.Name, role: role}
				uses = append(uses, byName[name])
			}
			count, _ := pod.Count(s.Workload, role)
			if count = max(count, 1); s.Resource.Kind == api.KindBlueGreen {
				count *= 2
			}
			spec := &pod.Of(s.Workload, role).Spec
			bound := spec.NodeName != "" || spec.NodeSelector[corev1.LabelHostname] != "" ||
				(spec.Affinity != nil && spec.Affinity.PodAffinity != nil && len(spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution) > 0)
			byName[name].pods += count
			byName[name].spread = byName[name].spread || !bound
		}
	}
	return uses
}
