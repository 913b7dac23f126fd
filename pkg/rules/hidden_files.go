package rules

import (
	"path"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// flinkFiles are files that every pod starts from, one for each directory that a mount could cover.
var flinkFiles = [...]string{"/opt/flink/lib/flink-dist.jar", "/opt/flink/bin/flink-dist"}

var hiddenFiles = rule.Rule{
	ID:      "hidden-files",
	Class:   rule.Invalid,
	Summary: "a mount hides the job's jar or Flink's own files",
	Why: "A volume takes the place of all that the image has at its path. The operator itself mounts an empty one on `" + pod.UserLibDir +
		"` for a standalone application with a `jarURI`, and Flink mounts one on `/opt/flink/artifacts`. " +
		"A volume passes if it may hold the files: a claim, or an emptyDir that another container mounts too. " +
		"Over Flink's own files, that container has to copy them: one that only adds single jars is denied, and one from an image without Flink gets a warning.",
	Fix: "Mount the volume elsewhere, or move the jar.",
	On:  workload.Clusters,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if ranAlike(s) {
			return
		}
		if jar, isLocal := pod.LocalJar(s.Workload); isLocal && checkJarCover(s, r, jar) {
			return
		}
		for _, role := range workload.Roles {
			for _, file := range flinkFiles {
				if cover := pod.CoverOf(s.Workload, role, file); cover.Hides != truth.No {
					report := r.AtField(mountField(s, role, cover)).About(cover.Mount.MountPath).If(cover.Hides).UnsureUnless(!s.OnVendor()).
						Problem("the mount at %s hides %s, so the %s cannot start", redact.Quote(cover.Mount.MountPath), path.Dir(file), role.Name).
						Fix("mount the volume elsewhere, or mount single files with subPath")
					if cover.Filler != "" {
						report.Problem("the mount at %s hides %s, so the %s cannot start unless the container %s copies Flink's own files there too",
							redact.Quote(cover.Mount.MountPath), path.Dir(file), role.Name, redact.Quote(cover.Filler))
					}
					return
				}
			}
		}
	},
}

func mountField(s *rule.Subject, role *workload.Role, cover pod.Cover) api.Field {
	return pod.Field(s.Workload, role, pod.Part{List: pod.Mounts, Name: cover.Mount.MountPath}, "")
}

func checkJarCover(s *rule.Subject, r *rule.Reporter, jar string) (reported bool) {
	cover := pod.CoverOf(s.Workload, workload.JobManager, jar)
	if cover.Hides == truth.No {
		return false
	}
	field, problem, fix := mountField(s, workload.JobManager, cover), "the volume at %s hides the jar %s", "mount it elsewhere, or put the jar on it"
	if cover.Added {
		field, problem = s.Field("job.jarURI"), "the operator mounts an empty volume on %s, which hides the jar %s"
		fix = "move the jar to another directory of the image, such as /opt/flink/job"
		if cover.Mount.Name == pod.UserLibVolume {
			fix = "remove jarURI and set job.entryClass: the operator then mounts nothing, and Flink finds the jar there by itself"
		}
	}
	r.AtField(field).About("jar", cover.Mount.MountPath).If(cover.Hides).UnsureUnless(!s.OnVendor()).
		Problem(problem, redact.Quote(cover.Mount.MountPath), redact.Quote(jar)).Fix("%s", fix)
	return true
}
