package policy

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// chartValues are the chart's own keys. operator is left out, as a policy has it too.
var chartValues = []string{
	"policy", "fullnameOverride", "image", "imagePullSecrets", "breakGlass", "flinkRestURL", "flinkRestTLS", "rehearsal", "webhook", "certificates",
	"ports", "service", "hostNetwork", "networkPolicy", "replicas", "drainSeconds", "logLevel", "resources", "podSecurityContext",
	"podAnnotations", "podLabels", "priorityClassName", "nodeSelector", "tolerations", "affinity", "monitoring", "reporter",
}

// withinValues gives the policy in a document that is the chart's values, which is nil if they have none. Any other document is the policy itself.
func withinValues(root *yaml.Node) *yaml.Node {
	var values map[string]yaml.Node
	if root == nil || root.Decode(&values) != nil {
		return root
	}
	for key := range values {
		if key != "operator" && !slices.Contains(chartValues, key) {
			return root
		}
	}
	policy, given := values["policy"]
	switch _, operator := values["operator"]; {
	case operator && len(values) == 1:
		return root
	case !given || policy.Tag == "!!null":
		return nil
	}
	return &policy
}
