package preflight

import (
	"cmp"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/internal/evidence/jar"
	"github.com/flink-guard/flink-guard/pkg/flink/container"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// No manifest shows these, as the kubelet, Flink, a cloud's webhook or a service mesh gives them to a pod.
var (
	injectedVariable = lazy.Regexp(`^(HOSTNAME|PATH|USER|PWD|_?(KUBERNETES|POD|FLINK|JAVA|HADOOP|AWS|AZURE|GOOGLE|GCE|OTEL|DD)_.*|.*_(SERVICE_(HOST|PORT).*|PORT(_\d+_.*)?)|(?i:\w+_proxy))$`)
	injectedFile     = lazy.Regexp(`^/((var/)?run/secrets|vault|proc|sys|dev|etc/hostname)(/|$)`)
)

// lacks is what the job's pods have, and a run on files that were unpacked into dir does not.
func (r *run) lacks(w *workload.Workload, c *container.Container, dir string) jar.Lacks {
	containers := []*container.Container{c}
	lacks := jar.Lacks{Jars: r.mayAddJars(w, c), Setting: r.UnknownSetting, Java: c.Java()}
	if tm, outcome := container.Of(w, workload.TaskManager); outcome != lookup.Found || tm.ID != c.ID {
		lacks.TaskManagerJars = "the TaskManagers' own image"
	} else {
		containers, lacks.TaskManagerJars = append(containers, tm), r.mayAddJars(w, tm)
	}
	_, lacks.FileSystems = c.JarsIn(c.Dir("plugins"))
	if _, known := c.Variable(dist.PluginsVariable); !known || c.MayGainVariables() {
		lacks.FileSystems = "a variable that is not in the manifest"
	}
	inAny := func(has func(*container.Container, string) bool) func(string) bool {
		return func(name string) bool {
			return slices.ContainsFunc(containers, func(c *container.Container) bool { return c.Script() != "" || c.Pod.MayGainFiles() || has(c, name) })
		}
	}
	lacks.Variable = inAny(r.hasVariable)
	lacks.File = inAny(func(c *container.Container, file string) bool { return hasFile(c, strings.TrimPrefix(file, dir)) })
	return lacks
}

func (r *run) mayAddJars(w *workload.Workload, c *container.Container) string {
	if hadoop, known := c.Variable("HADOOP_CLASSPATH"); hadoop != "" || !known {
		return "HADOOP_CLASSPATH"
	}
	if r.RemoteJar == "" && r.PythonJar == "" {
		return c.ClassPath().Doubt
	}
	// That would be of the job's own jar, which this run has.
	for _, key := range []string{"pipeline.classpaths", "pipeline.jars", "user.artifacts.artifact-list"} {
		if !w.Config.Literal(key).IsBlank() {
			return key
		}
	}
	_, lib := c.JarsIn(c.Dir("lib"))
	_, userLib := c.JarsIn(c.UserLibDir())
	return cmp.Or(userLib, lib)
}

func (r *run) hasVariable(c *container.Container, name string) bool {
	main := c.Pod.Main()
	hidden := func(v corev1.EnvVar) bool {
		_, given := r.Env[v.Name]
		return !given && (name == v.Name || (name == jar.Any && !injectedVariable().MatchString(v.Name)))
	}
	_, inImage := c.Env[name]
	return len(main.EnvFrom) > 0 || slices.ContainsFunc(main.Env, hidden) || inImage || injectedVariable().MatchString(name)
}

func hasFile(c *container.Container, file string) bool {
	if file == jar.Any {
		return slices.ContainsFunc(c.Pod.Main().VolumeMounts, func(m corev1.VolumeMount) bool { return !madeByFlink(c, m) })
	}
	if !path.IsAbs(file) {
		return true // the image's working directory is not known
	}
	return c.Pod.MountAt(file) != nil || c.Kind(file) != dist.Missing || injectedFile().MatchString(file)
}

func madeByFlink(c *container.Container, m corev1.VolumeMount) bool {
	return pod.Within(m.MountPath, c.Dir("conf")) || strings.HasSuffix(m.MountPath, "/pod-template")
}
