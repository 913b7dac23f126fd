package rules

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/container"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var jobFile = rule.Rule{
	ID:      "job-file",
	Class:   rule.Invalid,
	Summary: "the job's jar or Python script is not where the spec says",
	Why: "The JobManager finds out only after the running job has been stopped. A `local://` jar and a script are looked for in the image, " +
		"and a jar in a bucket is looked for there. If a volume, an init container or a script may supply the file, it is listed as not checked.",
	Fix:          "Correct the path, or copy the file into the image.",
	Needs:        lookup.Images | lookup.Stores,
	On:           workload.Jobs,
	SupersededBy: []string{"hidden-files"},
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if jar, local := pod.LocalJar(s.Workload); local {
			checkInImage(s, r, "job.jarURI", "jar", jar)
		} else if script, named := container.PythonScript(s.Workload); named && s.Is(workload.Application) {
			checkInImage(s, r, "job.args", "script", script)
		} else if uri, inBucket := jarInBucket(s); inBucket {
			if store.File(s.Workload, uri) == lookup.Absent {
				r.At("job.jarURI").OfValue(uri).
					Problem("there is no jar at %s", redact.Quote(uri)).Fix("upload it first, or correct the path")
			}
		} else if pod.IsPython(s.Workload) && s.Evidence.Has(lookup.Images) {
			s.Evidence.Note(lookup.Failure{
				What: "the Python program", Err: errors.New("no -py argument gives its absolute path in the image"), Fix: "check it yourself",
			})
		} else if fetched := s.Evidence.Has(lookup.Graphs) && strings.HasPrefix(uri, "http"); uri != "" && !fetched {
			s.Evidence.Note(lookup.Failure{
				What: "the jar " + redact.Quote(uri), Err: errors.New("it is neither in the image nor in a bucket"), Fix: "check it yourself",
			})
		}
	},
}

// jarInBucket gives no URI for a job that reads no jar.
func jarInBucket(s *rule.Subject) (string, bool) {
	if s.Spec.Job.JarURI == nil || pod.IsPython(s.Workload) {
		return "", false
	}
	uri := *s.Spec.Job.JarURI
	return uri, dist.PluginsFor(workload.ParseLocation(uri).Scheme) != nil && !s.Resource.Unresolved(uri)
}

func checkInImage(s *rule.Subject, r *rule.Reporter, field, kind, file string) {
	c, outcome := container.Of(s.Workload, workload.JobManager)
	if outcome != lookup.Found {
		return
	}
	// A standalone JobManager only puts the jar on the class path, and does without it if the class is elsewhere.
	certain := kind != "jar" || !s.Spec.Standalone() || !hasEntryClass(s, c)
	report := func() rule.Report { return r.At(field).About(file).UnsureUnless(certain) }
	switch found := c.Find(file); {
	case found.Doubt != "":
		mayBeSupplied(s, "the "+kind+" "+redact.Quote(file), found.Doubt)
	case found.HiddenBy != nil:
		hidden := report().Problem("the empty volume at %s hides the %s %s", redact.Quote(found.HiddenBy.Mount.MountPath), kind, redact.Quote(file)).
			Fix("mount the volume elsewhere, or move the %s", kind)
		if !found.HiddenBy.Added {
			hidden.CausedBy(mountField(s, workload.JobManager, *found.HiddenBy))
		}
	case !found.InImage:
		report().Problem("the image has no file %s%s", redact.Quote(file), whatIsThere(c, file)).Fix("correct the path, or copy the %s into the image", kind)
	case kind == "jar" && c.Kind(file) == dist.File:
		if _, err := c.Jar(file); errors.Is(err, dist.ErrNotJar) {
			report().Problem("%s in the image is not a jar: it is cut off, or not a zip archive", redact.Quote(file)).Fix("check the step of the build that puts it there")
		}
	case kind == "jar":
		report().Problem("%s in the image is a directory%s", redact.Quote(file), whatIsThere(c, file+"/any.jar")).Fix("name the jar itself")
	}
}

// whatIsThere names the files of the same type in the same directory, as the wrong version in a name is the usual cause.
func whatIsThere(c *container.Container, file string) string {
	others := slices.DeleteFunc(c.List(path.Dir(file)), func(name string) bool { return path.Ext(name) != path.Ext(file) })
	if len(others) == 0 || len(others) > 3 {
		return ""
	}
	return "; that directory has " + redact.Plain(strings.Join(others, ", "))
}
