package rules

import (
	"path"

	"github.com/flink-guard/flink-guard/pkg/flink/container"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

const confDirKey = "kubernetes.flink.conf.dir"

var imageFlink = rule.Rule{
	ID:      "image-flink",
	Class:   rule.Invalid,
	Summary: "the image's Flink is missing, another version, or in another place",
	Why: "The operator writes the configuration for the version in `flinkVersion`, and mounts it at `" + confDirKey + "` (`/opt/flink/conf`). " +
		"Flink 2 does not read the file that is written for Flink 1, so another major version denies. Another minor version usually starts, " +
		"but the operator then does not know to take a savepoint when the version changes, so it warns. " +
		"A Flink that is installed elsewhere reads its own `conf` directory, and never sees the job's configuration.",
	Fix:   "Make `flinkVersion` and the image agree, and point `" + confDirKey + "` at the directory that the image's Flink reads.",
	Needs: lookup.Images,
	On:    workload.Clusters,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		var seen seenOnce
		for c := range containers(s) {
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
			UnsureUnless(c.Script() == "" && c.Pod.MountAt(read) == nil && len(c.Pod.Main().EnvFrom) == 0).
			Problem("the configuration is mounted at %s, but the image's Flink reads %s", redact.Quote(at), redact.Quote(read)).
			Fix("set this to %s", redact.Quote(read))
	}
}
