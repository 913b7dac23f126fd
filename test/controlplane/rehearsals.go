package controlplane

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/yaml"
)

const (
	// GuardImage is the name under which rehearsals ask for flink-guard's image.
	GuardImage = "registry.example.com/flink-guard:test"
	// RehearsalLabel is on the pod of each rehearsal.
	RehearsalLabel = "flink-guard.io/rehearsal"
)

// RehearsalOptions says how to run the replicas that rehearse.
type RehearsalOptions struct {
	WebhookOptions
	// Namespace is where changes are rehearsed. If it is empty, webhook.namespaceSelector in the Values decides.
	Namespace string
	Replicas  int // one, unless there are more
}

// Rehearsals are replicas behind the chart's two entries for them, in a configuration of their own.
type Rehearsals struct {
	Replicas []*Webhook
	// SecretPath is the one whose calls start pods.
	SecretPath string
	CA         []byte

	cp            *ControlPlane
	configuration admissionv1.ValidatingWebhookConfiguration
}

// StartRehearsals returns once the API server calls the first replica to wait, and the last to start pods.
func (cp *ControlPlane) StartRehearsals(ctx context.Context, options RehearsalOptions) (*Rehearsals, error) {
	certificate, err := cp.Certificate()
	if err != nil {
		return nil, err
	}
	r := &Rehearsals{cp: cp, CA: certificate.CA}
	if err := r.render(options); err != nil {
		return nil, err
	}
	policyFile := filepath.Join(certificate.Dir, "policy.yaml")
	if err := os.WriteFile(policyFile, []byte(options.Policy), 0o600); err != nil {
		return nil, err
	}
	args := append([]string{
		"--cert-dir", certificate.Dir, "--policy", policyFile, "--kubeconfig", cp.Kubeconfig, "--rehearsal-image", GuardImage,
		"--rehearsal-webhook-configuration", r.configuration.Name, "--rehearsal-namespace", options.Namespace,
	}, options.Args...)
	for range max(options.Replicas, 1) {
		replica, err := cp.launch(options.Binary, args)
		if err != nil {
			return nil, err
		}
		if err := replica.WaitReady(ctx); err != nil {
			return nil, err
		}
		r.Replicas = append(r.Replicas, replica)
	}
	return r, r.Route(ctx, r.Replicas[0], r.Replicas[len(r.Replicas)-1])
}

func (r *Rehearsals) render(options RehearsalOptions) error {
	rendered, err := r.cp.renderWebhooks(Registration{
		Values: fmt.Sprintf("rehearsal: {namespaces: [%q]}\n%s", cmp.Or(options.Namespace, "*"), options.Values),
	})
	if err != nil {
		return err
	}
	for document := range strings.SplitSeq(rendered, "\n---\n") {
		if strings.Contains(document, "kind: ValidatingWebhookConfiguration") {
			err = yaml.UnmarshalStrict([]byte(document), &r.configuration)
		}
	}
	r.configuration.ObjectMeta = metav1.ObjectMeta{Name: "rehearsals-" + rand.String(8)}
	entries := slices.DeleteFunc(r.configuration.Webhooks, func(w admissionv1.ValidatingWebhook) bool { return !strings.Contains(w.Name, "rehearse") })
	if r.configuration.Webhooks = entries; err != nil || len(entries) != 2 {
		return errors.Join(errors.New("the chart does not give two entries for rehearsals"), err)
	}
	for i := range entries {
		if options.Unjudged != "" {
			entries[i].MatchConditions = append(entries[i].MatchConditions,
				admissionv1.MatchCondition{Name: "judged", Expression: fmt.Sprintf("request.userInfo.username != %q", options.Unjudged)})
		}
	}
	r.SecretPath = *entries[1].ClientConfig.Service.Path
	return nil
}

