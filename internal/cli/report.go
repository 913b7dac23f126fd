package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/internal/buildinfo"
	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/internal/evidence/job"
	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/internal/evidence/objects"
	"github.com/flink-guard/flink-guard/internal/evidence/operator"
	"github.com/flink-guard/flink-guard/internal/policyfile"
	"github.com/flink-guard/flink-guard/internal/reporter"
	"github.com/flink-guard/flink-guard/internal/server"
)

type reporterFlags struct {
	options        reporter.Options
	policy         string
	selector       string
	metricsAddress string
	logLevel       string
	kube           kubeFlags
	trust          operator.Trust
}

func newReportCommand() *cobra.Command {
	var f reporterFlags
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Keep publishing a cluster's findings as Events, Reports and gauges",
		Long: `Report runs until it is stopped. It judges each Flink resource when that changes, and all of them
when the policy changes and at an interval. The chart runs it for you.

It writes an Event when a finding appears, keeps an OpenReports Report for each resource that has
findings if that CRD is installed, and serves gauges on /metrics. It never writes to a Flink resource.`,
		Example: `  flink-guard report --policy policy.yaml --interval 5m --metrics-bind-address 127.0.0.1:8080`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.policy, "policy", "", "policy `FILE`, reloaded when it changes (default: the standard profile)")
	flags.DurationVar(&f.options.Interval, "interval", 10*time.Minute, "pause between passes over all resources")
	flags.Float64Var(&f.options.WritesPerSecond, "writes-per-second", 20, "at most this `NUMBER` of Events and Reports is written in a second")
	flags.StringVar(&f.selector, "namespace-selector", "", "report only on namespaces whose labels match this `SELECTOR`")
	flags.StringVar(&f.metricsAddress, "metrics-bind-address", ":8080", "`ADDRESS` of /metrics, /healthz and /readyz; 0 turns them off")
	flags.StringVar(&f.logLevel, "log-level", "info", "`LEVEL` of the log: debug, info, warn or error")
	f.trust.AddFlags(flags)
	f.kube.registerConnection(flags)
	f.kube.restURL.AddFlag(flags, "in a pod the job's own Service, and elsewhere the API server's service proxy")
	f.kube.restTLS.AddFlags(flags)
	return cmd
}

func (f *reporterFlags) run(cmd *cobra.Command) (err error) {
	o := f.options
	if o.Interval <= 0 || !(o.WritesPerSecond > 0) {
		return errors.New("--interval and --writes-per-second must be above zero")
	}
	if o.Namespaces, err = labels.Parse(f.selector); err != nil {
		return fmt.Errorf("--namespace-selector: %w", err)
	}
	if o.Log, err = server.NewLogger(cmd.ErrOrStderr(), f.logLevel); err != nil {
		return err
	}
	// One cause can fail every resource of a pass. The webhook drops no lines, as each is a denial.
	o.Log = o.Log.WithOptions(zap.WrapCore(func(c zapcore.Core) zapcore.Core { return zapcore.NewSamplerWithOptions(c, time.Minute, 100, 100) }))
	metrics := prometheus.NewRegistry()
	o.Metrics = metrics
	policy, err := policyfile.Load(f.policy, metrics, o.Log)
	if err != nil {
		return err
	}
	if o.Config, _, err = f.kube.load(); err != nil {
		return err
	}
	inPod, err := rest.InClusterConfig()
	if o.Jobs, err = job.New(job.Options{URL: f.kube.restURL, TLS: f.kube.restTLS, Config: o.Config, Proxy: err != nil || inPod.Host != o.Config.Host}); err != nil {
		return err
	}
	watching := rest.CopyConfig(o.Config)
	watching.Timeout = 0 // It would cut every watch short.
	client, err := kube.NewClient(watching)
	if err != nil {
		return err
	}
	o.Cache = fleet.NewCache(kube.NewWatches(client, o.Log), policy.Engine().Policy().Operator, f.trust)
	o.Objects = objects.NewLive(client, objects.LiveOptions{MaxAge: min(o.Interval, time.Minute)})
	r, err := reporter.New(policy.Engine(), o)
	if err != nil {
		return err
	}

	ctx, release := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer release()
	group, ctx := errgroup.WithContext(ctx)
	o.Log.Info("starting", zap.String("version", buildinfo.Version()))
	group.Go(func() error { return server.ServePlain(ctx, "metrics", f.metricsAddress, r.Handler(metrics)) })
	group.Go(func() error { policy.Watch(ctx, r.Use); return nil })
	group.Go(func() error { r.Run(ctx); return nil })
	return group.Wait()
}
