package rules

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var volumeMount = rule.Rule{
	ID:      "volume-mount",
	Class:   rule.Invalid,
	Summary: "a pod lacks a volume that it mounts, or has one of two types",
	Why: "The API server refuses such a pod, and by then the operator has stopped the old job. It often comes from merging: the lists in a JobManager's " +
		"or TaskManager's template overwrite the common one's by position. Native TaskManagers only warn, as a pod webhook may add the volume.",
	Fix: "Declare the volume in the same template, or set `" + string(config.MergeArraysByName) + ": \"true\"`.",
	On:  workload.Clusters,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if !podsInQuestion(s) {
			return
		}
		var seen seenOnce
		for _, role := range workload.Roles {
			p := pod.Of(s.Workload, role)
			// Merging that gives a volume two types also takes its name away, which is the same cause.
			if i := slices.IndexFunc(p.Spec.Volumes, func(v corev1.Volume) bool { return len(pod.Types(&v)) > 1 }); i >= 0 {
				if volume := &p.Spec.Volumes[i]; seen.first(volume.Name) {
					r.At(pod.TemplatePath(s.Workload, role)).About(volume.Name).UnsureUnless(!p.Incomplete).
						Problem("the %s's volume %s is both %s", role.Name, redact.Quote(volume.Name), strings.Join(pod.Types(volume), " and ")).
						Fix("give each volume one type%s", mergeHint(s.Workload, role))
				}
				continue
			}
			for _, name := range missingVolumes(s.Workload, p) {
				if !seen.first(name) {
					continue
				}
				// The operator adds this one if it has Hadoop's files itself.
				sure := !s.OnVendor() && pod.InDeployment(s.Workload, role) && name != "hadoop-config-volume"
				r.At(pod.TemplatePath(s.Workload, role)).About(name).UnsureUnless(sure).
					Problem("the %s mounts a volume %s that its pod does not have", role.Name, redact.Quote(name)).
					Fix("add it to the template's volumes, or remove the mount%s", mergeHint(s.Workload, role))
			}
		}
	},
}

// missingVolumes gives none if the pod may have volumes that cannot be seen.
func missingVolumes(w *workload.Workload, p *pod.Pod) []string {
	if p.Incomplete || slices.ContainsFunc(p.Spec.Volumes, func(v corev1.Volume) bool { return w.Resource.Unresolved(v.Name) }) {
		return nil
	}
	return slices.DeleteFunc(p.MissingVolumes(), w.Resource.Unresolved)
}

// mergeHint ends a fix if the role's template overwrites volumes of the common one.
func mergeHint(w *workload.Workload, role *workload.Role) string {
	host := w.Host()
	if host == nil || host.Config.Bool(config.MergeArraysByName) != truth.No {
		return ""
	}
	withVolumes := 0
	for path, template := range pod.Templates(host) {
		if (path == "podTemplate" || strings.HasPrefix(path, role.Field)) && len(template.Spec.Volumes) > 0 {
			withVolumes++
		}
	}
	if withVolumes < 2 {
		return ""
	}
	return fmt.Sprintf("; note that the lists in %s.podTemplate overwrite the common ones by position, unless %s is true", role.Field, config.MergeArraysByName)
}
