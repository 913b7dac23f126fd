// Package rehearsal_test puts rehearsals behind a real API server. There are no nodes, so the tests write each pod's status.
package rehearsal_test

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

const (
	soundJob = `
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: NAME}
spec:
  image: registry.example.com/orders:1
  flinkVersion: v1_20
  flinkConfiguration:
    high-availability.type: kubernetes
    execution.checkpointing.interval: 1min
    execution.checkpointing.dir: s3://state/SPACE/NAME/checkpoints
    execution.checkpointing.savepoint-dir: s3://state/SPACE/NAME/savepoints
    state.backend.type: rocksdb
  jobManager: {resource: {cpu: 1, memory: 2048m}}
  taskManager: {resource: {cpu: 1, memory: 2048m}}
  job: {jarURI: "local:///opt/orders.jar", parallelism: 2, upgradeMode: last-state}
`
	policy = `
overrides:
  - {namespaces: [warn-mode], mode: warn}
  - {namespaces: [only-warns], rules: {rehearsal: warn}}
  - {namespaces: [ignores], rules: {rehearsal: ignore}}
exemptions:
  - {namespace: exempt, name: orders, rules: [rehearsal], reason: its main method writes}
`
	stillRunning = "its rehearsal is still running"
	noJar        = `{"rule": "job-file", "denies": true, "field": {"Path": "spec.job.jarURI"}, "message": "the image has no such jar"}`
	notPulled    = `containerStatuses: [{name: flink-main-container, state: {waiting: {reason: ErrImagePull, message: "orders:2: not found"}}}]`
)

var (
	cp   *controlplane.ControlPlane
	pass = controlplane.Reported()
	// shared are two replicas for the namespaces with the label rehearsed=shared.
	shared *controlplane.Rehearsals
)

func TestMain(m *testing.M) {
	// The tests mostly wait.
	_ = flag.Set("test.parallel", "32")
	controlplane.Main(m, &cp, func(ctx context.Context) error {
		_, err := cp.StartWebhook(ctx, controlplane.WebhookOptions{Policy: policy, Values: "webhook: {timeoutSeconds: 30}"})
		return err
	}, func(ctx context.Context) (err error) {
		shared, err = cp.StartRehearsals(ctx, controlplane.RehearsalOptions{Replicas: 2, WebhookOptions: controlplane.WebhookOptions{
			Policy: policy, Values: "webhook: {namespaceSelector: {matchLabels: {rehearsed: shared}}}",
		}})
		return err
	})
}

// tenant is a namespace whose changes are rehearsed. Its jobs have been running well.
type tenant struct {
	*controlplane.Rehearsals
	t         *testing.T
	namespace string
	// job is called orders.
	job *controlplane.Object
}

type setup struct {
	namespace string
	labels    map[string]string
	// jobs are the names of more of them.
	jobs []string
	// replicas of its own take the place of the shared ones, and get the flags.
	replicas int
	flags    []string
	// before runs while rehearsals are still off.
	before func(*tenant)
}

func newTenant(t *testing.T, s setup) *tenant {
	t.Helper()
	// Every tenant is set up before any test goes on, or that work would eat into the time that a write waits.
	defer t.Parallel()
	n := &tenant{Rehearsals: shared, t: t, namespace: s.namespace}
	if n.namespace == "" {
		n.namespace = "shop-" + rand.String(8)
	}
	require.NoError(t, cp.CreateNamespace(t.Context(), n.namespace, s.labels))
	for _, name := range append(s.jobs, "orders") {
		n.job = n.object(name)
		cp.Put(t.Context(), n.job).Must(t)
		require.NoError(t, cp.MarkStable(t.Context(), n.job))
	}
	if s.before != nil {
		s.before(n)
	}
	if s.replicas == 0 {
		_, err := cp.Clientset.CoreV1().Namespaces().Patch(t.Context(), n.namespace, types.MergePatchType,
			[]byte(`{"metadata": {"labels": {"rehearsed": "shared"}}}`), metav1.PatchOptions{})
		require.NoError(t, err)
		// The API server takes a moment to see the label. Until then, no answer to this probe comes.
		controlplane.Eventually(t, func() error {
			probe := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldManager: "flink-guard-doctor"}
			answer := controlplane.Write(t.Context(), func(ctx context.Context) (*controlplane.Object, error) {
				return cp.Resource(n.job).Create(ctx, n.object("probe"), probe)
			})
			if !strings.Contains(fmt.Sprint(answer.Warnings), "a rehearsal can") {
				return fmt.Errorf("rehearsals are not on yet: %v", answer)
			}
			return nil
		})
		return n
	}
	n.Rehearsals = cp.Rehearse(t, controlplane.RehearsalOptions{
		Namespace: n.namespace, Replicas: s.replicas, WebhookOptions: controlplane.WebhookOptions{Policy: policy, Args: s.flags},
	})
	return n
}

