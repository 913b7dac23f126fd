package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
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
		"` names a file that is not there, and each plugin's name holds the release down to its patch. " +
		"The script also has to write to `/opt/flink/plugins`, which only root and the user 9999 may, and nobody under a read-only root. " +
		"A read-only root gets a warning with any image.",
	Fix:          "Build an image that holds the jar, or put it on a volume. Name the plugins of the image's own release.",
	On:           workload.Clusters,
	SupersededBy: []string{"job-file", "image-plugin"},
	Check: func(s *rule.Subject, r *rule.Reporter) {
		var seen seenOnce
		for _, role := range workload.Roles {
			text, _ := pod.Image(s.Workload, role)
			ref := pod.ParseImage(text)
			release, stock := ref.Release()
			if (!stock && !pod.Merged(s.Workload, role).ReadOnly(nil)) || s.OnVendor() || !s.Config.Get(pod.EntryPathKey).IsUnset() {
				continue
			}
			p := pod.Of(s.Workload, role)
			if p.Incomplete || p.MountAt(p.Main().Command[0]) != nil {
				continue
			}
			// An image that is never pulled may have been built under the same name.
			stock = stock && p.Main().ImagePullPolicy != corev1.PullNever
			if !ranAlike(s) && (stock || !s.Evidence.Has(lookup.Images)) {
				checkPluginLinks(s, r, role, stock, &seen)
			}
			if !stock {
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

// checkPluginLinks finds the plugins that the entry script cannot link. Another image may have them installed already.
func checkPluginLinks(s *rule.Subject, r *rule.Reporter, role *workload.Role, stock bool, seen *seenOnce) {
	p, flink := pod.Of(s.Workload, role), dist.Flink{Home: dist.DefaultHome}
	variable, _ := p.Variable(dist.PluginsVariable)
	why, sure := "the root file system is read-only", stock && !p.MayGainFiles()
	switch as := p.RunAs(); {
	case api.HasPlaceholder(variable.Value):
		return
	case p.ReadOnly(nil):
	case stock && as.User != nil && *as.User != 0 && *as.User != dist.FlinkUser:
		why = fmt.Sprintf("the user %d may not write to %s/plugins, which belongs to the user %d", *as.User, flink.Home, dist.FlinkUser)
		sure = sure && !slices.Contains(as.Groups, dist.FlinkUser)
	default:
		return
	}
	mayHoldPlugin := slices.ContainsFunc(p.Main().VolumeMounts, func(m corev1.VolumeMount) bool {
		return pod.Within(m.MountPath, flink.Home+"/plugins") || pod.Within(m.MountPath, flink.Home+"/lib")
	})
	for _, jar := range flink.EnabledPlugins(variable.Value) {
		if p.MountAt(flink.LinkDir(jar)) == nil && seen.first(jar, why) {
			needed := slices.ContainsFunc(schemesInUse(s, role), func(use schemeUse) bool { return dist.IsPluginFor(jar, use.scheme) })
			reportUnlinked(r.AtField(pluginsField(s, role)), flink, jar, why).UnsureUnless(sure && needed && !mayHoldPlugin)
		}
	}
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
		report := r.AtField(pluginsField(s, role)).About("plugin", name, release)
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
