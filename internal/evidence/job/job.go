// Package job asks running Flink jobs about themselves, over Flink's REST API.
//
// A job is a tenant's code behind a tenant's Service, so neither is trusted. The package sends
// only GETs for fixed paths, follows no redirect, bounds the size and time of an answer,
// and puts no text from it in an error. It may import pkg/flink and internal/evidence/kube.
package job

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
)

const (
	// timeout is how long a job has to answer, outside a review.
	timeout = 3 * time.Second
	// connectTimeout tells a network that drops packets from a JobManager that is slow, and allows for one lost packet.
	connectTimeout = 1200 * time.Millisecond
	// keepAnswer is just long enough for the mutating and the validating call of one apply to share a result.
	keepAnswer = time.Second
	// keepFailure is how long a job that gave no answer is left alone, outside a review.
	keepFailure = 15 * time.Second
	// atOnce bounds the memory that answers can take together. One tenant's jobs get only a part of it.
	atOnce, atOnceInANamespace = 16, 4
	// An API server that a firewall keeps from all pods would make an audit wait for each job in turn.
	// After this many timeouts and no answer, nothing more is sent through it for a while.
	proxyTimeouts = 8
	keepProxyDown = 5 * time.Minute
)

// Options say how to reach jobs.
type Options struct {
	URL URL
	TLS TLS
	// Config reaches the API server. Without one, only a URL template finds a job.
	Config *rest.Config
	// Watches, if not nil, gets a watch on Services.
	Watches *kube.Watches
	// Proxy goes through the API server's service proxy, for a caller outside the cluster. A URL template overrides it.
	Proxy bool
	// Dial replaces the dialer for connections to jobs.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// Client is a running.Jobs. It is safe for concurrent use.
type Client struct {
	routes *routes
	slots  chan struct{}
	// namespaceSlots holds such a channel for each namespace.
	namespaceSlots sync.Map
	// recent holds a result under its running.Key, or under the key's jobManager if it is true of all its jobs.
	recent *cache.Expiring

	answered atomic.Bool
	timeouts atomic.Int64
}

type result struct {
	job *running.Job
	err error
	at  time.Time
}

type jobManager struct{ namespace, deployment string }

type everyJob struct{}

// New returns a client. It sends nothing yet.
func New(o Options) (*Client, error) {
	routes, err := newRoutes(o)
	if err != nil {
		return nil, fmt.Errorf("configuring the client for running jobs: %w", err)
	}
	return &Client{routes: routes, slots: make(chan struct{}, atOnce), recent: cache.NewExpiring()}, nil
}

// RunningJob asks one job, and waits up to three seconds for it.
func (c *Client) RunningJob(ctx context.Context, key running.Key) (*running.Job, error) {
	r := c.ask(ctx, key, timeout, keepFailure)
	return r.job, r.err
}

// ask gives a job the time that a JobManager can fairly be expected to answer in, unless ctx ends first.
// It takes an earlier result that is at most maxAge old.
func (c *Client) ask(ctx context.Context, key running.Key, fair, maxAge time.Duration) result {
	if c.routes.off() || !wellFormed(key) {
		return result{err: lookup.ErrUnknown}
	}
	if r, found := c.remembered(key, maxAge); found {
		return r
	}
	if ctx.Err() != nil {
		return result{err: errNoTime}
	}
	own, _ := c.namespaceSlots.LoadOrStore(key.Namespace, make(chan struct{}, atOnceInANamespace))
	for _, slots := range [...]chan struct{}{own.(chan struct{}), c.slots} {
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-ctx.Done():
			return result{err: errNoTime}
		}
	}
	if r, found := c.remembered(key, maxAge); found { // Whoever held the slot may have asked.
		return r
	}

	start := time.Now()
	ctx, cancel := context.WithTimeout(ctx, fair)
	defer cancel()
	var r result
	if to, err := c.routes.to(ctx, key); err != nil {
		r.err = err
	} else {
		r.job, r.err = read(ctx, to, key.JobID)
	}
	if r.err != nil && ctx.Err() != nil {
		if time.Since(start) < fair/2 {
			return result{err: errNoTime} // not this job's fault
		}
		r.err = errSlow
	}
	c.remember(key, r)
	return r
}

// wellFormed keeps whatever a tenant wrote into a name or a status out of URLs.
func wellFormed(key running.Key) bool {
	return isID(key.JobID) && len(validation.IsDNS1123Label(key.Namespace)) == 0 && len(validation.IsDNS1123Label(key.Deployment)) == 0
}

func (c *Client) remembered(key running.Key, maxAge time.Duration) (result, bool) {
	for _, under := range []any{key, jobManager{key.Namespace, key.Deployment}, everyJob{}} {
		if r, found := c.recent.Get(under); found && (under == everyJob{} || time.Since(r.(result).at) < maxAge) {
			return r.(result), true
		}
	}
	return result{}, false
}

func (c *Client) remember(key running.Key, r result) {
	switch r.at = time.Now(); {
	case r.err == nil:
		c.answered.Store(true)
		c.recent.Set(key, r, keepAnswer)
	case errors.Is(r.err, lookup.ErrUnknown): // It has no Service.
		c.recent.Set(key, r, keepAnswer)
	case errors.Is(r.err, errNoSuchJob), errors.Is(r.err, errTooLarge):
		c.recent.Set(key, r, keepFailure)
	default:
		c.recent.Set(jobManager{key.Namespace, key.Deployment}, r, keepFailure)
	}
	if errors.Is(r.err, errSlow) && c.routes.proxied() && !c.answered.Load() && c.timeouts.Add(1)%proxyTimeouts == 0 {
		c.recent.Set(everyJob{}, result{err: errProxyDown}, keepProxyDown)
	}
}