// Route makes the choice that a Service makes for each of the two calls.
func (r *Rehearsals) Route(ctx context.Context, waits, starts *Webhook) error {
	configuration := r.configuration.DeepCopy()
	for i, replica := range []*Webhook{waits, starts} {
		client := &configuration.Webhooks[i].ClientConfig
		*client = admissionv1.WebhookClientConfig{URL: new("https://" + replica.Address + *client.Service.Path), CABundle: r.CA}
	}
	if err := replace(ctx, r.cp.Clientset.AdmissionregistrationV1().ValidatingWebhookConfigurations(), configuration); err != nil {
		return err
	}
	return r.cp.Settle(ctx)
}

// Stop ends the replicas, and removes their configuration.
func (r *Rehearsals) Stop(ctx context.Context) error {
	for _, replica := range r.Replicas {
		replica.Kill()
	}
	return r.cp.Clientset.AdmissionregistrationV1().ValidatingWebhookConfigurations().Delete(ctx, r.configuration.Name, metav1.DeleteOptions{})
}

// Rehearse starts rehearsals for the length of one test, and shows their logs if the test fails.
func (cp *ControlPlane) Rehearse(tb testing.TB, options RehearsalOptions) *Rehearsals {
	tb.Helper()
	r, err := cp.StartRehearsals(tb.Context(), options)
	require.NoError(tb, err)
	tb.Cleanup(func() {
		require.NoError(tb, r.Stop(context.Background()))
		for _, replica := range r.Replicas {
			if tb.Failed() {
				tb.Logf("the log of a replica that rehearses:\n%s", replica.Logs())
			}
		}
	})
	return r
}

// RehearsalPods lists those of a namespace.
func (c *Client) RehearsalPods(ctx context.Context, namespace string) ([]corev1.Pod, error) {
	list, err := c.Clientset.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: RehearsalLabel})
	return list.Items, err
}

// TakeRehearsal waits for a rehearsal's pod that has no node, and gives it one, as the scheduler would.
func (c *Client) TakeRehearsal(ctx context.Context, namespace string) (taken *corev1.Pod, err error) {
	err = Until(ctx, func() error {
		pods, err := c.RehearsalPods(ctx, namespace)
		at := slices.IndexFunc(pods, func(p corev1.Pod) bool { return p.Spec.NodeName == "" })
		if at < 0 {
			return errors.Join(errors.New("no rehearsal has begun"), err)
		}
		taken = &pods[at]
		return c.Clientset.CoreV1().Pods(namespace).Bind(ctx,
			&corev1.Binding{ObjectMeta: metav1.ObjectMeta{Name: taken.Name, UID: taken.UID}, Target: corev1.ObjectReference{Name: "node"}}, metav1.CreateOptions{})
	})
	return taken, err
}

// SetPodStatus writes fields of a pod's status, given in YAML, as the kubelet would.
func (c *Client) SetPodStatus(ctx context.Context, pod *corev1.Pod, fields string) error {
	patch, err := yaml.YAMLToJSON([]byte("status: {" + fields + "}"))
	if err == nil {
		_, err = c.Clientset.CoreV1().Pods(pod.Namespace).Patch(ctx, pod.Name, types.MergePatchType, patch, metav1.PatchOptions{}, "status")
	}
	return err
}

// Reported is the status of a rehearsal's pod that ends with these findings, each a JSON object.
func Reported(findings ...string) string {
	return fmt.Sprintf("containerStatuses: [{name: flink-main-container, state: {terminated: {exitCode: 0, message: %q}}}]",
		`{"findings": [`+strings.Join(findings, ", ")+"]}")
}

// KeepChangingStatus writes an object's status again and again, as the operator may, until stop is called.
func (c *Client) KeepChangingStatus(ctx context.Context, object *Object) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		wait.UntilWithContext(ctx, func(ctx context.Context) {
			c.Patch(ctx, object, fmt.Sprintf(`status: {jobStatus: {updateTime: "%d"}}`, time.Now().UnixMilli()), "status")
		}, 2*time.Second)
	}()
	return func() { cancel(); <-done }
}
