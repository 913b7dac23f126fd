package rules

import (
	"cmp"
	"errors"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/flink-guard/flink-guard/pkg/flink/container"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var entryClass = rule.Rule{
	ID:      "entry-class",
	Class:   rule.Invalid,
	Summary: "the JobManager could not load the job's entry class",
	Why: "The class is `job.entryClass`, or else the one that the jar's manifest names. It must be in the job's jar, in `usrlib/` or in `lib/`, " +
		"and must not be damaged or compiled for a newer Java than the image has. The pod's user must be allowed to read the jar, or a Python job's script.",
	Fix:   "Correct `job.entryClass`, or rebuild the jar.",
	Needs: lookup.Images,
	On:    workload.Application,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		c, outcome := container.Of(s.Workload, workload.JobManager)
		if outcome != lookup.Found {
			return
		}
		if pod.IsPython(s.Workload) {
			if script, named := container.PythonScript(s.Workload); named {
				reportUnreadable(r, s.Field("job.args"), "the script", c.Unreadable(script))
			}
			return
		}
		cp := c.ClassPath()
		// A standalone JobManager only puts the jar on the class path, and does without it if the class is elsewhere.
		if cp.Jar != "" && !s.Spec.Standalone() && reportUnreadable(r, s.Field("job.jarURI"), "the job's jar", c.Unreadable(cp.Jar)) {
			return
		}
		own, _ := c.Jar(cp.Jar)
		if own == nil && pod.JarURI(s.Workload) != "" {
			return // without the jar, there is nothing to say about its classes
		}
		class := s.Spec.Job.EntryClass
		if class == "" && own != nil {
			class = dist.MainClass(own)
		}
		report := func() rule.Report {
			return r.At("job.entryClass").About(class)
		}
		switch {
		case s.Resource.Unresolved(class):
			s.Evidence.Note(lookup.Failure{What: "the entry class", Err: errors.New("its name holds a placeholder"), Fix: "render the manifest first"})
		case class != "":
			unreadable := c.UnreadableClass(cp, class)
			if cp.Doubt != "" {
				unreadable.Holds = min(unreadable.Holds, truth.Maybe)
			}
			reportUnreadable(r, s.Field("job.entryClass"), "the jar with the class "+redact.Quote(class), unreadable)
			checkClass(s, report, c, class, own)
		case own != nil && !s.Spec.Standalone():
			report().Problem("is not set, and the manifest of %s names no Main-Class", redact.Quote(cp.Jar)).Fix("set it to the class with the job's main method")
		}
	},
}

func checkClass(s *rule.Subject, report func() rule.Report, c *container.Container, class string, own dist.Jar) {
	cp, what := c.ClassPath(), "the class "+redact.Quote(class)
	switch holder, err := c.Holder(cp, class); {
	case err != nil:
		s.Evidence.Note(lookup.Failure{What: what, Err: err, Fix: "check it yourself"})
	case holder == nil && cp.Doubt != "":
		mayBeSupplied(s, what, cp.Doubt)
	case holder == nil:
		missing := report().Problem("%s is not in the job's jar, in usrlib or in lib", what).Fix("correct the name, or add the class to the jar")
		if near := nearestClass(own, class); near != "" {
			missing.Fix("the jar has %s; set this to it", redact.Quote(near))
		}
	case holder.Damaged(class):
		report().UnsureUnless(c.Script() == "").Problem("%s is damaged: its file in the jar is no class file", what).
			Fix("build the jar again, and keep resource filtering away from class files")
	case c.Java() > 0 && holder.JavaOf(class) > c.Java():
		_, otherJava := c.Pod.Variable("JAVA_HOME")
		report().UnsureUnless(!otherJava && c.Script() == "" && s.Config.Literal("env.java.home").IsUnset()).
			Problem("%s is compiled for Java %d, but the image has Java %d", what, holder.JavaOf(class), c.Java()).
			Fix("compile it with --release %d, or use an image with Java %d", c.Java(), holder.JavaOf(class))
	}
}

func hasEntryClass(s *rule.Subject, c *container.Container) bool {
	cp := c.ClassPath()
	holder, err := c.Holder(cp, s.Spec.Job.EntryClass)
	return holder != nil || err != nil || cp.Doubt != "" || (s.Spec.Job.EntryClass == "" && len(cp.UserLib) > 0)
}

// nearestClass finds a class that was mistyped, or has moved to another package.
func nearestClass(jar dist.Jar, class string) string {
	if jar == nil {
		return ""
	}
	const typo = 2
	var moved string
	simple := "." + class[strings.LastIndexByte(class, '.')+1:]
	for _, other := range jar.Classes() {
		if gap := len(other) - len(class); -typo <= gap && gap <= typo && len(class) < 300 && levenshtein.ComputeDistance(other, class) <= typo {
			return other
		}
		if strings.HasSuffix(other, simple) {
			moved = cmp.Or(moved, other)
		}
	}
	return moved
}
