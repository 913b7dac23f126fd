package rules

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var flinkVersion = rule.Rule{
	ID:      "flink-version",
	Class:   rule.Invalid,
	Summary: "flinkVersion is missing, or not one that the operator supports",
	Why: "The operator runs Flink 1.15 and later, and needs `flinkVersion` to know which. " +
		"Operator 1.10 knows Flink up to 1.20, 1.11 and 1.12 up to 2.0, and 1.13 to 1.15 up to 2.2. A later or unknown operator may know any. " +
		"Amazon EMR and IBM resources may leave it out.",
	Fix: "Set `flinkVersion` to the version in the image, such as `v1_20`.",
	On:  workload.Clusters,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		const fix = "set it to the version in the image, such as v1_20"
		switch text := s.Spec.FlinkVersion; {
		case s.Resource.Unresolved(text), text == "" && s.OnVendor():
		case text == "":
			r.At("flinkVersion").Problem("is missing").Fix(fix)
		case !s.Version.Known() || text[0] != 'v' || strings.Contains(text, "."):
			r.At("flinkVersion").Problem("%s is not a version as the operator spells them", redact.Quote(text)).Fix(fix)
		case !s.Version.AtLeast(1, 15):
			r.At("flinkVersion").Problem("the operator no longer supports Flink %s", s.Version).Fix("move to Flink 1.15 or later")
		case !s.OnVendor():
			if newest, lacks := s.Operator.Lacks(s.Version); lacks {
				r.At("flinkVersion").OfValue(text).Problem("operator %s does not know Flink %s; its newest is %s", s.Operator.Version(), s.Version, newest).
					Fix("use %s or earlier, or upgrade the operator and its CRDs first", newest.Enum())
			}
		}
	},
}
