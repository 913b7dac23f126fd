package rules

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var image = rule.Rule{
	ID:      "image",
	Class:   rule.Readiness,
	Summary: "an image that can change, or does not fit the spec",
	Why: "With `latest` or no tag, a restarted pod can run other code. The stock `flink` image must be the version in `flinkVersion`, " +
		"and reads object stores only once their plugin is enabled. Other images' tags are not taken for versions.",
	Fix:          "Use a fixed tag or a digest, and set `" + dist.PluginsVariable + "` on the stock image.",
	On:           workload.Clusters,
	SupersededBy: []string{"image-flink", "image-plugin"},
	Check: func(s *rule.Subject, r *rule.Reporter) {
		text, field := pod.Image(s.Workload, workload.JobManager)
		if text == "" && !s.OnVendor() && s.Config.Get("kubernetes.container.image").IsUnset() && !pod.Merged(s.Workload, workload.JobManager).Incomplete {
			r.AtField(field).About("none").Unsure().Problem("is missing, so the pods run the stock image of the Flink inside the operator, whatever flinkVersion says").
				Fix("name an image")
		}
		if text == "" || s.Resource.Unresolved(text) || pod.Malformed(text) {
			return
		}
		ref := pod.ParseImage(text)
		tag := ref.Tag
		if ref.Digest == "" && (tag == "" || tag == "latest") {
			r.AtField(field).About("tag").Problem("%s can change under a running job", redact.Quote(text)).Fix("use a fixed tag or a digest")
		}
		if !ref.Stock() {
			return
		}
		if version, ok := release.Parse(tag); ok && s.Version.Known() && version != s.Version {
			r.AtField(field).About("version").Problem("the image is Flink %s, but flinkVersion says %s", version, s.Version).Fix("make the two agree")
		}
		for _, dir := range s.StateDirs() {
			scheme := workload.ParseLocation(dir.Text).Scheme
			plugins := dist.PluginsFor(scheme)
			if len(plugins) > 0 && (!mayLoad(s.Workload, workload.JobManager, plugins[0]) || !mayLoad(s.Workload, workload.TaskManager, plugins[0])) {
				r.AtField(field).About("plugin").CausedBy(s.FieldOf(dir)).Problem("the stock image cannot reach %s:// until its plugin is enabled", scheme).
					Fix("set the variable %s to %s-%s.jar on %s in the common podTemplate", dist.PluginsVariable, plugins[0], fullVersion(tag), pod.MainContainer)
				return
			}
		}
	},
}

// fullVersion is the Flink release, down to its patch, that a stock image's tag names.
func fullVersion(tag string) string {
	if version, _, _ := strings.Cut(tag, "-"); strings.Count(version, ".") == 2 {
		return redact.Plain(version)
	}
	return "<x.y.z>"
}

// mayLoad is false only when nothing in sight could bring in the plugin.
func mayLoad(w *workload.Workload, role *workload.Role, plugin string) bool {
	store, _, _ := strings.Cut(plugin, "-fs-") // either S3 plugin serves s3://
	p := pod.Of(w, role)
	variable, set := p.Variable(dist.PluginsVariable)
	return p.Incomplete || p.Main().EnvFrom != nil ||
		(set && (variable.ValueFrom != nil || strings.Contains(variable.Value, store) || api.HasPlaceholder(variable.Value))) ||
		slices.ContainsFunc(p.Main().VolumeMounts, func(m corev1.VolumeMount) bool {
			return strings.HasPrefix(m.MountPath, "/opt/flink/plugins") || strings.HasPrefix(m.MountPath, "/opt/flink/lib")
		})
}
