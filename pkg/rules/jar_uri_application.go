package rules

import (
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

const rawHTTP config.Setting = "user.artifacts.raw-http-enabled"

// checkApplicationJar is the part of jar-uri for a jar that the JobManager reads itself.
func checkApplicationJar(s *rule.Subject, r *rule.Reporter) {
	uri, given := pod.JarURI(s.Workload), s.Spec.Job.JarURI != nil
	jar := workload.ParseLocation(uri)
	report := func() rule.Report {
		return r.At("job.jarURI").About("jar", jar.Scheme).UnsureUnless(!s.OnVendor())
	}
	const inImage = "put the jar into the image, and name it as local:///path/to/job.jar"
	switch {
	case s.Spec.Standalone():
		// The operator puts it on the class path, where Java takes only these schemes.
		if given && !slices.Contains([]string{"local", "file", "http", "https", "ftp", "jar"}, jar.Scheme) {
			report().Problem("a standalone application cannot load its jar from %s", redact.Quote(uri)).Fix(inImage)
		}
	case pod.IsPython(s.Workload):
	case !given:
		if s.Config.Get("pipeline.jars").IsUnset() && !s.OnVendor() {
			// Flink 2.1 can do without, once the operator is built on it too.
			report().UnsureUnless(s.Operator.AtLeast(1, 16) == truth.No || (s.Version.Known() && !s.Version.AtLeast(2, 0))).
				Problem("is missing, and a native Java application does not start without a jar").Fix(inImage)
		}
	case jar.Path == "" && (jar.Scheme == "local" || jar.Scheme == "") || (jar.Scheme == "local" && strings.HasSuffix(uri, "/")):
		report().Problem("%s names no file", redact.Quote(uri)).Fix(inImage)
	case jar.Scheme == "local":
		if jar.Authority != "" {
			report().Unsure().Problem("Flink takes %s for a host, and reads %s", redact.Quote(jar.Authority), redact.Quote(jar.Path)).Fix("start it with local:///")
		}
	case s.Version.Known() && !s.Version.AtLeast(1, 19):
		report().Problem("Flink %s takes an application's jar only from a local:// path; fetching came with 1.19", s.Version).
			Fix("put the jar into the image or fetch it in an init container, and name it as local:///path/to/job.jar")
	case s.Operator.AtLeast(1, 10) == truth.No:
		report().Problem("operator %s takes an application's jar only from a local:// path; fetching came with 1.10", s.Operator.Version()).Fix(inImage)
	case jar.Scheme == "http" && s.Config.Bool(rawHTTP) == truth.No:
		report().Problem("Flink refuses to fetch a jar over plain http").Fix("use https, or set %s: \"true\"", rawHTTP)
	}
	checkArtifacts(s, r)
}

// checkArtifacts judges the further files that the JobManager fetches beside the jar.
func checkArtifacts(s *rule.Subject, r *rule.Reporter) {
	if list := s.Config.Get("user.artifacts.artifact-list"); list.IsGiven() && !s.Spec.Standalone() && !pod.IsPython(s.Workload) && s.Config.Bool(rawHTTP) == truth.No &&
		slices.ContainsFunc(value.List(list.Text), func(item string) bool { return strings.HasPrefix(item, "http://") }) && list.Option != nil {
		r.AtValue(list).UnsureUnless(!s.OnVendor()).Problem("Flink refuses to fetch an artifact over plain http").Fix("use https, or set %s: \"true\"", rawHTTP)
	}
}
