package kubelet

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedv1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

const (
	// backOff is the kubelet's longest wait between restarts. Taking it from the second crash on saves CPU.
	backOff = 5 * time.Minute
	// grace is longer than a pod's, since a JVM on a busy machine must still shut down in order.
	grace = 2 * time.Minute
)

type pod struct {
	*corev1.Pod
	kubelet   *Kubelet
	container corev1.Container
	ip, dir   string
	scheduled bool // guarded by the kubelet's mutex

	wanted context.Context // ends when the pod is deleted
	delete context.CancelFunc

	restarts int32
	last     corev1.ContainerState
}

func newPod(ctx context.Context, k *Kubelet, object *corev1.Pod, ip string) *pod {
	at := slices.IndexFunc(object.Spec.Containers, func(c corev1.Container) bool { return c.Name == "flink-main-container" })
	p := &pod{Pod: object, kubelet: k, container: object.Spec.Containers[max(at, 0)], ip: ip, dir: k.Dir.Path("pods", ip)}
	p.wanted, p.delete = context.WithCancel(ctx)
	return p
}

func (p *pod) api() typedv1.PodInterface {
	return p.kubelet.Client.Clientset.CoreV1().Pods(p.Namespace)
}

func (p *pod) hosts() string { return p.dir + "/hosts" }

// run lasts until the pod is deleted.
func (p *pod) run(ctx context.Context) {
	if err := p.live(ctx); err != nil && p.wanted.Err() == nil {
		slog.Error("running a pod", "namespace", p.Namespace, "pod", p.Name, "error", err)
		p.wait(ctx, "CreateContainerError", err.Error())
	}
	<-p.wanted.Done()
	p.kubelet.change(func() { p.scheduled = false })
	// The pod may be gone already.
	_ = p.api().Delete(ctx, p.Name, metav1.DeleteOptions{GracePeriodSeconds: new(int64), Preconditions: &metav1.Preconditions{UID: &p.UID}})
	_ = os.RemoveAll(p.dir) // Whatever stays goes with the bed's folder.
}

func (p *pod) live(ctx context.Context) error {
	namespace, err := p.kubelet.Client.Clientset.CoreV1().Namespaces().Get(ctx, p.Namespace, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if hold := namespace.Labels[HoldLabel]; hold != "" && (hold == "all" || hold == p.Labels["component"]) {
		return nil
	}
	// Only a pod that has a node is deleted gracefully.
	binding := &corev1.Binding{ObjectMeta: metav1.ObjectMeta{Name: p.Name, UID: p.UID}, Target: corev1.ObjectReference{Kind: "Node", Name: "loopback"}}
	if err := errors.Join(p.api().Bind(ctx, binding, metav1.CreateOptions{}), os.MkdirAll(p.dir, 0o750)); err != nil {
		return err
	}
	p.kubelet.change(func() { p.scheduled = true })
	if strings.HasSuffix(p.container.Image, ":missing") {
		p.wait(ctx, "ImagePullBackOff", "Back-off pulling image "+p.container.Image)
		return nil
	}
	for p.wanted.Err() == nil {
		if err := p.mount(ctx); err != nil {
			p.wait(ctx, "ContainerCreating", err.Error())
			p.sleep(time.Second)
			continue
		}
		if p.last, err = p.runContainer(ctx); err != nil || p.wanted.Err() != nil {
			return err
		}
		if p.Spec.RestartPolicy == corev1.RestartPolicyNever {
			p.report(ctx, corev1.PodFailed, p.last, false)
			return nil
		}
		if p.restarts > 0 {
			p.wait(ctx, "CrashLoopBackOff", "back-off restarting failed container")
			p.sleep(backOff)
		}
		p.restarts++
	}
	return nil
}

func (p *pod) sleep(d time.Duration) {
	select {
	case <-p.wanted.Done():
	case <-time.After(d):
	}
}

func (p *pod) runContainer(ctx context.Context) (corev1.ContainerState, error) {
	process, err := p.command(ctx)
	if err != nil {
		return corev1.ContainerState{}, err
	}
	defer process.log.Close()
	if err := process.Start(); err != nil {
		return corev1.ContainerState{}, err
	}
	probing, stopProbing := context.WithCancel(p.wanted)
	probed := make(chan struct{})
	started := metav1.Now()
	go func() {
		defer close(probed)
		p.probe(probing, corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: started}})
	}()
	stopKilling := context.AfterFunc(ctx, func() { _ = process.Process.Signal(syscall.SIGKILL) })
	_ = process.Wait() // The exit code says how it ended.
	stopKilling()
	stopProbing()
	<-probed
	if err := p.expireLease(ctx); err != nil && ctx.Err() == nil {
		slog.Error("ending a lease", "namespace", p.Namespace, "pod", p.Name, "error", err)
	}
	state := process.ProcessState
	slog.Info("container ended", "namespace", p.Namespace, "pod", p.Name, "code", state.ExitCode(),
		"cpu", state.UserTime()+state.SystemTime(), "age", time.Since(started.Time).Round(time.Second))
	if p.wanted.Err() != nil && process.ranJob() {
		if err := process.sharing.Archive(ctx); err != nil {
			slog.Error("archiving classes", "error", err)
		}
	}
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
		ExitCode: int32(state.ExitCode()), Reason: "Error", StartedAt: started, FinishedAt: metav1.Now(),
	}}, nil
}

