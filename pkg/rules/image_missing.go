package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/container"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var imageMissing = rule.Rule{
	ID:      "image-missing",
	Class:   rule.Invalid,
	Summary: "the registry does not have the image",
	Why: "The operator stops the running job before Kubernetes tries to pull the new image, so a mistyped or unpushed tag takes the job down. " +
		"A registry that refuses access or does not answer proves nothing, and is listed as not checked.",
	Fix:   "Push the image or correct its name. To check an image before it is pushed, pass `--image REF=PATH`.",
	Needs: lookup.Images,
	On:    workload.Clusters,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		for _, role := range workload.Roles {
			if c, outcome := container.Of(s.Workload, role); outcome == lookup.Absent {
				r.AtField(c.Field).OfValue(c.Reference).
					Problem("the registry has no image %s", redact.Quote(c.Reference)).
					Fix("push it or correct the name; to check an image that is not pushed yet, pass --image REF=PATH")
				return
			}
		}
	},
}
