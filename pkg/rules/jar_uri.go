package rules

import (
	"net/netip"
	"net/url"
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

const (
	allowedSchemes  config.Setting = "kubernetes.operator.user.artifacts.allowed-schemes"
	restrictedHosts config.Setting = "kubernetes.operator.user.artifacts.disallow-restricted-hosts"
)

var jarURI = rule.Rule{
	ID:      "jar-uri",
	Class:   rule.Invalid,
	Summary: "a jar that is missing, or that this mode and release will not fetch",
	Why: "A native application needs a jar: a `local://` one before Flink 1.19, and never one over plain `http` unless that is enabled. " +
		"A standalone application cannot load one from an object store. The operator downloads a session job's jar itself. From 1.15 it fetches only over `https`, and not from private addresses, " +
		"unless its own configuration says otherwise. While its version is unknown this warns, [unless a refusal could lose state](policy.md#what-the-operator-may-refuse). No host name is looked up.",
	Fix: "Put an application's jar into its image. For a session job, serve it over `https`, or add the scheme to `" + string(allowedSchemes) + "` in the operator's configuration.",
	On:  workload.Jobs,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		uri := pod.JarURI(s.Workload)
		if s.Resource.Unresolved(uri) {
			return
		}
		switch location := workload.ParseLocation(uri); {
		case !isJavaURI(uri):
			r.At("job.jarURI").OfValue(uri).Problem("%s is not a URI", redact.Quote(uri)).Fix("percent-encode spaces and other special characters")
		case s.Is(workload.Application):
			checkApplicationJar(s, r)
		case s.Spec.Job.JarURI == nil:
		case location.Scheme == "":
			report := r.At("job.jarURI").About("scheme").
				Problem("%s has no scheme, so the operator would read it from its own disk, and 1.15 and later refuse that", redact.Quote(uri)).Fix(serveTheJar)
			ifRefused(s, report, s.Operator.AtLeast(1, 15), fetchesLike(location))
		case location.Scheme == "local":
			r.At("job.jarURI").About("scheme", location.Scheme).UnsureUnless(!s.OnVendor()).
				Problem("the operator fetches a session job's jar itself, and cannot read a local:// path").Fix(serveTheJar)
		default:
			checkFetchable(s, r, location)
		}
	},
}

const serveTheJar = "serve the jar over https, or put it into the session cluster's lib directory and leave jarURI out"

// fetchesLike is true of a job whose jar has the same scheme and, on the web, the same host.
func fetchesLike(jar workload.Location) func(*workload.Workload) bool {
	return func(w *workload.Workload) bool {
		other := workload.ParseLocation(pod.JarURI(w))
		return w.Spec.Job != nil && w.Spec.Job.JarURI != nil && other.Scheme == jar.Scheme && (!strings.HasPrefix(jar.Scheme, "http") || other.Authority == jar.Authority)
	}
}

func isJavaURI(uri string) bool {
	_, err := url.PathUnescape(uri)
	return err == nil && !strings.ContainsAny(uri, " \t\r\n\"<>\\^`{|}")
}

func checkFetchable(s *rule.Subject, r *rule.Reporter, jar workload.Location) {
	enforced, config := s.Operator.AtLeast(1, 15), s.Operator.Global()
	schemes := []string{"https"}
	if v := config.Get(allowedSchemes); v.IsUnknown() {
		return
	} else if v.IsSet() {
		schemes = value.List(v.Text)
	}
	if !slices.ContainsFunc(schemes, func(scheme string) bool { return strings.EqualFold(strings.TrimSpace(scheme), jar.Scheme) }) {
		report := r.At("job.jarURI").About("scheme", jar.Scheme).
			Problem("operator 1.15 and later fetch jars only over %s, not %s", redact.Plain(strings.Join(schemes, ", ")), redact.Plain(jar.Scheme)).
			Fix("add %s to %s in the operator's configuration and apply that first", redact.Plain(jar.Scheme), allowedSchemes)
		if jar.Scheme == "file" {
			report.Problem("the operator would read this file from its own disk, not the cluster's, and 1.15 and later refuse that").Fix(serveTheJar)
		}
		ifRefused(s, report, enforced, fetchesLike(jar))
		return
	}
	if jar.Scheme == "http" || jar.Scheme == "https" {
		host := (&url.URL{Host: jar.Authority[strings.LastIndexByte(jar.Authority, '@')+1:]}).Hostname()
		if refused := min(enforced, config.Bool(restrictedHosts), isRestricted(host)); refused != truth.No {
			report := r.At("job.jarURI").About("host", host).
				Problem("operator 1.15 and later fetch no jars from a local or private host such as %s", redact.Quote(host)).
				Fix("use a public host, or set %s: false in the operator's configuration and apply that first", restrictedHosts)
			if host == "" {
				report.Problem("names no host to fetch the jar from").Fix("put one after %s://", jar.Scheme)
			}
			ifRefused(s, report, refused, fetchesLike(jar))
		}
	}
}

func isRestricted(host string) truth.Value {
	if address, err := netip.ParseAddr(host); err == nil {
		address = address.Unmap()
		return truth.Of(address.IsLoopback() || address.IsLinkLocalUnicast() || address.IsUnspecified() || address.IsMulticast() ||
			(address.Is4() && address.IsPrivate()))
	}
	switch {
	case host == "" || strings.EqualFold(host, "localhost"):
		return truth.Yes
	case !strings.Contains(host, ".") || strings.HasSuffix(host, ".svc") || strings.HasSuffix(host, ".cluster.local"):
		return truth.Maybe // a Service, whose address is private in most clusters
	}
	return truth.No
}
