package rules

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink"
	"github.com/flink-guard/flink-guard/pkg/policy"
)

const (
	longestClusterName = 45
	// A blue/green deployment's children add -blue or -green.
	longestBlueGreenName = longestClusterName - len("-green")
	// generatedSuffix stands for what the API server appends to a generateName.
	generatedSuffix = "xxxxx"
)

var resourceName = policy.Rule{
	ID:      "resource-name",
	Class:   policy.Invalid,
	Summary: "a name that the operator cannot give a cluster",
	Why: "A cluster's name becomes part of Service names and labels, so it has at most 45 characters: lower-case letters, " +
		"digits and dashes, from a letter to a letter or digit. A blue/green deployment's children add up to six, which leaves 39.",
	Example: "`name: orders.v2`",
	Fix:     "Choose another name.",
	On:      flink.Clusters,
	Check: func(s *policy.Subject, r *policy.Reporter) {
		name, longest := s.Resource.Metadata.Name, longestClusterName
		if prefix := s.Resource.Metadata.GenerateName; name == "" && prefix != "" {
			name = prefix + generatedSuffix
		}
		if s.Resource.Kind == flink.KindBlueGreen {
			longest = longestBlueGreenName
		}
		if !isClusterName(name, longest) && !s.Resource.Unresolved(name) {
			r.AtField(flink.Field{Path: "metadata.name"}).
				Problem("%s (%d characters) cannot name a Flink cluster", flink.Quote(name), len(name)).
				Fix("use at most %d lower-case letters, digits and dashes, starting with a letter", longest)
		}
	},
}

func isClusterName(name string, longest int) bool {
	return name != "" && len(name) <= longest && name[0] >= 'a' && !strings.HasSuffix(name, "-") &&
		strings.TrimLeft(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}
