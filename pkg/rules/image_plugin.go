package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/container"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var imagePlugin = rule.Rule{
	ID:      "image-plugin",
	Class:   rule.Invalid,
	Summary: "the image has no file system for a path that the job uses",
	Why: "Flink reaches `s3://`, `gs://` and the like through a plugin: a jar in a folder of its own under `plugins/`, or one in `opt/` that `" +
		dist.PluginsVariable + "` names. `hdfs://` needs Hadoop on the class path. " +
		"If that variable names a file that the image lacks, as it does once the image moves to another patch release, the container exits at once.",
	Fix:   "Enable the plugin by the name that the image has it under, or install it in the image.",
	Needs: lookup.Images,
	On:    workload.Runnable,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if s.Is(workload.SessionJob) && len(schemesInUse(s, workload.JobManager)) == 0 {
			return
		}
		var seen seenOnce
		for c := range containers(s) {
			if c.Flink.Home == "" {
				continue
			}
			for _, jar := range c.EnabledPlugins() {
				if s.Is(workload.Clusters) && seen.first(jar) {
					checkEnabledPlugin(s, r, c, jar)
				}
			}
			for _, use := range schemesInUse(s, c.Role) {
				switch served, doubt := c.Serves(use.scheme); {
				case served || !seen.first(use.scheme):
				case doubt != "":
					mayBeSupplied(s, "the plugin for "+redact.Plain(use.scheme)+"://", doubt)
				default:
					r.AtField(use.field).About(use.scheme).
						Problem("the %s has no file system plugin for %s://", c.Role.Name, redact.Plain(use.scheme)).Fix("%s", pluginFix(c, use.scheme))
				}
			}
		}
	},
}

func checkEnabledPlugin(s *rule.Subject, r *rule.Reporter, c *container.Container, jar string) {
	field := pod.Field(s.Workload, c.Role, pod.Part{List: pod.Variables, Name: dist.PluginsVariable}, "")
	if _, inPod := c.Pod.Variable(dist.PluginsVariable); !inPod {
		field = c.Field
	}
	switch found := c.Find(jar); {
	case found.InImage:
	case found.Doubt != "":
		mayBeSupplied(s, "the plugin "+redact.Quote(jar), found.Doubt)
	default:
		report := r.AtField(field).About(jar).UnsureUnless(c.EnablesPlugins()).
			Problem("%s names %s, which the image does not have, so the container exits", dist.PluginsVariable, redact.Quote(jar)).
			Fix("name only files of that directory, with ; between them")
		unversioned := strings.TrimRight(strings.TrimSuffix(path.Base(jar), ".jar"), "0123456789.")
		if others := c.JarsNamed(path.Dir(jar), func(name string) bool { return strings.HasPrefix(name, unversioned) }); len(others) == 1 {
			report.Fix("name %s instead", redact.Plain(others[0]))
		}
	}
}

// schemeUse is the first place that uses a scheme.
type schemeUse struct {
	scheme string
	field  api.Field
}

// schemesInUse leaves out the paths that a session job has from its cluster, which is judged itself.
func schemesInUse(s *rule.Subject, role *workload.Role) (uses []schemeUse) {
	add := func(uri string, field api.Field) {
		scheme := workload.ParseLocation(uri).Scheme
		builtIn := slices.Contains([]string{"", "file", "local", "http", "https"}, scheme)
		if !builtIn && !s.Resource.Unresolved(scheme) && !slices.ContainsFunc(uses, func(u schemeUse) bool { return u.scheme == scheme }) {
			uses = append(uses, schemeUse{scheme, field})
		}
	}
	for _, dir := range s.StateDirs() {
		if s.Is(workload.Clusters) || dir.Origin == config.FromManifest {
			add(dir.Text, s.FieldOf(dir))
		}
	}
	if !s.Is(workload.Jobs) {
		return uses
	}
	if s.Change.Old == nil || s.Change.Redeploys() {
		add(s.Spec.Job.InitialSavepointPath, s.Field("job.initialSavepointPath"))
	}
	if uri, inBucket := jarInBucket(s); inBucket && s.Is(workload.Application) && role == workload.JobManager {
		add(uri, s.Field("job.jarURI"))
	}
	return uses
}

func pluginFix(c *container.Container, scheme string) string {
	names := dist.PluginsFor(scheme)
	serves := func(file string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(file, name) })
	}
	if names == nil {
		return "install one in the image, or put Hadoop on its class path"
	}
	if loose := c.JarsNamed(c.Dir("plugins"), serves); len(loose) > 0 {
		return "move " + redact.Plain(loose[0]) + " into a folder of its own: Flink loads no jar that lies directly in " + redact.Plain(c.Dir("plugins"))
	}
	if shipped := c.JarsNamed(path.Join(c.Flink.Home, "opt"), serves); len(shipped) > 0 && c.EnablesPlugins() {
		return "add " + redact.Plain(shipped[len(shipped)-1]) + " to the variable " + dist.PluginsVariable + " of " + pod.MainContainer + " in the common podTemplate"
	}
	return "install " + names[0] + " in the image, in a folder of its own under " + redact.Plain(c.Dir("plugins"))
}
