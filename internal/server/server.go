// Package server owns the life of a long-running process: its listeners and its log,
// and the webhook's probes and its drain before it stops. What it serves is handed to it.
package server

import (
	"context"
	"crypto/tls"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/spf13/pflag"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"
)

// Options say where the server listens and how it stops.
type Options struct {
	Host           string
	Port           int
	MetricsAddress string
	ProbeAddress   string
	DrainPeriod    time.Duration
}

// AddFlags binds the options to flags.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.Host, "host", "", "address to serve admission reviews on; empty for all")
	flags.IntVar(&o.Port, "port", 10250, "port to serve admission reviews on")
	flags.StringVar(&o.MetricsAddress, "metrics-bind-address", ":8080", "address of /metrics; 0 turns it off")
	flags.StringVar(&o.ProbeAddress, "health-probe-bind-address", ":8081", "address of /healthz and /readyz; 0 turns them off")
	flags.DurationVar(&o.DrainPeriod, "drain-period", 10*time.Second, "how long to go on serving after SIGTERM, while the API server learns that this replica is leaving")
}

// Server serves admission reviews over HTTPS, and metrics and probes over HTTP.
type Server struct {
	Options
	// Webhooks are the HTTPS handlers, by path.
	Webhooks map[string]http.HandlerFunc
	// Certificate is asked at every handshake.
	Certificate func(*tls.ClientHelloInfo) (*tls.Certificate, error)
	// Tasks run until the last review has been answered. An error from one stops the server.
	Tasks []func(context.Context) error
	// Ready are what, besides a working handshake, /readyz waits for.
	Ready   []func() error
	Metrics prometheus.Gatherer
	Log     *zap.Logger
}

// Run serves until stop is done and the drain period has passed, or a part fails.
func (s *Server) Run(stop context.Context) error {
	// The tasks outlive the listener, which waits for the reviews in flight.
	alive, finish := context.WithCancel(context.WithoutCancel(stop))
	defer finish()
	group, alive := errgroup.WithContext(alive)
	accepting, stopAccepting := context.WithCancel(alive)
	defer stopAccepting()

	group.Go(func() error {
		defer finish()
		return s.serveReviews(accepting, stop)
	})
	group.Go(func() error {
		s.drain(stop, alive)
		stopAccepting()
		return nil
	})
	for _, task := range s.Tasks {
		group.Go(func() error { return task(alive) })
	}

	metrics := http.NewServeMux()
	metrics.Handle("GET /metrics", promhttp.HandlerFor(s.Metrics, promhttp.HandlerOpts{}))
	group.Go(func() error { return ServePlain(alive, "metrics", s.MetricsAddress, metrics) })
	group.Go(func() error { return ServePlain(alive, "probes", s.ProbeAddress, s.probes(stop)) })
	return group.Wait()
}

// drain returns one drain period after stop is done, or as soon as alive is.
func (s *Server) drain(stop, alive context.Context) {
	select {
	case <-alive.Done():
		return
	case <-stop.Done():
	}
	s.Log.Info("draining", zap.Duration("period", s.DrainPeriod))
	select {
	case <-alive.Done():
	case <-time.After(s.DrainPeriod):
	}
}
