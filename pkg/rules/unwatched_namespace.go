package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var unwatchedNamespace = rule.Rule{
	ID:      "unwatched-namespace",
	Class:   rule.Cluster,
	Summary: "no operator watches the namespace",
	Why: "The resource is stored and nothing happens: it gets no status and no event. It only warns, " +
		"as an operator that flink-guard does not know of may watch the namespace.",
	Fix:     "Add the namespace to the operator's `watchNamespaces`.",
	On:      workload.Runnable,
	Actions: rule.Always(rule.Warn),
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if s.Operator.Watches() == truth.No && !s.Resource.Deployed() && !s.Resource.Unresolved(s.Resource.Metadata.Namespace) {
			r.AtField(api.Field{Path: "metadata.namespace"}).Problem("no operator that flink-guard trusts watches this namespace").
				Fix("add it to the operator's watchNamespaces, or name its operator in operator.namespaces of flink-guard's chart")
		}
	},
}
