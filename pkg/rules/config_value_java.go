package rules

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// Flink's own configuration file has the --add-opens flags, but the operator mounts its own over it.
// So its chart brings them: in javaOptions for Flink 1.18, and in javaDefaults from 1.19.
const (
	javaOptions  = "env.java.opts.all"
	javaDefaults = "env.java.default-opts.all"
	addOpens     = "--add-opens"
)

// checkJavaOptions only warns, as a job needs the flags only if it or a library reflects on the JDK's classes, as Kryo does.
func checkJavaOptions(s *rule.Subject, r *rule.Reporter) {
	if !s.Is(workload.Clusters) || !s.Version.AtLeast(1, 18) {
		return
	}
	key, instead := javaDefaults, "move your options to "+javaOptions+", which adds to them"
	if !s.Version.AtLeast(1, 19) {
		key, instead = javaOptions, "move your options to env.java.opts.jobmanager and env.java.opts.taskmanager, which add to them"
	}
	own := s.Config.Literal(key)
	if own.Origin != config.FromManifest || own.IsUnknown() || s.OnVendor() || opensModules(s.Workload) {
		return
	}
	if !operatorOpensModules(s.Workload, key) {
		instead = "add the flags from " + javaOptions + " in Flink's own configuration file"
	}
	image, _ := pod.Image(s.Workload, workload.TaskManager)
	if java := javaOf(pod.ParseImage(image), s.Workload); java == 0 || java >= 17 {
		r.AtValue(own).Unsure().Fix("%s", instead).
			Problem("this leaves Flink without its %s flags; on Java 17 and later, a job then fails as it saves or restores state with Kryo", addOpens)
	}
}

// operatorOpensModules takes an operator whose defaults are not in sight to have those of its chart.
func operatorOpensModules(w *workload.Workload, key string) bool {
	defaults := w.Operator.DefaultsFor(w.Resource.Metadata.Namespace, w.Version)
	if entries := defaults.All(key); len(entries) > 0 {
		return strings.Contains(entries[len(entries)-1].Text, addOpens)
	}
	return len(defaults) == 0 && w.Operator.AtLeast(1, 11) != truth.No
}

// opensModules reports whether the TaskManagers may get such flags in some other way.
func opensModules(w *workload.Workload) bool {
	inSetting := slices.ContainsFunc([]config.Setting{javaOptions, javaDefaults, "env.java.opts.taskmanager", "env.java.default-opts.taskmanager"}, func(key config.Setting) bool {
		v := w.Config.Get(key)
		return v.IsUnknown() || strings.Contains(v.Text, addOpens)
	})
	return inSetting || slices.ContainsFunc(pod.Of(w, workload.TaskManager).Main().Env, func(v corev1.EnvVar) bool { return strings.Contains(v.Value, addOpens) })
}

// javaOf is the Java that an image's tag stands for, or 0.
func javaOf(image pod.ImageRef, w *workload.Workload) int {
	for word := range strings.FieldsFuncSeq(image.Tag, func(r rune) bool { return r == '-' || r == '_' }) {
		if number, named := strings.CutPrefix(word, "java"); named {
			java, _ := strconv.Atoi(number)
			return java
		}
	}
	if _, published := image.Release(); published && !w.Version.AtLeast(2, 0) {
		return 11
	}
	return 0
}
