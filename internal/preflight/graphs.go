package preflight

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flink-guard/flink-guard/internal/evidence/jar"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/container"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// RunOptions say how a job is tried.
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
	cacheDir  string

	runs memo[string, *trial.Result]
	// One job runs at a time, so that its time limit and its log are its own.
	mutex sync.Mutex
}

// run is what shapes a trial. Its paths are those in the image.
type run struct {
	Classpath, UserClasspath []string
	Plugins                  [][]string
	Jar, PythonJar           string
	// RemoteJar is fetched in place of Jar.
	RemoteJar   string
	EntryClass  string
	Args        []string
	Config, Env map[string]string
	// UnknownSetting is one that is left out of Config.
	UnknownSetting string
}

func (g *graphs) Try(ctx context.Context, asked upgrade.JobRun) (*trial.Result, error) {
	c, outcome := container.Of(asked.Job, workload.JobManager)
	if outcome != lookup.Found {
		return nil, fixable{errors.New("the job's image could not be read"), "see the finding about the image"}
	}
	r, err := describeRun(asked.Job, c)
	if err != nil {
		return nil, fixable{err, "leave out --run-job for this job"}
	}
	if asked.NoMaxParallelism {
		delete(r.Config, string(config.MaxParallelism))
	}
	key, err := json.Marshal([]any{asked.Job.Resource.Ref().String(), c.ID, asked.Purpose, asked.State.Job != nil, asked.State.Path, asked.State.Under, r})
	if err != nil {
		return nil, err
	}
	return g.runs.get(string(key), func() (*trial.Result, error) {
		g.mutex.Lock()
		defer g.mutex.Unlock()
		defer g.stores.waits.begin("trying the job " + redact.Plain(asked.Job.Resource.Metadata.Name))("")
		result, err := g.try(ctx, asked, c, r)
		if err != nil {
			err = fixable{err, "see what the job prints with --run-job-log FILE, and pass it variables with --run-job-env NAME"}
		} else {
			g.stores.opened.add(openedJobs, redact.Plain(asked.Job.Resource.Metadata.Name))
		}
		return result, err
	})
}

// graphPrefixes start the options that shape a job's graph.
var graphPrefixes = []string{"pipeline.", "table.", "parallelism.", "execution.runtime-mode"}

func describeRun(w *workload.Workload, c *container.Container) (run, error) {
	r := run{EntryClass: w.Spec.Job.EntryClass, Config: map[string]string{}, Env: map[string]string{}}
	for _, arg := range w.Spec.Job.Args {
		r.Args = append(r.Args, arg.Text)
	}
	if slices.ContainsFunc(r.Args, w.Resource.Unresolved) || w.Resource.Unresolved(r.EntryClass) || w.Resource.Unresolved(pod.JarURI(w)) {
		return r, errors.New("its jar, entry class or arguments hold a placeholder")
	}
	for v := range w.Config.All() {
		delete(r.Config, v.Key) // a higher layer comes later
		switch {
		case config.IsOperatorKey(v.Key):
		case v.IsSet():
			r.Config[v.Key] = v.Text
		case !v.IsUnknown():
		case slices.ContainsFunc(graphPrefixes, func(prefix string) bool { return strings.HasPrefix(v.Key, prefix) }):
			return r, fmt.Errorf("the value of %s is not known", redact.Plain(v.Key))
		case strings.HasPrefix(v.Key, "state.backend") && !strings.Contains(strings.TrimSuffix(v.Key[len("state.backend"):], ".type"), "."):
			return r, errors.New("its state backend is not known")
		default:
			r.UnknownSetting = v.Key
		}
	}
	maps.Copy(r.Env, c.Env)
	for _, variable := range c.Pod.Main().Env {
		delete(r.Env, variable.Name)
		if value, known := c.Variable(variable.Name); known {
			r.Env[variable.Name] = value
		}
	}
	return r, r.findJars(w, c)
}

func (g *graphs) try(ctx context.Context, asked upgrade.JobRun, c *container.Container, r run) (*trial.Result, error) {
	dir, err := os.MkdirTemp("", "flink-guard-image-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	var job jar.Job
	if here := g.stores.pod; here != nil {
		job = here.place(&r, asked.Job, c)
	} else if job, err = r.unpack(c, dir); err == nil {
		job.Lacks = r.lacks(asked.Job, c, dir)
	} else {
		return nil, err
	}
	job.MainOnly = asked.Purpose.MainOnly()
	job.PassEnv, job.Timeout, job.Log, job.CacheDir = g.options.PassEnv, g.options.Timeout, g.options.Log, g.cacheDir
	if r.RemoteJar != "" {
		job.Jar, err = g.fetch(ctx, asked.Job, r.RemoteJar, dir)
		if gone, isGone := errors.AsType[notOnServer](err); isGone && !sendsHeaders(asked.Job) {
			return &trial.Result{Failures: []trial.Failure{{Stage: trial.Fetching, Cause: gone.Error(), Fix: "publish the jar first, or correct its address", Certain: true}}}, nil
		} else if err != nil {
			return nil, fmt.Errorf("its jar could not be fetched: %w", err)
		}
	}
	var unsampled error
	if asked.State.Job != nil {
		job.State, unsampled = g.sample(ctx, asked.State)
	}
	result, err := jar.Run(ctx, job)
	if job.InPod && errors.Is(err, jar.ErrOtherCPU) && asked.Job.Is(workload.Application) {
		return &trial.Result{Failures: []trial.Failure{{Stage: trial.InMain, Cause: err.Error(), Fix: "build the image for the nodes' architecture", Certain: true}}}, nil
	}
	if err == nil && unsampled != nil && result.Graph != nil {
		result.Gaps = append(result.Gaps, trial.Gap{What: "the types of the state", Why: unsampled.Error(), Fix: "give --state the snapshot's whole folder, or try again"})
	}
	return result, err
}
