// Package jar finds a job's graph by running its main method under a local java, up to the first execute().
//
// That runs the job's own code with the caller's rights: this is no sandbox. The code gets a time limit,
// a scratch folder, and none of the caller's environment but the variables that are passed by name.
// Of the project it imports only pkg/flink/snapshot.
package jar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
)

// DefaultTimeout is ample for a job that builds its graph without waiting for another system.
const DefaultTimeout = 2 * time.Minute

// Job is a job as its JobManager would start it. All paths are of local files.
type Job struct {
	// Classpath is the jars of Flink's lib folder, and UserClasspath those of usrlib.
	Classpath, UserClasspath []string
	// Jar may be empty if EntryClass is on a class path. EntryClass may be empty if Jar's manifest names it.
	Jar, EntryClass string
	Args            []string
	// Config is the effective Flink configuration.
	Config map[string]string
	// Env is the variables that the image and the manifest give the JobManager.
	Env map[string]string
	// PassEnv names the variables of the caller's environment that the job may see.
	PassEnv []string
	// Timeout is DefaultTimeout if 0.
	Timeout time.Duration
	// Log, if not nil, gets the first megabyte of what the job prints, and its stack trace. Both may hold secrets.
	Log io.Writer
}

// Run runs the job's main method once, and returns the graph of the first job that it submits.
// Nothing is submitted. The error holds nothing that the job printed or was configured with.
func Run(ctx context.Context, job Job) (*snapshot.Graph, error) {
	if job.Jar == "" && job.EntryClass == "" {
		return nil, errors.New("the job names neither a jar nor an entry class")
	}
	dir, err := os.MkdirTemp("", "flink-guard-job-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	timeout := cmp.Or(job.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout,
		fmt.Errorf("the job's main method did not reach execute() within %s. Raise --run-job-timeout if it needs longer", timeout))
	defer cancel()
	return runProbe(ctx, &job, dir)
}
