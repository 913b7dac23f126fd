package preflight

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flink-guard/flink-guard/internal/evidence/image"
	"github.com/flink-guard/flink-guard/internal/evidence/jar"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/container"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// RunOptions say how a job's main method is run.
type RunOptions struct {
	// PassEnv names the variables of the caller's environment that the job may see.
	PassEnv []string
	Timeout time.Duration
	// Log, if not nil, gets what the job prints.
	Log io.Writer
}

// graphs implements upgrade.Graphs.
type graphs struct {
	options   RunOptions
	stores    *stores
	noStorage bool

	runs memo[string, *snapshot.Graph]
	// One job runs at a time, so that its time limit and its log are its own.
	mutex sync.Mutex
}

// run is everything that shapes a graph. Its paths are those in the image.
type run struct {
	Image   string
	Attempt int
	Job     jar.Job
	// RemoteJar is fetched in place of Job.Jar.
	RemoteJar string
}

func (g *graphs) JobGraph(ctx context.Context, asked upgrade.JobRun) (*snapshot.Graph, error) {
	c, outcome := container.Of(asked.Job, workload.JobManager)
	if outcome != lookup.Found {
		return nil, fixable{errors.New("the job's image could not be read"), "see the finding about the image"}
	}
	r, err := describeRun(asked.Job, c)
	if err != nil {
		return nil, fixable{err, "leave out --run-job for this job"}
	}
	if r.Attempt = asked.Attempt; asked.NoMaxParallelism {
		delete(r.Job.Config, string(config.MaxParallelism))
	}
	key, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	return g.runs.get(string(key), func() (*snapshot.Graph, error) {
		g.mutex.Lock()
		defer g.mutex.Unlock()
		defer g.stores.waits.begin("running the main method of " + redact.Plain(asked.Job.Resource.Metadata.Name))("")
		graph, err := g.run(ctx, asked.Job, c, r)
		if err != nil {
			err = fixable{err, "see what the job prints with --run-job-log FILE, and pass it variables with --run-job-env NAME"}
		}
		return graph, err
	})
}

// graphPrefixes start the options that shape a job's graph.
var graphPrefixes = []string{"pipeline.", "table.", "parallelism.", "execution.runtime-mode"}

func describeRun(w *workload.Workload, c *container.Container) (run, error) {
	r := run{Image: c.ID, Job: jar.Job{EntryClass: w.Spec.Job.EntryClass, Config: map[string]string{}, Env: maps.Clone(c.Env)}}
	if pod.IsPython(w) {
		return r, errors.New("only Java and Scala jobs can be run, and this one is in Python")
	}
	for _, arg := range w.Spec.Job.Args {
		r.Job.Args = append(r.Job.Args, arg.Text)
	}
	if slices.ContainsFunc(r.Job.Args, w.Resource.Unresolved) {
		return r, errors.New("its arguments hold a placeholder")
	}
	for v := range w.Config.All() {
		delete(r.Job.Config, v.Key) // a higher layer comes later
		if v.IsSet() && !config.IsOperatorKey(v.Key) {
			r.Job.Config[v.Key] = v.Text
		} else if v.IsUnknown() && slices.ContainsFunc(graphPrefixes, func(prefix string) bool { return strings.HasPrefix(v.Key, prefix) }) {
			return r, fmt.Errorf("the value of %s is not known", redact.Plain(v.Key))
		}
	}
	for _, variable := range c.Pod.Main().Env {
		delete(r.Job.Env, variable.Name)
		if value, known := c.Variable(variable.Name); known {
			r.Job.Env[variable.Name] = value
		}
	}

	cp := c.ClassPath()
	r.Job.Classpath, r.Job.UserClasspath, r.Job.Jar = cp.Lib, cp.UserLib, cp.Jar
	_, local := pod.LocalJar(w)
	switch uri := w.Spec.Job.JarURI; {
	case len(cp.Lib) == 0:
		return r, errors.New("the jars of Flink itself are not in the image")
	case local && cp.Jar == "":
		return r, errors.New("the job's jar is not in the image")
	case !local && uri != nil:
		r.RemoteJar = *uri
	}
	return r, nil
}

func (g *graphs) run(ctx context.Context, w *workload.Workload, c *container.Container, r run) (*snapshot.Graph, error) {
	dir, err := os.MkdirTemp("", "flink-guard-image-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	job := r.Job
	job.PassEnv, job.Timeout, job.Log = g.options.PassEnv, g.options.Timeout, g.options.Log
	if job.Classpath, err = image.Unpack(c.Image, dir, job.Classpath...); err != nil {
		return nil, err
	}
	if job.UserClasspath, err = image.Unpack(c.Image, dir, job.UserClasspath...); err != nil {
		return nil, err
	}
	if r.RemoteJar != "" {
		job.Jar, err = g.fetch(ctx, w, r.RemoteJar, dir)
	} else if job.Jar != "" {
		job.Jar, err = unpackOne(c, dir, job.Jar)
	}
	if err != nil {
		return nil, err
	}
	job.Args = withLocalFiles(c, dir, job.Args)
	return jar.Run(ctx, job)
}

func unpackOne(c *container.Container, dir, file string) (string, error) {
	copies, err := image.Unpack(c.Image, dir, file)
	if err != nil {
		return "", err
	}
	return copies[0], nil
}

// withLocalFiles points each argument that names a file of the image, such as a SQL script, at a copy of it.
func withLocalFiles(c *container.Container, dir string, args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		file := arg
		if _, value, isOption := strings.Cut(arg, "="); isOption && strings.HasPrefix(arg, "-") {
			file = value
		}
		if file = strings.TrimPrefix(file, "file://"); path.IsAbs(file) && c.Find(file).InImage && c.Kind(file) == dist.File {
			if copied, err := unpackOne(c, dir, file); err == nil {
				args[i] = strings.TrimSuffix(arg, file) + copied
			}
		}
	}
	return args
}
