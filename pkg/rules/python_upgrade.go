package rules

import (
	"path"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var pythonUpgrade = rule.Rule{
	ID:      "python-upgrade",
	Class:   rule.Readiness,
	Actions: rule.Actions{Strict: rule.Warn},
	Summary: "a Python job moves to another Flink",
	Why: "A Python job also needs the `apache-flink` package of its Flink release, on a Python that this release supports. " +
		"The name of Flink's `flink-python` jar changes with the release too.",
	Fix:  "Install the matching `apache-flink` in the image, and name the new jar in `jarURI`.",
	On:   workload.Application,
	When: rule.OnUpdate,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		old := s.Change.Old
		if !old.Version.Known() || !s.Version.Known() || old.Version == s.Version || !pod.IsPython(s.Workload) {
			return
		}
		if s.Spec.Job.JarURI != nil {
			name := path.Base(*s.Spec.Job.JarURI)
			if version, ok := release.Parse(name[strings.LastIndexByte(name, '-')+1:]); ok && strings.HasPrefix(name, "flink-python") && version != s.Version {
				r.At("job.jarURI").Problem("names the Python jar of Flink %s, which an image of Flink %s does not have", version, s.Version).
					Fix("name the flink-python jar of the new image")
			}
		}
		if s.Spec.Image == old.Spec.Image { // a new image has presumably seen to it
			python := ""
			if s.Version.AtLeast(2, 1) {
				python = ", on Python 3.9 or later"
			}
			r.At("flinkVersion").Problem("this Python job needs the package apache-flink %s in its image%s", s.Version, python).Fix("build a new image with it")
		}
	},
}
