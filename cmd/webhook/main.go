// Webhook is flink-guard's admission webhook server. This package holds only
// its flags and wiring.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/zapr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/flink-guard/flink-guard/internal/buildinfo"
	"github.com/flink-guard/flink-guard/internal/certs"
	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/internal/evidence/job"
	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/internal/evidence/objects"
	"github.com/flink-guard/flink-guard/internal/evidence/operator"
	"github.com/flink-guard/flink-guard/internal/policyfile"
	"github.com/flink-guard/flink-guard/internal/rehearser"
	"github.com/flink-guard/flink-guard/internal/server"
	"github.com/flink-guard/flink-guard/pkg/admission"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/policy"
)

type options struct {
	server       server.Options
	certs        certs.Options
	policy       string
	kubeconfig   string
	noCluster    bool
	trust        operator.Trust
	flinkRestURL job.URL
	flinkRestTLS job.TLS
	rehearsals   rehearser.Options
	logLevel     string
}

func main() {
	var o options
	cmd := &cobra.Command{
		Use:          "webhook",
		Short:        "Serve POST /mutate and POST /validate for the Flink operator's resources",
		Version:      buildinfo.Version(),
		Args:         cobra.NoArgs,
		SilenceUsage: true,
		RunE:         func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	o.server.AddFlags(flags)
	o.certs.AddFlags(flags)
	flags.StringVar(&o.policy, "policy", "", "policy file, reloaded when it changes; without one the default policy holds")
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "how to reach the cluster from outside it")
	flags.BoolVar(&o.noCluster, "no-cluster", false, "look nothing up, and assume no operator defaults")
	o.trust.AddFlags(flags)
	o.flinkRestURL.AddFlag(flags, "the job's own Service")
	o.flinkRestTLS.AddFlags(flags)
	o.rehearsals.AddFlags(flags)
	flags.StringVar(&o.logLevel, "log-level", "info", "debug, info, warn or error")
	cmd.MarkFlagsMutuallyExclusive("kubeconfig", "no-cluster")
	cmd.MarkFlagsMutuallyExclusive("rehearsal-image", "no-cluster")

	stop, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(stop, release) // a second signal cuts the drain short
	if cmd.ExecuteContext(stop) != nil {
		os.Exit(1)
	}
}

func (o *options) run(stop context.Context) error {
	log, err := server.NewLogger(os.Stderr, o.logLevel)
	if err != nil {
		return err
	}
	ctrllog.SetLogger(zapr.NewLogger(log))
	metrics := prometheus.NewRegistry()
	metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	policyFile, err := policyfile.Load(o.policy, metrics, log)
	if err != nil {
		return err
	}
	config, err := o.restConfig()
	if err != nil {
		return err
	}
	certificates, err := certs.New(o.certs, config, metrics, log)
	if err != nil {
		return err
	}
	s := server.Server{
		Options: o.server, Metrics: metrics, Log: log, Certificate: certificates.GetCertificate,
		Tasks: []func(context.Context) error{certificates.Run}, Ready: []func() error{certificates.Ready},
	}

	var watches *kube.Watches
	if config != nil {
		client, err := kube.NewClient(config)
		if err != nil {
			return err
		}
		watches = kube.NewWatches(client, log)
	}
	jobs, err := job.New(job.Options{URL: o.flinkRestURL, TLS: o.flinkRestTLS, Config: config, Watches: watches})
	if err != nil {
		return err
	}
	// Without a cluster, all that is known is what the policy says of the operator.
	offline := fleet.NewIndex()
	follow := func(settings policy.Operator) { offline.SetOperator(operator.From(settings, nil)) }
	sources := func() guard.Sources { return guard.Sources{Fleet: offline, Jobs: jobs.Review()} }
	if watches != nil {
		cache, watched := fleet.NewCache(watches, policyFile.Engine().Policy().Operator, o.trust), objects.Watch(watches)
		follow = cache.Follow
		sources = func() guard.Sources {
			view := cache.View()
			return guard.Sources{Fleet: view, Cache: view, Objects: watched, Jobs: jobs.Review()}
		}
		s.Tasks = append(s.Tasks, func(ctx context.Context) error { watches.Run(ctx); return nil })
		s.Ready = append(s.Ready, func() error {
			if !watches.Synced() {
				return errors.New("the cache is still filling")
			}
			return nil
		})
	}

	follow(policyFile.Engine().Policy().Operator)
	webhook := admission.New(policyFile.Engine(), admission.Options{
		Sources: sources, OperatorUsers: o.trust.Users, Metrics: metrics, Log: log,
	})
	s.Webhooks = map[string]http.HandlerFunc{
		"/mutate": webhook.Mutate, "/mutate/break-glass": webhook.MutateBreakGlass,
		"/validate": webhook.Validate, "/validate/break-glass": webhook.ValidateBreakGlass,
	}
	if o.rehearsals.Image != "" {
		stage, err := rehearser.New(o.rehearsals, config, watches, metrics)
		if err != nil {
			return err
		}
		s.Tasks = append(s.Tasks, stage.Run)
		if name := o.rehearsals.Configuration; name != "" {
			s.Webhooks[rehearser.Path] = webhook.Rehearse(rehearser.Onlooker{Stage: stage}, true)
			s.Webhooks[rehearser.Path+"/{secret}"] = rehearser.Gate(watches, name, webhook.Rehearse(stage, false))
		} else {
			log.Warn("whoever can connect can have pods made; give --rehearsal-webhook-configuration")
			s.Webhooks[rehearser.Path] = webhook.Rehearse(stage, false)
		}
	}
	s.Tasks = append(s.Tasks, func(ctx context.Context) error {
		policyFile.Watch(ctx, func(engine *guard.Guard) {
			follow(engine.Policy().Operator)
			webhook.Use(engine)
		})
		return nil
	})
	log.Info("starting", zap.String("version", buildinfo.Version()))
	return s.Run(stop)
}

// restConfig is nil with --no-cluster. It never falls back on a user's own kubeconfig.
func (o *options) restConfig() (*rest.Config, error) {
	switch {
	case o.noCluster:
		return nil, nil
	case o.kubeconfig != "":
		return clientcmd.BuildConfigFromFlags("", o.kubeconfig)
	}
	config, err := rest.InClusterConfig()
	if err != nil {
		return nil, fmt.Errorf("outside a cluster, give --kubeconfig or --no-cluster: %w", err)
	}
	return config, nil
}
