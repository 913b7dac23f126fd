package jar

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// config is the configuration that the job's main method sees.
func (j *Job) config() map[string]string {
	// Flink reads whether state may be dropped only if there is a path to restore from. It is never opened.
	const unused = "file:///flink-guard/savepoint"
	config := map[string]string{"execution.savepoint.path": unused, "execution.state-recovery.path": unused}
	maps.Copy(config, j.Config)
	// These name files in the image.
	delete(config, "pipeline.jars")
	delete(config, "pipeline.classpaths")
	return config
}

// writeConfig serves jobs that load the configuration for themselves, in Flink's old file format and its new one.
func (j *Job) writeConfig(dir string) error {
	config := j.config()
	var old []byte
	for key, value := range config {
		old = fmt.Appendf(old, "%s: %s\n", key, strings.ReplaceAll(value, "\n", " "))
	}
	yaml, err := json.Marshal(config)
	return errors.Join(err,
		os.WriteFile(filepath.Join(dir, "flink-conf.yaml"), old, 0o600),
		os.WriteFile(filepath.Join(dir, "config.yaml"), yaml, 0o600))
}

// systemProperties are the JobManager's -D options. Its other JVM options are for the image, not for this machine.
func (j *Job) systemProperties() map[string]string {
	properties := map[string]string{}
	for _, key := range []string{"env.java.opts", "env.java.opts.all", "env.java.opts.jobmanager"} {
		for option := range strings.FieldsSeq(strings.NewReplacer(`"`, "", "'", "").Replace(j.Config[key])) {
			if property, isProperty := strings.CutPrefix(option, "-D"); isProperty {
				if name, value, _ := strings.Cut(property, "="); name != "" {
					properties[name] = value
				}
			}
		}
	}
	return properties
}

// machinePrefixes start the variables that steer the JVM or the loader. An image's values of those do not fit this machine.
var machinePrefixes = []string{"JAVA_", "_JAVA_", "JDK_", "LD_", "DYLD_", "CLASSPATH"}

// environment is all that the job sees. Of two values for a name the later one counts.
func (j *Job) environment(dir string) []string {
	var env []string
	for name, value := range j.Env {
		forTheImage := name == "PATH" || slices.ContainsFunc(machinePrefixes, func(p string) bool { return strings.HasPrefix(name, p) })
		if !forTheImage && !strings.Contains(name, "=") {
			env = append(env, name+"="+value)
		}
	}
	env = append(env, "HOME="+dir, "TMPDIR="+dir, "FLINK_CONF_DIR="+dir, "LC_ALL=C.UTF-8")
	for _, name := range j.PassEnv {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	return env
}
