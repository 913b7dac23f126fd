package container

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
)

var architectureLabels = []string{corev1.LabelArchStable, "beta.kubernetes.io/arch"}

// Architectures are those of the nodes that would take the pod. If no such node is in sight, they are
// those that the pod asks for. They are nil if nothing tells.
func (c *Container) Architectures() (found []string) {
	for _, node := range namespace.Selected(c.w.Evidence, c.Pod) {
		_, keptOff := node.KeepsOff(&c.Pod.Spec)
		if architecture := node.Labels[corev1.LabelArchStable]; architecture != "" && !keptOff && !slices.Contains(found, architecture) {
			found = append(found, architecture)
		}
	}
	if slices.Sort(found); found == nil {
		return askedFor(c.Pod)
	}
	return found
}

// askedFor gives the architectures that a pod's node selector or affinity confines it to, or nil if neither does.
func askedFor(p *pod.Pod) []string {
	var allowed []string
	for _, label := range architectureLabels {
		if architecture := p.Spec.NodeSelector[label]; architecture != "" {
			allowed = []string{architecture}
		}
	}
	if affinity := p.Spec.Affinity; allowed == nil && affinity != nil && affinity.NodeAffinity != nil {
		allowed = confinedBy(affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	if slices.ContainsFunc(allowed, api.HasPlaceholder) {
		return nil
	}
	return allowed
}

// confinedBy needs every term to name architectures, since a node need match only one term.
func confinedBy(selector *corev1.NodeSelector) (allowed []string) {
	if selector == nil {
		return nil
	}
	for _, term := range selector.NodeSelectorTerms {
		i := slices.IndexFunc(term.MatchExpressions, func(e corev1.NodeSelectorRequirement) bool {
			return slices.Contains(architectureLabels, e.Key) && e.Operator == corev1.NodeSelectorOpIn
		})
		if i < 0 {
			return nil
		}
		allowed = append(allowed, term.MatchExpressions[i].Values...)
	}
	slices.Sort(allowed)
	return slices.Compact(allowed)
}