func (n *tenant) manifest(name string, tag int) string {
	return strings.NewReplacer("NAME", name, "SPACE", n.namespace, "orders:1", fmt.Sprint("orders:", tag)).Replace(soundJob)
}

func (n *tenant) object(name string) *controlplane.Object {
	return controlplane.Manifest(n.t, n.namespace, n.manifest(name, 1))
}

func image(tag int) string {
	return fmt.Sprintf("spec: {image: 'registry.example.com/orders:%d'}", tag)
}

// start begins a write, and gives a function that waits for its answer.
func start[T any](write func() T) func() T {
	answer := make(chan T, 1)
	go func() { answer <- write() }()
	return func() T { return <-answer }
}

func (n *tenant) patch(patch string) controlplane.Answer {
	return cp.Patch(n.t.Context(), n.job, patch)
}

// rehearsed sends a patch, and gives its pod a status while the write waits.
func (n *tenant) rehearsed(patch, status string) controlplane.Answer {
	n.t.Helper()
	answer := start(func() controlplane.Answer { return n.patch(patch) })
	n.report(n.take(), status)
	return answer()
}

// hasty is a client whose writes leave a rehearsal one second to wait, instead of twenty.
func hasty() *controlplane.Client {
	config := rest.CopyConfig(cp.Config)
	config.Timeout = 11 * time.Second
	client := *cp.Client
	client.Dynamic = dynamic.NewForConfigOrDie(config)
	return &client
}

func (n *tenant) take() *corev1.Pod {
	n.t.Helper()
	pod, err := cp.TakeRehearsal(n.t.Context(), n.namespace)
	require.NoError(n.t, err)
	return pod
}

func (n *tenant) report(pod *corev1.Pod, status string) {
	n.t.Helper()
	require.NoError(n.t, cp.SetPodStatus(n.t.Context(), pod, status))
}

func (n *tenant) pods() []corev1.Pod {
	n.t.Helper()
	pods, err := cp.RehearsalPods(n.t.Context(), n.namespace)
	require.NoError(n.t, err)
	return pods
}

func (n *tenant) kubectl(args ...string) string {
	n.t.Helper()
	return cp.Kubectl("", append(args, "--namespace", n.namespace)...).Must(n.t)
}

func (n *tenant) storedTag() string {
	n.t.Helper()
	stored, err := cp.Get(n.t.Context(), n.job)
	require.NoError(n.t, err)
	_, tag, _ := strings.Cut(stored.Object["spec"].(map[string]any)["image"].(string), ":")
	return tag
}

// awaitEvents waits until the namespace has this many Events.
func (n *tenant) awaitEvents(count int) (events []corev1.Event) {
	n.t.Helper()
	controlplane.Eventually(n.t, func() error {
		list, err := cp.Clientset.CoreV1().Events(n.namespace).List(n.t.Context(), metav1.ListOptions{})
		if events = list.Items; err == nil && len(events) != count {
			err = fmt.Errorf("want %d Events, got %v", count, events)
		}
		return err
	})
	return events
}

func refused(t *testing.T, answer controlplane.Answer, pattern string) {
	t.Helper()
	assert.Equal(t, http.StatusForbidden, answer.Code, "%s%q", answer.Message, answer.Warnings)
	assert.Regexp(t, pattern, answer.Message)
}

func warned(t *testing.T, answer controlplane.Answer, pattern string) {
	t.Helper()
	assert.NoError(t, answer.Err())
	assert.Regexp(t, pattern, strings.Join(answer.Warnings, "\n"))
}

func admitted(t *testing.T, answer controlplane.Answer) {
	t.Helper()
	assert.NoError(t, answer.Err())
	assert.NotContains(t, strings.Join(answer.Warnings, "\n"), "rehearsal")
}
