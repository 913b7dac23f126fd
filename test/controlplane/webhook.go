package controlplane

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// WebhookOptions says how to run bin/webhook.
type WebhookOptions struct {
	Policy string   // the policy file's text; empty means the default policy
	Args   []string // further flags
	Values string   // further chart values, in YAML, for the webhook configurations
	Binary string   // the program to run; empty builds bin/webhook
	// Unjudged names a user whose writes get their defaults but skip validation.
	Unjudged string
}

// Webhook is a running bin/webhook.
type Webhook struct {
	Address        string // host and port of HTTPS
	MetricsAddress string
	HealthAddress  string
	PolicyFile     string // set by StartWebhook

	cmd     *exec.Cmd
	logFile string
	exited  chan struct{}
}

// StartWebhook starts bin/webhook with the administrator's rights, and returns once the API
// server sends it requests in place of any earlier one.
func (cp *ControlPlane) StartWebhook(ctx context.Context, options WebhookOptions) (*Webhook, error) {
	certificate, err := cp.Certificate()
	if err != nil {
		return nil, err
	}
	policyFile := filepath.Join(certificate.Dir, "policy.yaml")
	if options.Policy == "" {
		options.Policy = "apiVersion: flink-guard.io/v1alpha1\nkind: Policy\n"
	}
	if err := os.WriteFile(policyFile, []byte(options.Policy), 0o600); err != nil {
		return nil, err
	}
	args := []string{"--cert-dir", certificate.Dir, "--policy", policyFile, "--kubeconfig", cp.Kubeconfig}
	webhook, err := cp.launch(options.Binary, append(args, options.Args...))
	if err != nil {
		return nil, err
	}
	webhook.PolicyFile = policyFile
	if err := webhook.WaitReady(ctx); err != nil {
		return nil, err
	}
	return webhook, cp.Register(ctx, Registration{
		URL: "https://" + webhook.Address, CA: certificate.CA, Policy: options.Policy, Values: options.Values, Unjudged: options.Unjudged,
	})
}

// Launch starts bin/webhook with args, on free loopback ports whatever args say.
// It neither waits for it nor registers it.
func (cp *ControlPlane) Launch(args ...string) (*Webhook, error) {
	return cp.launch("", args)
}

func (cp *ControlPlane) launch(binary string, args []string) (_ *Webhook, err error) {
	if binary == "" {
		if binary, err = Binary("webhook"); err != nil {
			return nil, err
		}
	}
	ports, err := FreePorts(3)
	if err != nil {
		return nil, err
	}
	logFile, err := os.CreateTemp(cp.dir, "webhook-*.log")
	if err != nil {
		return nil, err
	}
	defer logFile.Close()

	w := &Webhook{
		Address: "127.0.0.1:" + ports[0], MetricsAddress: "127.0.0.1:" + ports[1], HealthAddress: "127.0.0.1:" + ports[2],
		logFile: logFile.Name(), exited: make(chan struct{}),
	}
	w.cmd = exec.Command(binary, args...)
	w.cmd.Args = append(w.cmd.Args, "--host", "127.0.0.1", "--port", ports[0],
		"--metrics-bind-address", w.MetricsAddress, "--health-probe-bind-address", w.HealthAddress)
	w.cmd.Env = []string{"HOME=" + cp.dir}
	w.cmd.Stdout, w.cmd.Stderr = logFile, logFile
	if err := w.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(w.exited)
		_ = w.cmd.Wait() // Wait reports the exit code.
	}()
	cp.mu.Lock()
	defer cp.mu.Unlock()
	cp.webhooks = append(cp.webhooks, w)
	return w, nil
}

// WaitReady waits for the readiness probe to pass, and fails at once if the process exits.
func (w *Webhook) WaitReady(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-w.exited:
			cancel()
		case <-ctx.Done():
		}
	}()
	if err := Until(ctx, func() error { return w.Ready(ctx) }); err != nil {
		return fmt.Errorf("the webhook did not become ready: %w\n%s", err, w.Logs())
	}
	return nil
}

// Ready asks the readiness probe once.
func (w *Webhook) Ready(ctx context.Context) error {
	_, err := ReadURL(ctx, "http://"+w.HealthAddress+"/readyz")
	return err
}

// Metrics returns one scrape in Prometheus's text format.
func (w *Webhook) Metrics(ctx context.Context) (string, error) {
	return ReadURL(ctx, "http://"+w.MetricsAddress+"/metrics")
}

// LogFile is where the process writes.
func (w *Webhook) LogFile() string { return w.logFile }

// Logs returns all that the process has written so far.
func (w *Webhook) Logs() string {
	logs, err := os.ReadFile(w.logFile)
	if err != nil {
		return err.Error()
	}
	return string(logs)
}

// Terminate sends SIGTERM, as the kubelet does, and returns without waiting.
func (w *Webhook) Terminate() error { return w.cmd.Process.Signal(syscall.SIGTERM) }

// Wait waits for the process to end and returns its exit code.
func (w *Webhook) Wait() int {
	<-w.exited
	return w.cmd.ProcessState.ExitCode()
}

// Kill ends the process at once, if it still runs, and leaves it registered.
func (w *Webhook) Kill() {
	_ = w.cmd.Process.Kill() // It fails only if the process has ended.
	<-w.exited
}
