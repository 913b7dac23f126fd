package controlplane

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/rand"
)

// Main runs a package's tests around one control plane, which it stores in *shared first.
// Call it from TestMain. The setup functions, such as one that starts a webhook, run before the tests.
func Main(m *testing.M, shared **ControlPlane, setup ...func(context.Context) error) {
	cp, err := Start(Options{})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	*shared = cp
	exit := func(code int) {
		if err := cp.Stop(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
		os.Exit(code)
	}
	// etcd and kube-apiserver have process groups of their own, so Ctrl-C does not reach them.
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-interrupted
		exit(1)
	}()
	for _, step := range setup {
		if err := step(context.Background()); err != nil {
			fmt.Fprintln(os.Stderr, err)
			exit(1)
		}
	}
	exit(m.Run())
}

// New starts a control plane for one test.
func New(tb testing.TB, options Options) *ControlPlane {
	tb.Helper()
	cp, err := Start(options)
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, cp.Stop()) })
	return cp
}

// Guard starts and registers a webhook for the length of one test, and shows its log if the test fails.
func (cp *ControlPlane) Guard(tb testing.TB, options WebhookOptions) *Webhook {
	tb.Helper()
	webhook, err := cp.StartWebhook(tb.Context(), options)
	require.NoError(tb, err)
	tb.Cleanup(func() {
		webhook.Kill()
		if tb.Failed() {
			tb.Logf("the webhook's log:\n%s", webhook.Logs())
		}
		require.NoError(tb, cp.Unregister(context.Background()))
	})
	return webhook
}

// Namespace creates a namespace that no other test uses and returns its name.
func (c *Client) Namespace(tb testing.TB) string {
	tb.Helper()
	name := "test-" + rand.String(8)
	require.NoError(tb, c.CreateNamespace(tb.Context(), name, nil))
	return name
}

// Manifest parses one object and puts it in a namespace.
func Manifest(tb testing.TB, namespace, manifest string) *Object {
	tb.Helper()
	object, err := Parse(manifest)
	require.NoError(tb, err)
	object.SetNamespace(namespace)
	return object
}

// Must fails the test unless the command succeeded, and returns its standard output.
func (r Result) Must(tb testing.TB) string {
	tb.Helper()
	require.NoError(tb, r.Err())
	return r.Stdout
}

// Must fails the test unless the write was admitted, and returns the stored object.
func (a Answer) Must(tb testing.TB) *Object {
	tb.Helper()
	require.NoError(tb, a.Err())
	return a.Object
}

// Eventually fails the test unless check comes to return nil.
func Eventually(tb testing.TB, check func() error) {
	tb.Helper()
	require.NoError(tb, Until(tb.Context(), check))
}
