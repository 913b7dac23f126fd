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
	"github.com/google/shlex"

	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
)

// config is the configuration that the job's main method sees.
func (p *probe) config() map[string]string {
	// Flink reads whether state may be dropped only if there is a path to restore from. It is never opened.
	const unused = "file:///flink-guard/savepoint"
	config := map[string]string{"execution.savepoint.path": unused, "execution.state-recovery.path": unused}
	maps.Copy(config, p.Config)
	delete(config, "pipeline.jars") // which is the job's jar
	if !p.InPod {
		delete(config, "pipeline.classpaths")
		// A file sink asks for its file system as the graph is built, and S3's would look for the bucket.
		config["fs.s3a.bucket.probe"] = "0"
	}
	if p.python != "" {
		config["python.client.executable"] = p.python
		delete(config, "python.archives")
	}
	return config
}

// writeConfig serves jobs that load the configuration for themselves, in Flink's old file format and its new one.
func (p *probe) writeConfig() error {
	config := p.config()
	var old []byte
	for key, value := range config {
		old = fmt.Appendf(old, "%s: %s\n", key, strings.ReplaceAll(value, "\n", " "))
	}
	yaml, err := json.Marshal(config)
	return errors.Join(err, os.WriteFile(p.in(confDir, "flink-conf.yaml"), old, 0o600), os.WriteFile(p.in(confDir, "config.yaml"), yaml, 0o600))
}

var (
	// optionVariables and optionKeys hold options for the JobManager's JVM. A later one overrides an earlier one.
	optionVariables = []string{"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "JVM_ARGS", "FLINK_ENV_JAVA_OPTS", "FLINK_ENV_JAVA_OPTS_JM", "_JAVA_OPTIONS"}
	optionKeys      = []string{"env.java.default-opts.all", "env.java.opts", "env.java.opts.all", "env.java.default-opts.jobmanager", "env.java.opts.jobmanager"}

	// The other options size the heap, or start agents, logs and recordings, which would act for the running job.
	flagForCode = lazy.Regexp(`^(--add-(opens|exports|reads)=.+|--enable-preview|-(ea|da|enableassertions|disableassertions)(:.+)?|-Xss\d+[kKmM])$`)
	twoWords    = lazy.Regexp(`(--add-(?:opens|exports|reads))\s+`)
	ownProperty = lazy.Regexp(`^(java\.(home|io\.tmpdir|class\.path|security\.manager)|user\.(home|dir)|log\.file)$`)
)

// jvmOptions are those of the JobManager that change what code does. Properties stay off the command line, as they may be secrets.
func (p *probe) jvmOptions() (flags []string, properties map[string]string) {
	var texts []string
	for _, name := range optionVariables {
		texts = append(texts, p.variables()[name])
	}
	for _, key := range optionKeys {
		texts = append(texts, p.Config[key])
	}
	properties = map[string]string{}
	for _, text := range texts {
		if len(text) > 1 && text[0] == '"' && strings.IndexByte(text[1:], '"') == len(text)-2 { // Flink's scripts drop these
			text = text[1 : len(text)-1]
		}
		options, _ := shlex.Split(twoWords().ReplaceAllString(text, "$1="))
		for _, option := range options {
			property, isProperty := strings.CutPrefix(option, "-D")
			if name, value, _ := strings.Cut(property, "="); isProperty && name != "" && !ownProperty().MatchString(name) {
				properties[name] = value
			} else if flagForCode().MatchString(option) {
				flags = append(flags, option)
			}
		}
	}
	return flags, properties
}

// variables are the JobManager's.
func (p *probe) variables() map[string]string {
	if !p.InPod {
		return p.Env
	}
	variables := map[string]string{}
	maps.Copy(variables, p.Env)
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		variables[name] = value
	}
	return variables
}

// machinePrefixes start the variables that steer the JVM, Python or the loader. An image's values of those do not fit this machine.
var machinePrefixes = []string{"JAVA_", "_JAVA_", "JDK_", "LD_", "DYLD_", "CLASSPATH", "PYTHONHOME", "PYFLINK_"}

// environment is all that the job sees. Of two values for a name the later one counts.
func (p *probe) environment() []string {
	var env []string
	for name, value := range p.variables() {
		forTheImage := name == "PATH" || slices.ContainsFunc(machinePrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		if (p.InPod || !forTheImage) && !strings.Contains(name, "=") && !slices.Contains(optionVariables, name) {
			env = append(env, name+"="+value)
		}
	}
	env = append(env, "TMPDIR="+p.in(tmpDir), "FLINK_CONF_DIR="+p.in(confDir), "FLINK_PLUGINS_DIR="+p.in(pluginsDir))
	if p.PythonJar != "" {
		env = append(env, "FLINK_OPT_DIR="+filepath.Dir(absolute(p.PythonJar)[0]))
	}
	if p.InPod {
		return env
	}
	// The cloud SDKs would ask this machine's metadata service for the caller's role.
	env = append(env, "HOME="+p.in(homeDir), "LC_ALL=C.UTF-8", "AWS_EC2_METADATA_DISABLED=true", "NO_GCE_CHECK=true")
	for _, name := range p.PassEnv {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	return env
}
