package pod

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

func (c *checker) checkTolerations() {
	for _, t := range c.Spec.Tolerations {
		c.at(Tolerations, t.Key)
		if t.Key != "" {
			c.named("the toleration's key", t.Key, &labelKey)
		}
		oneOf(c, "a toleration's effect", t.Effect, "NoSchedule", "PreferNoSchedule", "NoExecute")
		if t.Operator != corev1.TolerationOpLt && t.Operator != corev1.TolerationOpGt { // these depend on the cluster's version
			oneOf(c, "a toleration's operator", t.Operator, "Equal", "Exists")
		}
		switch {
		case c.w.Resource.Unresolved(string(t.Operator) + t.Value + string(t.Effect)):
		case t.Operator == corev1.TolerationOpExists && t.Value != "":
			c.fault("remove the value, or use Equal", "a toleration has both the operator Exists and a value")
		case t.Key == "" && t.Operator != corev1.TolerationOpExists:
			c.fault("fill in the key", "a toleration without a key must have the operator Exists")
		case t.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute:
			c.fault("remove tolerationSeconds", "tolerationSeconds needs the effect NoExecute")
		default:
			c.named("the toleration's value", t.Value, &labelValue)
		}
	}
}

func (c *checker) checkAffinity() {
	c.at("spec.topologySpreadConstraints", "")
	for _, spread := range c.Spec.TopologySpreadConstraints {
		if spread.MaxSkew < 1 || spread.TopologyKey == "" || spread.WhenUnsatisfiable == "" {
			c.fault("fill in all three", "a constraint needs a topologyKey, whenUnsatisfiable and a maxSkew of 1 or more")
		}
		oneOf(c, "whenUnsatisfiable", spread.WhenUnsatisfiable, "DoNotSchedule", "ScheduleAnyway")
	}
	affinity := c.Spec.Affinity
	if affinity == nil {
		return
	}
	c.at("spec.affinity", "")
	if nodes := affinity.NodeAffinity; nodes != nil {
		if required := nodes.RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
			if len(required.NodeSelectorTerms) == 0 {
				c.fault("add one, or remove the affinity", "the required node affinity has no nodeSelectorTerms")
			}
			for _, term := range required.NodeSelectorTerms {
				c.checkNodeTerm(term)
			}
		}
		for _, preferred := range nodes.PreferredDuringSchedulingIgnoredDuringExecution {
			c.checkWeight(preferred.Weight)
			c.checkNodeTerm(preferred.Preference)
		}
	}
	if pods := affinity.PodAffinity; pods != nil {
		c.checkPodTerms(pods.RequiredDuringSchedulingIgnoredDuringExecution, pods.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	if pods := affinity.PodAntiAffinity; pods != nil {
		c.checkPodTerms(pods.RequiredDuringSchedulingIgnoredDuringExecution, pods.PreferredDuringSchedulingIgnoredDuringExecution)
	}
}

func (c *checker) checkNodeTerm(term corev1.NodeSelectorTerm) {
	for _, match := range term.MatchExpressions {
		c.named("the node label", match.Key, &labelKey)
		oneOf(c, "a node selector's operator", match.Operator, "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")
		switch match.Operator {
		case corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn:
			if len(match.Values) == 0 {
				c.fault("list one or more", "the operator %s on %s has no values", match.Operator, redact.Quote(match.Key))
			}
		case corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist:
			if len(match.Values) > 0 {
				c.fault("remove them, or use In", "the operator %s on %s takes no values", match.Operator, redact.Quote(match.Key))
			}
		}
	}
}

func (c *checker) checkPodTerms(required []corev1.PodAffinityTerm, preferred []corev1.WeightedPodAffinityTerm) {
	for _, term := range required {
		c.named("the topologyKey", term.TopologyKey, &labelKey)
	}
	for _, weighted := range preferred {
		c.checkWeight(weighted.Weight)
		c.named("the topologyKey", weighted.PodAffinityTerm.TopologyKey, &labelKey)
	}
}

func (c *checker) checkWeight(weight int32) {
	if weight < 1 || weight > 100 {
		c.fault("use 1 to 100", "a preference cannot have the weight %d", weight)
	}
}
