// Package reporter watches a cluster's Flink resources and publishes what the policy makes of them, as
// Events, Reports and gauges. It has no part in admission, and never writes to a Flink resource.
//
// It is a controller made of client-go's work queue and the webhook's cache. controller-runtime's manager
// would double the start-up time of every command of the CLI. It may import internal/evidence, internal/report and pkg/guard.
package reporter

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/internal/evidence/objects"
	"github.com/flink-guard/flink-guard/internal/reporter/publish"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

const (
	workers = 8
	// passWorkers is the share of a pass over all resources. The rest are free for those that change.
	passWorkers = 6
	// resourcesPerSecond bounds the reads from the API server, which are two to four for each resource.
	resourcesPerSecond = 100
	// settle lets the writes of one deploy be judged together.
	settle = time.Second
	// retries is how often a resource is tried again before it is left to the next pass.
	retries = 5
)

// Options say what to report on, and how fast.
type Options struct {
	Config *rest.Config
	// Cache has not been started. The reporter runs it.
	Cache      *fleet.Cache
	Objects    *objects.Live
	Jobs       running.Jobs
	Namespaces labels.Selector
	// Interval is the pause between passes over all resources.
	Interval        time.Duration
	WritesPerSecond float64
	Metrics         prometheus.Registerer
	Log             *zap.Logger
}

// Reporter judges each resource when it changes, and all of them when the policy changes and at an interval.
type Reporter struct {
	Options
	guard     atomic.Pointer[guard.Guard]
	publisher *publish.Publisher
	ledger    *ledger
	metrics   *metrics

	queue     workqueue.TypedRateLimitingInterface[api.Ref]
	pace      *rate.Limiter
	started   atomic.Bool
	newPolicy chan struct{}
	// inPass holds the resources that a pass has queued, each with one unit of passSlots.
	inPass    sync.Map
	passSlots *semaphore.Weighted
}

// New returns a reporter that judges with g.
func New(g *guard.Guard, o Options) (*Reporter, error) {
	r := &Reporter{
		Options: o, ledger: newLedger(), metrics: newMetrics(o.Metrics),
		queue:     workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[api.Ref](time.Second, time.Minute)),
		pace:      rate.NewLimiter(resourcesPerSecond, workers),
		newPolicy: make(chan struct{}, 1), passSlots: semaphore.NewWeighted(passWorkers),
	}
	r.guard.Store(g)
	o.Metrics.MustRegister(r.ledger)
	o.Cache.OnChange(r.changed)
	var err error
	r.publisher, err = publish.New(o.Config, o.WritesPerSecond, r.metrics.wrote)
	return r, err
}

// Use puts another policy in force, and starts a new pass.
func (r *Reporter) Use(g *guard.Guard) {
	r.Cache.Follow(g.Policy().Operator)
	r.guard.Store(g)
	select {
	case r.newPolicy <- struct{}{}:
	default:
	}
}

// Ready reports whether the cache has filled, and judging has begun.
func (r *Reporter) Ready() bool { return r.started.Load() }

// Run reports until ctx ends.
func (r *Reporter) Run(ctx context.Context) {
	var all sync.WaitGroup
	defer all.Wait()
	defer r.queue.ShutDown()
	all.Go(func() { r.Cache.Run(ctx) })
	// Half a cache would give findings that the next pass takes back.
	if wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(context.Context) (bool, error) { return r.Cache.Synced(), nil }) != nil {
		return
	}
	for range workers {
		all.Go(func() {
			for r.next(ctx) {
			}
		})
	}
	for ctx.Err() == nil {
		if !r.pass(ctx) {
			continue
		}
		select {
		case <-ctx.Done():
		case <-r.newPolicy:
		case <-time.After(r.Interval):
		}
	}
}

// pass judges every resource. It gives up, and returns false, if the policy changes.
func (r *Reporter) pass(ctx context.Context) (finished bool) {
	start := time.Now()
	reports, err := r.publisher.Discover(ctx)
	if err != nil {
		r.failed(ctx, err)
	}
	r.started.Store(true)
	refs := r.Cache.Index().Refs()
	for _, ref := range refs {
		select {
		case <-r.newPolicy:
			return false
		default:
		}
		if r.passSlots.Acquire(ctx, 1) != nil {
			return false
		}
		if _, queued := r.inPass.LoadOrStore(ref, nil); queued { // by a pass that gave up
			r.passSlots.Release(1)
		}
		r.queue.Add(ref)
	}
	if r.passSlots.Acquire(ctx, passWorkers) != nil {
		return false
	}
	r.passSlots.Release(passWorkers)
	idle := r.guard.Load().Policy().IdleExemptions(refs, true, start)
	r.metrics.idleExemptions.Set(float64(len(idle)))
	for _, remark := range idle {
		r.Log.Warn(remark)
	}
	r.metrics.lastPass.SetToCurrentTime()
	r.Log.Info("judged every resource", zap.Int("resources", len(refs)), zap.Bool("reportCRD", reports), zap.Duration("took", time.Since(start)),
		zap.Errors("notChecked", r.Objects.Gaps()))
	return true
}

// changed queues a resource that the cache has heard of, and the session jobs that inherit from it.
func (r *Reporter) changed(ref api.Ref) {
	if !r.started.Load() {
		return // The first pass will find it.
	}
	index := r.Cache.Index()
	if now, _ := index.Get(ref); now != nil && now.Metadata.ResourceVersion == r.ledger.get(ref).resourceVersion {
		return // The cache has only listed it again.
	}
	r.queue.AddAfter(ref, settle)
	jobs, _ := index.SessionJobs(context.Background(), ref)
	for _, job := range jobs {
		r.queue.AddAfter(job.Ref(), settle)
	}
}

// next reports on one resource. The queue gives a resource to only one worker at a time.
func (r *Reporter) next(ctx context.Context) (more bool) {
	ref, shutDown := r.queue.Get()
	if shutDown {
		return false
	}
	defer r.queue.Done(ref)
	if _, inPass := r.inPass.LoadAndDelete(ref); inPass {
		defer r.passSlots.Release(1)
	}
	if r.pace.Wait(ctx) != nil {
		return false
	}
	err := r.report(ctx, ref)
	if err != nil {
		r.failed(ctx, err, zap.Stringer("resource", ref))
	}
	if err != nil && r.queue.NumRequeues(ref) < retries {
		r.queue.AddRateLimited(ref)
	} else {
		r.queue.Forget(ref)
	}
	return true
}

func (r *Reporter) failed(ctx context.Context, err error, about ...zap.Field) {
	if ctx.Err() == nil {
		r.metrics.errors.Inc()
		r.Log.Error("cannot report", append(about, zap.Error(err))...)
	}
}
