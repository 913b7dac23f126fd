package jar

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
)

// failure says why main or an operator threw, and whether it would in the pod too.
func (p *probe) failure(stage trial.Stage, node *snapshot.Node, f finding) trial.Failure {
	if len(f.Thrown) > 0 && strings.HasSuffix(f.Thrown[0].Class, "$PythonFailure") {
		if chain, at := fromTraceback(f.Thrown[0].Message); len(chain) > 0 {
			f.Thrown, f.At = chain, at
		}
		f.Touched.Network = false // that was Python's line to Java
	}
	c, recognized := recognize(f.Thrown)
	switch root := f.root(); {
	case f.Kind == "no-job":
		c = cause{text: "it returned without calling execute()", fix: "call execute(), and let no exception be swallowed before it", by: anything}
	case strings.HasSuffix(root.Class, "Fence$Exit"):
		c = cause{text: "it called System.exit", fix: seeTheLog, by: anything}
	case !recognized:
		c = cause{text: "it threw " + root.Class, fix: seeTheLog, by: anything}
	}
	if place, found := p.placeInSQL(f.Thrown); found {
		if f.At = place.String(); place.isLiteral() && c.pattern != nil && c.pattern() == parseError() {
			c.by = 0
		}
	}
	failure := trial.Failure{Stage: stage, Operator: node, Cause: p.shown(c.text), At: p.shown(f.At), Fix: c.fix, Doubt: p.doubt(stage, c.by, f)}
	if stage == trial.InMain {
		failure.Certain = failure.Doubt == "" && (recognized || p.InPod)
	} else { // whatever else an operator throws may be the fault of the task that stands in
		failure.Certain = failure.Doubt == "" && c.by&^fileSystems == classPath
	}
	return failure
}

// doubt names something that this run lacks, that the job reached for, and that could bring such a failure about.
func (p *probe) doubt(stage trial.Stage, by explanation, f finding) string {
	jars := p.Lacks.Jars
	if stage != trial.InMain {
		jars = cmp.Or(jars, p.Lacks.TaskManagerJars)
	}
	switch {
	case by&network != 0 && (f.Touched.Network || f.Touched.Blocked != "" || f.threw(networkError())):
		return "it uses the network, or another system, which may answer the pod otherwise"
	case by&classPath != 0 && jars != "":
		return jars + " may add jars"
	case by&fileSystems != 0 && p.Lacks.FileSystems != "":
		return p.Lacks.FileSystems + " may add a file system"
	case by&machine != 0 && (!p.InPod || slices.Contains([]string{"java.lang.OutOfMemoryError", "java.lang.SecurityException"}, f.root().Class)):
		return "the pod's own Java or Python may differ"
	case by&files != 0 && p.missedOwnFile(f):
		return "it looks for a file in its home, conf or temporary folder, which are not the pod's"
	case p.InPod && stage == trial.InMain && !has(p.Lacks.File, Any) && !has(p.Lacks.Variable, Any):
		return p.missed(by, f.Touched)
	}
	return cmp.Or(p.doubtOutsideThePod(by, f), p.missed(by, f.Touched))
}

// doubtOutsideThePod is for a run that lacks the pod's files or variables, and cannot tell which of them the job wanted.
func (p *probe) doubtOutsideThePod(by explanation, f finding) string {
	switch {
	case by&classPath != 0 && p.python != "" && p.java.version > lastWithFence:
		return "it may add jars by their paths in the image"
	case by&variables != 0 && p.Lacks.Setting != "":
		return "the value of " + redact.Plain(p.Lacks.Setting) + " is not known"
	case by&files != 0 && f.Touched.Wrote:
		return "it writes to a disk that is not the pod's"
	case by&files != 0 && f.Touched.Unseen && (f.threw(fileError()) || has(p.Lacks.File, Any)):
		return "it may need a file that only the pod has"
	case by&variables != 0 && f.Touched.Unseen && has(p.Lacks.Variable, Any):
		return "it may need a variable that only the pod has"
	}
	return ""
}

func (f finding) threw(class *regexp.Regexp) bool {
	return slices.ContainsFunc(f.Thrown, func(t thrown) bool { return class.MatchString(t.Class) })
}

// missedOwnFile reports whether the job missed a file in one of the folders that this run has made for it.
func (p *probe) missedOwnFile(f finding) bool {
	return slices.ContainsFunc(f.Touched.Files, func(file string) bool { return strings.HasPrefix(file, p.dir) }) ||
		(fileError().MatchString(f.root().Class) && strings.Contains(f.root().Message, p.dir))
}

func has(pod func(string) bool, name string) bool { return pod != nil && pod(name) }

// missed names a variable or file that the job looked for, and that the pod may have.
func (p *probe) missed(by explanation, t touched) string {
	for _, name := range slices.Sorted(slices.Values(t.Variables)) {
		if by&variables == 0 || !has(p.Lacks.Variable, name) {
			continue
		}
		if name == Any {
			return "it reads all variables, and the pod has more"
		}
		return fmt.Sprintf("it reads the variable %s, which only the pod may have", p.shown(name))
	}
	for _, file := range slices.Sorted(slices.Values(t.Files)) {
		if by&files == 0 && (by&classPath == 0 || !strings.HasSuffix(file, ".jar")) {
			continue
		}
		if has(p.Lacks.File, file) {
			return fmt.Sprintf("it looks for the file %s, which only the pod may have", p.shown(filepath.Base(file)))
		}
	}
	return ""
}

const (
	longestShown = 500
	// shortestSecret keeps a value such as "true" from being hidden wherever it occurs.
	shortestSecret = 6
)

// shown makes a text safe. It has been put together from names, but a job can make a name out of a secret.
func (p *probe) shown(text string) string {
	hide := func(secret string) {
		if len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, redact.Hidden)
		}
	}
	for _, variable := range os.Environ() {
		// In the pod, a variable that neither the image nor the manifest spells out may come from a Secret.
		if name, value, _ := strings.Cut(variable, "="); (p.InPod && p.Env[name] != value) || slices.Contains(p.PassEnv, name) {
			hide(value)
		}
	}
	for _, pairs := range []map[string]string{p.Config, p.Env} {
		for key, value := range pairs {
			if redact.IsCredential(key, value) {
				hide(value)
			}
		}
	}
	for i, arg := range p.Args {
		if key, value, _ := strings.Cut(arg, "="); redact.IsCredential(key, value) {
			hide(value)
		} else if i > 0 && redact.IsCredential(p.Args[i-1], arg) {
			hide(arg)
		}
	}
	if len(text) > longestShown {
		text = strings.ToValidUTF8(text[:longestShown], "") + "..."
	}
	quoted := fmt.Sprintf("%q", text)
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}
