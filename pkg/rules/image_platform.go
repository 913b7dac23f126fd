package rules

import (
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var imagePlatform = rule.Rule{
	ID:      "image-platform",
	Class:   rule.Invalid,
	Summary: "the image is not built for the nodes that the pods can land on",
	Why: "The scheduler does not look at an image's architecture, and a pod on the wrong one fails with `exec format error`. " +
		"With `--cluster` the nodes that would take the pod decide, and otherwise its node selector or affinity. " +
		"This denies if the image has none of their architectures, and warns if it lacks one. If nothing shows the nodes' architecture, amd64 is assumed, so an image that was built only for an Arm laptop gets a warning.",
	Fix:   "Build the image for the nodes' platform, or select nodes by `kubernetes.io/arch`.",
	Needs: lookup.Images,
	On:    workload.Clusters,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		var seen seenOnce
		for c := range containers(s) {
			allowed := c.Architectures()
			confined := allowed != nil
			if !confined {
				allowed = []string{"amd64"}
			}
			lacking := slices.DeleteFunc(slices.Clone(allowed), func(architecture string) bool {
				return slices.Contains(c.Platforms, "linux/"+architecture)
			})
			if len(lacking) == 0 || slices.Contains(c.Platforms, "linux/unknown") || !seen.first(c.Reference, strings.Join(allowed, ",")) {
				continue
			}
			r.AtField(c.Field).About(lacking[0]).UnsureUnless(confined && len(lacking) == len(allowed)).
				Problem("the image is only for %s, but the %s can land on an %s node", redact.Plain(strings.Join(c.Platforms, ", ")), c.Role.Name, redact.Plain(lacking[0])).
				Fix("build it for linux/%s too, or select nodes that it runs on with the label kubernetes.io/arch", redact.Plain(lacking[0]))
		}
	},
}
