// Package rules holds the built-in rules, one file for each rule or tight family.
// It imports pkg/policy and pkg/flink.
package rules

import "github.com/flink-guard/flink-guard/pkg/policy"

// All lists every built-in rule, in the order in which findings are shown.
func All() []policy.Rule {
	return []policy.Rule{}
}
