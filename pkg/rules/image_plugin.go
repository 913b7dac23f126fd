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
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var imagePlugin = rule.Rule{
	ID:      "image-plugin",
	Class:   rule.Invalid,
	Summary: "a plugin that the job needs is not loaded, or one keeps Flink from starting",
	Why: "Flink reaches `s3://`, `gs://` and the like through a plugin: a jar in a folder of its own under `plugins/`, or one in `opt/` that `" +
		dist.PluginsVariable + "` names. `hdfs://` needs Hadoop on the class path. " +
		"If that variable names a file that the image lacks, as it does once the image moves to another patch release, the container exits at once. " +
		"The entrypoint links the plugin as the pod's user. Under a read-only root, or a user who may not write there, that fails, though it prints \"Successfully enabled\". " +
		"A folder under `plugins/` with no jar directly in it keeps Flink from starting.",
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
			if s.Is(workload.Clusters) {
				checkPluginFolders(s, r, c, &seen)
				for _, jar := range c.EnabledPlugins() {
					checkEnabledPlugin(s, r, c, jar, &seen)
				}
			}
			for _, use := range schemesInUse(s, c.Role) {
				checkScheme(s, r, c, use, &seen)
			}
		}
	},
}

func checkScheme(s *rule.Subject, r *rule.Reporter, c *container.Container, use schemeUse, seen *seenOnce) {
	what := "plugin for " + redact.Plain(use.scheme) + "://"
	asked := c.Entrypoint.LinksPlugins || c.Entrypoint.Known
	asked = asked && slices.ContainsFunc(c.EnabledPlugins(), func(jar string) bool { return dist.IsPluginFor(jar, use.scheme) })
	switch served, doubt := c.Serves(use.scheme); {
	case served:
		if jars := c.Providers(use.scheme); len(jars) == 1 {
			if refusal := c.Unreadable(jars[0]); seen.first(refusal.Why) {
				reportUnreadable(r, use.field, "the "+what, refusal)
			}
		}
	case asked && s.Is(workload.Clusters), !seen.first(use.scheme): // checkEnabledPlugin says why the link fails
	case doubt != "":
		mayBeSupplied(s, "the "+what, doubt)
	default:
		r.AtField(use.field).About(use.scheme).UnsureUnless(!asked).Problem("the %s has no file system %s", c.Role.Name, what).Fix("%s", pluginFix(c, use.scheme))
	}
}

func checkPluginFolders(s *rule.Subject, r *rule.Reporter, c *container.Container, seen *seenOnce) {
	for _, folder := range c.PluginFolders() {
		what := "the plugin folder " + redact.Quote(folder)
		switch has, doubt := c.HasJar(folder); {
		case has:
			if refusal := c.Unreadable(folder); seen.first(refusal.Why) {
				reportUnreadable(r, c.Field, what, refusal)
			}
		case c.Mounted(folder) && doubt != "", !seen.first(folder): // a volume there is meant to bring the jar
		case doubt != "":
			mayBeSupplied(s, "a jar for "+what, doubt)
		default:
			r.AtField(c.Field).About(folder).Problem("%s has no jar directly in it, so the %s does not start", what, c.Role.Name).
				Fix("put the plugin's jar there, or remove the folder")
		}
	}
}

func checkEnabledPlugin(s *rule.Subject, r *rule.Reporter, c *container.Container, jar string, seen *seenOnce) {
	field := pluginsField(s, c.Role)
	if _, inPod := c.Pod.Variable(dist.PluginsVariable); !inPod {
		field = c.Field
	}
	switch found, unlinked := c.Find(jar), c.Unlinked(jar); {
	case !c.Entrypoint.LinksPlugins && !c.Entrypoint.Known: // it may hand over to Flink's own
	case !found.InImage && found.Doubt == "" && c.Entrypoint.LinksPlugins:
		if !seen.first(jar) {
			return
		}
		report := r.AtField(field).About(jar).
			Problem("%s names %s, which the image does not have, so the container exits", dist.PluginsVariable, redact.Quote(jar)).
			Fix("name only files of that directory, with ; between them")
		unversioned := strings.TrimRight(strings.TrimSuffix(path.Base(jar), ".jar"), "0123456789.")
		if others := c.JarsNamed(path.Dir(jar), func(name string) bool { return strings.HasPrefix(name, unversioned) }); len(others) == 1 {
			report.Fix("name %s instead", redact.Plain(others[0]))
		}
	case unlinked.Holds != truth.No && !c.Installed(jar):
		needed := slices.ContainsFunc(schemesInUse(s, c.Role), func(use schemeUse) bool {
			served, doubt := c.Serves(use.scheme)
			return dist.IsPluginFor(jar, use.scheme) && !served && doubt == ""
		})
		if seen.first(jar, unlinked.Why) {
			report := reportUnlinked(r.AtField(field), c.Flink, jar, unlinked.Why).If(unlinked.Holds).UnsureUnless(needed)
			if !c.Entrypoint.LinksPlugins || c.Mounted(c.Flink.LinkDir(jar)) || c.Dir("plugins") != path.Dir(c.Flink.LinkDir(jar)) {
				report.Fix("install it in a folder of its own under %s", redact.Plain(c.Dir("plugins")))
			}
		}
	case !found.InImage:
		mayBeSupplied(s, "the plugin "+redact.Quote(jar), found.Doubt)
	}
}

func pluginsField(s *rule.Subject, role *workload.Role) api.Field {
	return pod.Field(s.Workload, role, pod.Part{List: pod.Variables, Name: dist.PluginsVariable}, "")
}

// reportUnlinked words a plugin that the entrypoint fails to link.
func reportUnlinked(report rule.Report, flink dist.Flink, jar, why string) rule.Report {
	return report.About("unlinked", path.Base(jar)).Problem("the plugin %s is not enabled, as %s", redact.Quote(path.Base(jar)), why).
		Fix("mount an emptyDir at %s, or install the plugin in the image", redact.Plain(flink.LinkDir(jar)))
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
	serves := func(file string) bool { return dist.IsPluginFor(file, scheme) }
	if names == nil {
		return "install one in the image, or put Hadoop on its class path"
	}
	if loose := c.JarsNamed(c.Dir("plugins"), serves); len(loose) > 0 {
		return "move " + redact.Plain(loose[0]) + " into a folder of its own: Flink loads no jar that lies directly in " + redact.Plain(c.Dir("plugins"))
	}
	if shipped := c.JarsNamed(path.Join(c.Flink.Home, "opt"), serves); len(shipped) > 0 && c.Unlinked(shipped[len(shipped)-1]).Holds == truth.No {
		return "add " + redact.Plain(shipped[len(shipped)-1]) + " to the variable " + dist.PluginsVariable + " of " + pod.MainContainer + " in the common podTemplate"
	}
	return "install " + names[0] + " in the image, in a folder of its own under " + redact.Plain(c.Dir("plugins"))
}
