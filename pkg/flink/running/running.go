// Package running is what a Flink job says of itself over its REST API, and the
// question by which the model asks for it. It does no I/O, and imports only lookup.
//
// The answer comes from a tenant's pod. It may decide the verdict on that tenant's job
// and on nothing else. Every field is a number, one of the constants here or a
// checked id, and so is safe to print.
package running

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
)

// Key names a job.
type Key struct {
	Namespace string
	// Deployment is the FlinkDeployment whose JobManager runs the job: the application
	// itself, a session job's cluster, or the active side of a blue/green deployment.
	Deployment string
	// JobID is the resource's status.jobStatus.jobId.
	JobID string
	// TLS says that the deployment runs with security.ssl.rest.enabled.
	TLS bool
}

// Jobs asks running jobs.
type Jobs interface {
	// RunningJob returns lookup.ErrUnknown if there is nobody to ask.
	// The answer may be shared between requests, and must not be changed.
	RunningJob(ctx context.Context, key Key) (*Job, error)
}

// ErrMayNotAsk matches the errors that asking again will not cure: a right is missing, or the Service is not Flink's.
var ErrMayNotAsk = errors.New("the job may not be asked")

// JobSource is where a request has its Jobs.
const JobSource = lookup.Source[Jobs](lookup.Jobs)

// Question asks for a job. It is never Absent: a JobManager that is
// still recovering its jobs denies knowing them.
var Question = lookup.Define(JobSource, Jobs.RunningJob, func(k Key) string {
	return fmt.Sprintf("the running job of FlinkDeployment %q", k.Namespace+"/"+k.Deployment)
})

// Job is one job at one moment. Times are by the JobManager's own clock.
type Job struct {
	State State
	// Batch is false for a streaming job.
	Batch bool
	// Age is the time since this JobManager took the job on.
	Age time.Duration
	// Uptime is the time since the job was last scheduled. It is zero while the job is not RUNNING.
	Uptime time.Duration
	// Restarted says that this JobManager has restarted the job or a region of it, after a failure or to rescale it.
	Restarted bool
	// MaxParallelism is the job-wide setting, whether from the configuration or
	// the job's code. It is zero if neither sets one. An operator may set its own.
	MaxParallelism int
	// Vertices is empty until the job has been scheduled.
	Vertices []Vertex
	// Checkpoints is nil where Flink has none to tell of: for a batch job, and until the job has been scheduled.
	Checkpoints *Checkpoints
}

// State is Flink's JobStatus.
type State string

// The states. One that a later Flink adds reads as "".
const (
	Initializing State = "INITIALIZING"
	Created      State = "CREATED"
	Running      State = "RUNNING"
	Failing      State = "FAILING"
	Failed       State = "FAILED"
	Cancelling   State = "CANCELLING"
	Canceled     State = "CANCELED"
	Finished     State = "FINISHED"
	Restarting   State = "RESTARTING"
	Suspended    State = "SUSPENDED"
	Reconciling  State = "RECONCILING"
)

// Vertex is a chain of operators.
type Vertex struct {
	// ID is 32 hex digits, as in pipeline.jobvertex-parallelism-overrides.
	ID          string
	Parallelism int
	// MaxParallelism is the value in force: set, restored from state, or Flink's default.
	MaxParallelism int
	// Running says that all of its tasks run or have finished.
	Running bool
}

// Healthy reports whether the job and all of its tasks are running. A job whose tasks
// keep failing can stay RUNNING itself, as Flink restarts only the failed region.
func (j *Job) Healthy() bool {
	for _, v := range j.Vertices {
		if !v.Running {
			return false
		}
	}
	return j.State == Running && len(j.Vertices) > 0
}
