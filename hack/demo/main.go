// Command demo shows the webhook at work on a real API server, or with -playground leaves one
// running to try things on. It starts both through test/controlplane, and stops all it started.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

func main() {
	playground := flag.Bool("playground", false, "stay up until interrupted, instead of giving the tour")
	flag.Parse()
	if err := run(*playground); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(playground bool) (err error) {
	ctx, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer release()
	// Otherwise `make demo | head` would end this process and leave the servers running.
	signal.Ignore(syscall.SIGPIPE)
	if err := os.Chdir(controlplane.Path()); err != nil {
		return err
	}

	aside("Starting etcd and kube-apiserver on loopback...")
	cp, err := controlplane.Start(controlplane.Options{})
	if err != nil {
		return err
	}
	defer func() {
		err = errors.Join(err, cp.Stop())
		aside("Stopped the webhook, kube-apiserver and etcd.")
	}()
	if err := controlplane.Until(ctx, func() error { return cp.Kubectl("", "get", "namespace", "default").Err() }); err != nil {
		return err
	}
	if err := cp.CreateJobAccount(ctx, "default"); err != nil {
		return err
	}
	binary, err := controlplane.Binary("webhook")
	if err != nil {
		return err
	}
	aside("Starting " + strings.TrimPrefix(binary, controlplane.Path()+"/") + " and registering it over TLS...")
	webhook, err := cp.StartWebhook(ctx, controlplane.WebhookOptions{})
	if err != nil {
		return err
	}
	if playground {
		return stayUp(ctx, cp, webhook)
	}
	return tour(ctx, cp)
}

func stayUp(ctx context.Context, cp *controlplane.ControlPlane, webhook *controlplane.Webhook) error {
	kubectl, kubectlErr := controlplane.Tool("kubectl")
	cli, cliErr := controlplane.Binary("flink-guard")
	if err := errors.Join(kubectlErr, cliErr); err != nil {
		return err
	}
	heading("The playground is up. In another terminal, in this directory:")
	fmt.Printf(`
  export KUBECONFIG=%q PATH="%s:%s:$PATH"
  kubectl apply -f examples/application.yaml
  kubectl apply -f examples/refused/
  flink-guard audit

No operator runs here, so jobs are stored and judged but never started.
The policy is reloaded when you edit it: %s
Metrics: http://%s/metrics

Ctrl-C stops everything.
`, cp.Kubeconfig, filepath.Dir(cli), filepath.Dir(kubectl), webhook.PolicyFile, webhook.MetricsAddress)
	<-ctx.Done()
	return nil
}
