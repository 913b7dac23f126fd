// Package install_test installs the chart with real helm on a real API server. There are no nodes,
// so the tests stand in for the kubelet (kubelet_test.go) and for the Service (forwarder_test.go).
package install_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

const (
	release = "flink-guard"

	soundJob = `
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: orders}
spec:
  image: registry.example.com/orders:1
  flinkVersion: v1_20
  flinkConfiguration:
    high-availability.type: kubernetes
    execution.checkpointing.interval: 1min
    execution.checkpointing.dir: s3://state/orders/checkpoints
    execution.checkpointing.savepoint-dir: s3://state/orders/savepoints
    state.backend.type: rocksdb
  jobManager: {resource: {cpu: 1, memory: 2048m}}
  taskManager: {resource: {cpu: 1, memory: 2048m}}
  job: {jarURI: "local:///opt/orders.jar", parallelism: 2, upgradeMode: last-state}
`
	overlap = 3 * time.Second
)

var (
	cp    *controlplane.ControlPlane
	chart = controlplane.Path("charts", "flink-guard")

	// Short waits, and a timeout that a busy test machine will not reach.
	testValues = fmt.Sprintf("{drainSeconds: 2, webhook: {timeoutSeconds: 30}, certificates: {selfManaged: {overlap: %s}}}", overlap)

	unsafeJob = strings.NewReplacer("name: orders", "name: unsafe", "high-availability.type: kubernetes", "").Replace(soundJob)
)

func TestMain(m *testing.M) { controlplane.Main(m, &cp) }

// installation is flink-guard in a namespace of its own.
type installation struct {
	t         *testing.T
	namespace string
	service   *forwarder
	mounts    string // where the pods' volumes are
}

func newInstallation(t *testing.T, namespace string) *installation {
	t.Helper()
	return &installation{t: t, namespace: namespace, service: forward(t), mounts: t.TempDir()}
}

// install installs the chart, with values in YAML, until the test ends. It starts no replica.
func install(t *testing.T, values string) *installation {
	t.Helper()
	in := newInstallation(t, cp.Namespace(t))
	t.Cleanup(func() {
		cp.Helm("", "uninstall", release, "--namespace", in.namespace, "--ignore-not-found").Must(t)
		require.NoError(t, cp.Settle(context.Background()))
	})
	in.upgrade(values)
	in.routeService()
	return in
}

func (in *installation) upgrade(values string, flags ...string) {
	in.t.Helper()
	cp.Helm(values, append([]string{
		"upgrade", "--install", release, chart, "--namespace", in.namespace,
		"--values", writeFile(in.t, "values.yaml", testValues), "--values", "-", "--set", "service.port=" + in.service.port(),
	}, flags...)...).Must(in.t)
	require.NoError(in.t, cp.Settle(in.t.Context()))
}

// routeService makes the API server dial loopback for the Service, still expecting the Service's name.
func (in *installation) routeService() {
	in.t.Helper()
	in.kubectl("patch", "service", release, "--type=merge", "--patch", `{"spec": {"type": "ExternalName", "externalName": "localhost"}}`)
}

func (in *installation) kubectl(args ...string) string {
	in.t.Helper()
	return cp.Kubectl("", append(args, "--namespace", in.namespace)...).Must(in.t)
}

// awaitVerdict waits until a job that the default policy refuses gets this status code.
func (in *installation) awaitVerdict(code int) {
	in.t.Helper()
	job := controlplane.Manifest(in.t, in.namespace, unsafeJob)
	controlplane.Eventually(in.t, func() error {
		if answer := cp.DryRun(in.t.Context(), job); answer.Code != code {
			return fmt.Errorf("want status %d, got %d: %s", code, answer.Code, answer.Message)
		}
		return nil
	})
}

// awaitGuarding waits until the API server reaches a replica and the replica refuses what it should.
func (in *installation) awaitGuarding() {
	in.t.Helper()
	require.NoError(in.t, cp.Settle(in.t.Context()))
	in.awaitVerdict(http.StatusForbidden)
}

// keys returns the data of the self-managed Secret.
func (in *installation) keys() map[string][]byte {
	in.t.Helper()
	secret, err := cp.Clientset.CoreV1().Secrets(in.namespace).Get(in.t.Context(), selfManagedSecret, metav1.GetOptions{})
	require.NoError(in.t, err)
	return secret.Data
}

func webhookConfigurations(t *testing.T) []string {
	t.Helper()
	return strings.Fields(cp.Kubectl("", "get", "validatingwebhookconfigurations,mutatingwebhookconfigurations", "--output=name").Must(t))
}

func expect(condition bool, format string, args ...any) error {
	if condition {
		return nil
	}
	return fmt.Errorf(format, args...)
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func awaitLog(t *testing.T, replica *controlplane.Webhook, text string) {
	t.Helper()
	controlplane.Eventually(t, func() error { return expect(strings.Contains(replica.Logs(), text), "the log lacks %q", text) })
}
