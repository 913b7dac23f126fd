package rules

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// stockJarDirs are where the stock image has jars.
var stockJarDirs = [...]string{"/opt/flink/examples", "/opt/flink/opt", "/opt/flink/lib"}

var stockImage = rule.Rule{
	ID:      "stock-image",
	Class:   rule.Invalid,
	Summary: "a jar or plugin that the stock Flink image cannot have",
	Why: "The `flink` image holds Flink and its examples, and no job of yours. Its entry script exits if `" + dist.PluginsVariable +
		"` names a file that is not there, and each plugin's name holds the release down to its patch.",
	Fix:          "Build an image that holds the jar, or put it on a volume. Name the plugins of the image's own release.",
	On:           workload.Clusters,
	SupersededBy: []string{"job-file", "image-plugin"},
	Check: func(s *rule.Subject, r *rule.Reporter) {
		var seen seenOnce
		for _, role := range workload.Roles {
			text, _ := pod.Image(s.Workload, role)
			ref := pod.ParseImage(text)
			release, stock := ref.Release()
			if !stock || s.OnVendor() || !s.Config.Get(pod.EntryPathKey).IsUnset() {
				continue
			}
			p := pod.Of(s.Workload, role)
			// An image that is never pulled may have been built under the same name.
			if p.Incomplete || p.Main().ImagePullPolicy == corev1.PullNever {
				continue
			}
			if jar, isLocal := pod.LocalJar(s.Workload); isLocal && role == workload.JobManager && p.MountAt(jar) == nil &&
				!slices.ContainsFunc(stockJarDirs[:], func(dir string) bool { return pod.Within(jar, dir) }) {
				r.At("job.jarURI").About("jar").UnsureUnless(!p.MayGainFiles()).
					Problem("the stock image %s has no %s, and no volume is mounted there", redact.Quote(text), redact.Quote(jar)).
					Fix("use an image that holds the jar, or put it on a volume")
			}
			if variable, _ := p.Variable(dist.PluginsVariable); p.MountAt("/opt/flink/opt") == nil && ref.Digest == "" && seen.first(variable.Value, release) {
				checkPlugins(s, r, role, variable.Value, release)
			}
		}
	},
}

func checkPlugins(s *rule.Subject, r *rule.Reporter, role *workload.Role, names, release string) {
	if api.HasPlaceholder(names) {
		return
	}
	for name := range dist.PluginNames(names) {
		stem, isJar := strings.CutSuffix(name, ".jar")
		plugin, version := stem, ""
		if dash := strings.LastIndexByte(stem, '-'); dash >= 0 {
			plugin, version = stem[:dash], stem[dash+1:]
		}
		exact := strings.Count(release, ".") == 2
		if pod.Of(s.Workload, role).MountAt("/opt/flink/opt/"+name) != nil || strings.ContainsAny(name, "*?/") ||
			(isJar && version == release && exact && !strings.Contains(name, ",")) {
			continue
		}
		report := r.AtField(pod.Field(s.Workload, role, pod.Part{List: pod.Variables, Name: dist.PluginsVariable}, "")).About("plugin", name, release)
		switch {
		case strings.Contains(name, ","):
			report.Problem("the entry script takes %s for one file, and exits", redact.Quote(name)).Fix("separate the plugins with ;")
		case !isJar || strings.Trim(version, "0123456789.") != "" || version == "":
			report.Problem("the stock image has no plugin %s, so its entry script exits", redact.Quote(name)).
				Fix("name the file with its release, such as flink-s3-fs-presto-%s.jar", cmp.Or(release, "1.20.1"))
		case exact:
			report.Problem("the image is Flink %s and has no %s, so its entry script exits", release, redact.Quote(name)).
				Fix("use %s-%s.jar", redact.Plain(plugin), release)
		default:
			report.UnsureUnless(release != "" && !strings.HasPrefix(version, release+".")).
				Problem("the image's tag follows the newest release, and its entry script exits if that has no %s", redact.Quote(name)).
				Fix("use a tag and a plugin of one release, down to its patch")
		}
		return
	}
}