var renewTime = regexp.MustCompile(`"renewTime":"\d{4}`)

// ExpireLease stands in for waiting out the lease in an HA ConfigMap, whose JobManager has ended.
// Leases are long, so that none that still runs loses its own for want of CPU.
func ExpireLease(lock *corev1.ConfigMap) {
	const leader = "control-plane.alpha.kubernetes.io/leader"
	if lease, held := lock.Annotations[leader]; held {
		lock.Annotations[leader] = renewTime.ReplaceAllString(lease, `"renewTime":"2000`)
	}
}

func (p *pod) expireLease(ctx context.Context) error {
	if p.Labels["component"] != "jobmanager" {
		return nil
	}
	configMaps := p.kubelet.Client.Clientset.CoreV1().ConfigMaps(p.Namespace)
	return client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultRetry, func() error {
		lock, err := configMaps.Get(ctx, p.Labels["app"]+"-cluster-config-map", metav1.GetOptions{})
		if err != nil {
			return err
		}
		ExpireLease(lock)
		_, err = configMaps.Update(ctx, lock, metav1.UpdateOptions{})
		return err
	}))
}

// probe honours the startup probe, as the operator tells from readiness whether a JobManager ever started.
func (p *pod) probe(ctx context.Context, running corev1.ContainerState) {
	if probe := p.container.StartupProbe; probe != nil && probe.HTTPGet != nil {
		p.report(ctx, corev1.PodRunning, running, false)
		for !answers(ctx, "http://"+p.ip+":8081"+probe.HTTPGet.Path) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(time.Second):
			}
		}
	}
	p.report(ctx, corev1.PodRunning, running, true)
}

func (p *pod) wait(ctx context.Context, reason, message string) {
	phase := corev1.PodPending
	if p.last.Terminated != nil {
		phase = corev1.PodRunning
	}
	p.report(ctx, phase, corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}, false)
}

func (p *pod) report(ctx context.Context, phase corev1.PodPhase, state corev1.ContainerState, ready bool) {
	readiness := corev1.ConditionFalse
	if ready {
		readiness = corev1.ConditionTrue
	}
	now := metav1.Now()
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		stored, err := p.api().Get(ctx, p.Name, metav1.GetOptions{})
		if err != nil || stored.UID != p.UID {
			return err
		}
		status := &stored.Status
		status.Phase, status.PodIP, status.HostIP, status.StartTime = phase, p.ip, "127.0.0.1", &p.CreationTimestamp
		status.Conditions = []corev1.PodCondition{
			{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: p.CreationTimestamp},
			{Type: corev1.ContainersReady, Status: readiness, LastTransitionTime: now},
			{Type: corev1.PodReady, Status: readiness, LastTransitionTime: now},
		}
		status.ContainerStatuses = []corev1.ContainerStatus{{
			Name: p.container.Name, Image: p.container.Image, Ready: ready, Started: &ready,
			RestartCount: p.restarts, State: state, LastTerminationState: p.last,
		}}
		_, err = p.api().UpdateStatus(ctx, stored, metav1.UpdateOptions{})
		return err
	})
	if err != nil && p.wanted.Err() == nil && ctx.Err() == nil {
		slog.Error("writing a pod's status", "namespace", p.Namespace, "pod", p.Name, "error", err)
	}
}

func answers(ctx context.Context, url string) bool {
	_, err := controlplane.ReadURL(ctx, url)
	return err == nil
}
