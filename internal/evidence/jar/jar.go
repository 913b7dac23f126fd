// Package jar tries a job under a local java. It runs the job's main method up to the first execute(),
// and then lets Flink start each operator on a sample of its state. Nothing is submitted.
//
// main runs with the caller's rights, and may connect and write: this is no sandbox. Operators are fenced
// in, and sources and sinks are never started. Of the project it imports only from pkg/flink.
package jar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
)

// DefaultTimeout is ample for a job that builds its graph without waiting for another system.
const DefaultTimeout = 2 * time.Minute

// Job is a job as its JobManager would start it. All paths are of local files.
type Job struct {
	// Classpath is the jars of Flink's lib folder, and UserClasspath those of usrlib.
	Classpath, UserClasspath []string
	// Plugins has the jars of each plugin.
	Plugins [][]string
	// PythonJar is flink-python from Flink's opt folder. Only a Python job needs it.
	PythonJar string
	// Jar may be empty if EntryClass is on a class path. EntryClass may be empty if Jar's manifest names it.
	Jar, EntryClass string
	Args            []string
	// Config is the effective Flink configuration.
	Config map[string]string
	// Env is the variables that the image and the manifest give the JobManager.
	Env map[string]string
	// PassEnv names the variables of the caller's environment that the job may see.
	PassEnv []string

	// State is what the job would start from. It may be empty.
	State []snapshot.Sample
	// MainOnly stops once there is a graph.
	MainOnly bool

	// InPod says that this process runs in the job's real environment. The job then gets this process's
	// variables and working directory, and a failure of main is certain unless the network, or what Lacks still names, may explain it.
	InPod bool
	// Lacks is what the job's pods have and this run does not.
	Lacks Lacks

	// Timeout is DefaultTimeout if 0.
	Timeout time.Duration
	// Log, if not nil, gets the first megabyte of what the job prints, and stack traces. They may hold secrets and state.
	Log io.Writer
	// CacheDir, if not empty, keeps the compiled probe, which saves a second.
	CacheDir string
}

// Lacks tells a failure that only happens here from one that the pod would have too. The zero value lacks nothing.
type Lacks struct {
	// Variable and File report whether the pod may have one that the job did not find. Given Any, they report whether
	// it has any variable, or any volume, that this run lacks.
	Variable, File func(name string) bool
	// Jars says what may add jars to the JobManager's class path, as in `the volume "jars"`. TaskManagerJars says
	// what may add some for the TaskManagers alone, and FileSystems what may add a plugin or Hadoop.
	Jars, TaskManagerJars, FileSystems string
	// Setting names one whose value is not known, and is left out of Config.
	Setting string
	// Java is the version that the pod has, or 0.
	Java int
}

// Any is the name that stands for all variables, or all files.
const Any = "*"

// Run tries the job. A job that fails is a result. The error is for a trial that could not be made,
// and like the result it holds no secret.
func Run(ctx context.Context, job Job) (*trial.Result, error) { return RunIn(ctx, job, nil) }

// JVM is one that is running already, with the job's Classpath. It loads the probe from a folder,
// and calls flinkguard.Probe.answer. That lets tests try many jobs quickly.
type JVM func(classes string, question []byte, answerFile string) error

// RunIn is Run in the given JVM, or in a new one if that is nil.
func RunIn(ctx context.Context, job Job, jvm JVM) (*trial.Result, error) {
	if job.Jar == "" && job.EntryClass == "" {
		return nil, errors.New("the job names neither a jar nor an entry class")
	}
	dir, err := os.MkdirTemp("", "flink-guard-job-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	timeout := cmp.Or(job.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, timeUp(timeout))
	defer cancel()
	p, err := prepare(ctx, &job, dir)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	answer := filepath.Join(dir, answerFile)
	if jvm != nil {
		err = jvm(p.classes, p.question(), answer)
	} else {
		err = p.run(ctx, answer)
	}
	return p.readAnswer(answer, cmp.Or(context.Cause(ctx), err))
}

type timeUp time.Duration

func (t timeUp) Error() string {
	return fmt.Sprintf("its %s were up. Raise --run-job-timeout if it needs longer", time.Duration(t))
}
