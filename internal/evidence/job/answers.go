package job

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// read asks for a job and its checkpoints side by side, so that a slow job is waited for once.
func read(ctx context.Context, from *endpoint, id string) (*running.Job, error) {
	var (
		details             jobDetails
		config              checkpointConfig
		stats               checkpointStats
		configErr, statsErr error
		both                sync.WaitGroup
	)
	ctx, cancel := context.WithCancel(ctx)
	defer both.Wait()
	defer cancel()
	both.Go(func() { configErr = from.get(ctx, "/jobs/"+id+"/checkpoints/config", maxOtherSize, &config) })
	both.Go(func() { statsErr = from.get(ctx, "/jobs/"+id+"/checkpoints", maxOtherSize, &stats) })

	notFound := statusError(http.StatusNotFound)
	switch err := from.get(ctx, "/jobs/"+id, maxJobSize, &details); {
	case errors.Is(err, notFound):
		return nil, errNoSuchJob
	case err != nil:
		return nil, err
	case details.ID != id || details.Now <= 0 || details.State == "" || details.MaxParallelism > workload.HighestMaxParallelism:
		return nil, errNotFlink
	}
	job := details.job()
	if job.Batch || len(job.Vertices) == 0 {
		return job, nil
	}

	both.Wait()
	switch err := cmp.Or(configErr, statsErr); {
	case errors.Is(err, notFound): // It has no checkpoint coordinator yet.
		return job, nil
	case err != nil:
		return nil, err
	case config.Interval == nil || *config.Interval < 0 || config.Externalization == nil || stats.Latest == nil:
		// Zero values would say that the job takes no checkpoints, which is a reason to deny.
		return nil, errNotFlink
	}
	job.Checkpoints = checkpoints(config, stats, details.Now)
	return job, nil
}

func isID(text string) bool { return len(text) == 32 && strings.Trim(text, "0123456789abcdef") == "" }

// millis is a point in time or a length of time, in milliseconds.
type millis int64

func (m millis) duration() time.Duration {
	return time.Duration(min(max(m, 0), math.MaxInt64/millis(time.Millisecond))) * time.Millisecond
}

// since is zero for a time that is not set, or that is later than m because it was asked for later.
func (m millis) since(then millis) time.Duration {
	if then <= 0 {
		return 0
	}
	return (m - then).duration()
}

// jobDetails is the answer to /jobs/:id.
type jobDetails struct {
	ID             string        `json:"jid"`
	State          running.State `json:"state"`
	Start          millis        `json:"start-time"`
	Now            millis        `json:"now"`
	MaxParallelism int           `json:"maxParallelism"`
	Vertices       []vertex      `json:"vertices"`
	// Entered is when the job last entered a state.
	Entered struct {
		Running    millis `json:"RUNNING"`
		Restarting millis `json:"RESTARTING"`
	} `json:"timestamps"`
	Plan struct {
		Type string `json:"type"`
	} `json:"plan"`
}

var states = []running.State{
	running.Initializing, running.Created, running.Running, running.Failing, running.Failed, running.Cancelling,
	running.Canceled, running.Finished, running.Restarting, running.Suspended, running.Reconciling,
}

func (d *jobDetails) job() *running.Job {
	job := &running.Job{Batch: d.Plan.Type == "BATCH", Age: d.Now.since(d.Start), MaxParallelism: max(d.MaxParallelism, 0)}
	if slices.Contains(states, d.State) {
		job.State = d.State
	}
	if job.State == running.Running {
		job.Uptime = d.Now.since(max(d.Start, d.Entered.Running, d.Entered.Restarting))
	}
	job.Restarted = d.Entered.Restarting > 0
	// Until it has been scheduled, the adaptive scheduler shows vertices with the values that
	// they would have without any state. Those say nothing about the state.
	if job.State == running.Initializing || job.State == running.Created {
		return job
	}
	for _, v := range d.Vertices {
		job.Vertices = append(job.Vertices, running.Vertex(v))
	}
	return job
}

type vertex running.Vertex

// UnmarshalJSONFrom refuses a bad vertex at once, so that a long list of empty ones takes no memory.
func (v *vertex) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	var sent struct {
		ID             string `json:"id"`
		Parallelism    int    `json:"parallelism"`
		MaxParallelism int    `json:"maxParallelism"`
		Status         string `json:"status"`
	}
	if err := json.UnmarshalDecode(decoder, &sent); err != nil {
		return err
	}
	// A batch job's parallelism is -1 until Flink has chosen it.
	if !isID(sent.ID) || sent.MaxParallelism < 1 || max(sent.Parallelism, sent.MaxParallelism) > workload.HighestMaxParallelism {
		return errNotFlink
	}
	*v = vertex{sent.ID, max(sent.Parallelism, 0), sent.MaxParallelism, sent.Status == "RUNNING" || sent.Status == "FINISHED"}
	return nil
}

// checkpointConfig is the answer to /jobs/:id/checkpoints/config.
type checkpointConfig struct {
	Interval        *millis `json:"interval"`
	Timeout         millis  `json:"timeout"`
	MinPause        millis  `json:"min_pause"`
	Externalization *struct {
		Enabled              bool `json:"enabled"`
		DeleteOnCancellation bool `json:"delete_on_cancellation"`
	} `json:"externalization"`
	Backend string `json:"state_backend"`
	Storage string `json:"checkpoint_storage"`
}

// backends are by class name. The last three were removed in Flink 2.0.
var backends = map[string]running.Backend{
	"HashMapStateBackend":         running.HashMap,
	"EmbeddedRocksDBStateBackend": running.RocksDB,
	"ForStStateBackend":           running.ForSt,
	"MemoryStateBackend":          running.HashMap,
	"FsStateBackend":              running.HashMap,
	"RocksDBStateBackend":         running.RocksDB,
}

// checkpointStats is the answer to /jobs/:id/checkpoints.
type checkpointStats struct {
	Latest *struct {
		Completed *checkpoint `json:"completed"`
		Restored  *checkpoint `json:"restored"`
		Failed    *checkpoint `json:"failed"`
	} `json:"latest"`
}

type checkpoint struct {
	Acknowledged millis `json:"latest_ack_timestamp"`
	Restored     millis `json:"restore_timestamp"`
	Failed       millis `json:"failure_timestamp"`
}

func (c *checkpoint) at(now millis) *running.Checkpoint {
	if c == nil {
		return nil
	}
	return &running.Checkpoint{Age: now.since(max(c.Acknowledged, c.Restored, c.Failed))}
}

func checkpoints(config checkpointConfig, stats checkpointStats, now millis) *running.Checkpoints {
	c := &running.Checkpoints{
		Timeout: config.Timeout.duration(), MinPause: config.MinPause.duration(),
		Retention: running.NotRetained, Backend: backends[config.Backend],
		InJobManager: config.Storage == "JobManagerCheckpointStorage",
		Last:         stats.Latest.Completed.at(now), Restored: stats.Latest.Restored.at(now), Failed: stats.Latest.Failed.at(now),
	}
	if *config.Interval != math.MaxInt64 {
		c.Interval = config.Interval.duration()
	}
	switch external := config.Externalization; {
	case external.Enabled && external.DeleteOnCancellation:
		c.Retention = running.DeleteOnCancellation
	case external.Enabled:
		c.Retention = running.RetainOnCancellation
	}
	return c
}
