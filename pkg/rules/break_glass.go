package rules

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var breakGlass = rule.Rule{
	ID:      "break-glass",
	Class:   rule.Advice,
	Actions: rule.Always(rule.Note),
	Summary: "break-glass was used on this resource",
	Why:     "A change made with break-glass was not judged, and Git may not have it yet.",
	Fix:     "Review the change, commit it, and remove the annotation `" + api.AnnotationBreakGlass + "`. The record of its last use stays.",
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if s.Operation != rule.Audit {
			return
		}
		const fix = "review the change, then remove the annotation " + api.AnnotationBreakGlass + " from the resource and from Git"
		asked, recorded := s.Resource.Annotations().BreakGlass, s.Resource.Annotations().LastBreakGlass
		if recorded != "" {
			if report := r.AtField(api.Field{}).About("used").Problem("break-glass was last used at %s", redact.Quote(recorded)); asked != "" {
				report.Fix(fix)
			}
		}
		if asked != "" && !strings.HasSuffix(recorded, ": "+asked) {
			r.AtField(api.Field{}).Fix(fix).
				Problem("it has the break-glass annotation %s, with no record of its use: flink-guard was down, or the writer may not break glass", redact.Quote(asked))
		}
	},
}
