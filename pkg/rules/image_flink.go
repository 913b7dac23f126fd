package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/container"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

const confDirKey = "kubernetes.flink.conf.dir"

var imageFlink = rule.Rule{
	ID:      "image-flink",
	Class:   rule.Invalid,
	Summary: "the image's Flink is missing, cannot be started, is another version, or is in another place",
	Why: "The operator writes the configuration for the version in `flinkVersion`, and mounts it at `" + confDirKey + "` (`/opt/flink/conf`). " +
		"Flink 2 does not read the file that is written for Flink 1, so another major version denies. Another minor version usually starts, " +
		"but the operator then does not know to take a savepoint when the version changes, so it warns. " +
		"A Flink that is installed elsewhere reads its own `conf` directory, and never sees the job's configuration. " +
		"Flink starts every container with `/docker-entrypoint.sh`, whatever the image's `ENTRYPOINT`, and its scripts need exactly one `flink-dist` jar.",
	Fix:   "Make `flinkVersion` and the image agree, and point `" + confDirKey + "` at the directory that the image's Flink reads.",
	Needs: lookup.Images,
	On:    workload.Clusters,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		var seen seenOnce
		for c := range containers(s) {
			if c.Flink.Home != "" {
				checkStart(s, r, c, &seen)
			}
			if !seen.first(c.Reference) {
				continue
			}
			_, doubt := c.JarsIn(c.Dir("lib"))
			switch {
			case c.Flink.Home == "" && doubt != "":
				mayBeSupplied(s, "the Flink version", doubt)
			case c.Flink.Home == "":
				r.AtField(c.Field).About("flink").
					Problem("the image has no Flink: there is no flink-dist jar in %s", redact.Plain(c.Dir("lib"))).
					Fix("build it from a Flink image, or set FLINK_HOME in it if Flink is elsewhere")
			default:
				checkImageVersion(s, r, c)
				checkConfDir(s, r, c)
			}
		}
	},
}

// checkStart finds what ends the container before Flink's own code runs.
func checkStart(s *rule.Subject, r *rule.Reporter, c *container.Container, seen *seenOnce) {
	if problem, fix := entrypointFault(s, c); problem != "" && seen.first(problem) {
		r.AtField(c.Field).About("entrypoint").UnsureUnless(!s.OnVendor() && !c.Pod.Incomplete).
			Problem("Flink starts the container with %s, which %s", redact.Quote(c.Command()), problem).Fix("%s", fix)
	}
	// OpenShift, or a webhook, may still give the pod a user.
	if c.MayBeRoot() && seen.first("root") {
		r.AtField(c.Field).About("root").Unsure().
			Problem("the %s has runAsNonRoot, but neither its pod nor the image gives a user id other than 0, so the kubelet refuses it", c.Role.Name).
			Fix("set runAsUser, which is %d for Flink's own image", dist.FlinkUser)
	}
	jars, _ := c.JarsIn(c.Dir("lib"))
	switch jars = slices.DeleteFunc(jars, func(jar string) bool { return !dist.IsDist(jar) }); {
	case len(jars) > 1 && seen.first(jars...):
		r.AtField(c.Field).About("two").UnsureUnless(c.Script() == "").
			Problem("the image has both %s and %s, so Flink's scripts exit", redact.Quote(jars[0]), redact.Quote(jars[1])).Fix("keep only the one of Flink's own release")
	case len(jars) == 1:
		if refusal := c.Unreadable(jars[0]); seen.first(refusal.Why) {
			reportUnreadable(r, c.Field, "its own jar", refusal)
		}
	}
}

func entrypointFault(s *rule.Subject, c *container.Container) (problem, fix string) {
	command := c.Command()
	script, _ := c.Text(command)
	switch first, _, _ := strings.Cut(script, "\n"); {
	case !path.IsAbs(command) || s.Resource.Unresolved(command) || c.Mounted(command):
	case c.Kind(command) != dist.File:
		return "the image does not have", "copy Flink's docker-entrypoint.sh there, or name the image's own script in " + string(pod.EntryPathKey)
	case c.Owner(command).Mode&0o111 == 0:
		return "is not executable", "give it the mode 0755 in the image"
	case strings.HasPrefix(first, "#!") && strings.HasSuffix(first, "\r"):
		return "has Windows line ends, so its interpreter is not found", "save it with LF line ends"
	}
	return "", ""
}

func checkImageVersion(s *rule.Subject, r *rule.Reporter, c *container.Container) {
	actual := c.Flink.Version
	if lib := c.Find(path.Join(c.Flink.Home, "lib")); lib.Doubt != "" {
		mayBeSupplied(s, "the Flink version", lib.Doubt)
	} else if actual.Known() && s.Version.Known() && actual != s.Version {
		r.AtField(c.Field).About("version", actual.String(), s.Version.String()).UnsureUnless(actual.Major != s.Version.Major).
			Problem("the image has Flink %s, but flinkVersion says %s", redact.Plain(c.Flink.Release), s.Version).
			Fix("use an image of Flink %s, or set flinkVersion: %s", s.Version, actual.Enum())
	}
}

func checkConfDir(s *rule.Subject, r *rule.Reporter, c *container.Container) {
	mounted, read := s.Config.Literal(confDirKey), c.Dir("conf")
	if _, known := c.Variable("FLINK_CONF_DIR"); !known || mounted.IsUnknown() {
		return
	}
	at := path.Join(dist.DefaultHome, "conf")
	if mounted.IsGiven() {
		at = mounted.Text
	}
	if c.Resolve(at) != c.Resolve(read) {
		r.AtField(s.ConfigField(confDirKey)).About("conf", at, read).
			UnsureUnless(c.Script() == "" && !c.Mounted(read) && len(c.Pod.Main().EnvFrom) == 0).
			Problem("the configuration is mounted at %s, but the image's Flink reads %s", redact.Quote(at), redact.Quote(read)).
			Fix("set this to %s", redact.Quote(read))
	}
}
