package kubelet

import (
	"context"
	"errors"
	"fmt"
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

	"github.com/flink-guard/flink-guard/test/operator/image"
)

const (
	// backOff is the kubelet's longest wait between restarts. Taking it from the second crash on saves CPU.
	backOff = 5 * time.Minute
	// grace is longer than a pod's, since a JVM on a busy machine must still shut down in order.
	grace = 2 * time.Minute
	// maxMessage is how much of the end of a termination message is kept.
	maxMessage = 4 << 10
)

type pod struct {
	*corev1.Pod
	kubelet   *Kubelet
	inits     []*container
	main      *container
	ip, dir   string
	scheduled bool // guarded by the kubelet's mutex
	started   time.Time

	wanted context.Context // ends when the pod is deleted
	delete context.CancelFunc
	active context.Context // also ends at its deadline
	expire context.CancelFunc
}

type container struct {
	*pod
	spec   corev1.Container
	status corev1.ContainerStatus
}

func newPod(ctx context.Context, k *Kubelet, object *corev1.Pod, ip string) *pod {
	p := &pod{Pod: object, kubelet: k, ip: ip, dir: k.Dir.Path("pods", ip), started: time.Now()}
	p.wanted, p.delete = context.WithCancel(ctx)
	p.active, p.expire = context.WithCancel(p.wanted)
	p.limit(object.Spec.ActiveDeadlineSeconds)
	reason := "ContainerCreating"
	if len(object.Spec.InitContainers) > 0 {
		reason = "PodInitializing"
	}
	add := func(spec corev1.Container) *container {
		return &container{spec: spec, pod: p, status: corev1.ContainerStatus{Name: spec.Name, Image: spec.Image, State: waiting(reason, "")}}
	}
	for _, spec := range object.Spec.InitContainers {
		if spec.RestartPolicy == nil {
			p.inits = append(p.inits, add(spec))
		}
	}
	at := slices.IndexFunc(object.Spec.Containers, func(c corev1.Container) bool { return c.Name == "flink-main-container" })
	p.main = add(object.Spec.Containers[max(at, 0)])
	return p
}

// limit takes the pod's activeDeadlineSeconds, which an update can only lower.
func (p *pod) limit(seconds *int64) {
	if seconds != nil {
		time.AfterFunc(time.Until(p.started.Add(time.Duration(*seconds)*time.Second)), p.expire)
	}
}

func (p *pod) core() typedv1.CoreV1Interface { return p.kubelet.Client.Clientset.CoreV1() }

func (p *pod) api() typedv1.PodInterface { return p.core().Pods(p.Namespace) }

func (p *pod) hosts() string { return p.dir + "/hosts" }

// run lasts until the pod is deleted.
func (p *pod) run(ctx context.Context) {
	if err := p.live(ctx); err != nil && p.wanted.Err() == nil {
		slog.Error("running a pod", "namespace", p.Namespace, "pod", p.Name, "error", err)
		p.main.become(ctx, waiting("CreateContainerError", err.Error()))
	}
	<-p.wanted.Done()
	p.kubelet.change(func() { p.scheduled = false })
	// The pod may be gone already.
	_ = p.api().Delete(ctx, p.Name, metav1.DeleteOptions{GracePeriodSeconds: new(int64), Preconditions: &metav1.Preconditions{UID: &p.UID}})
	_ = os.RemoveAll(p.dir) // Whatever stays goes with the bed's folder.
}

func (p *pod) live(ctx context.Context) error {
	namespace, err := p.core().Namespaces().Get(ctx, p.Namespace, metav1.GetOptions{})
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
	for _, c := range append(p.inits, p.main) {
		if err := c.live(ctx); err != nil {
			return err
		}
		if !c.succeeded() {
			break
		}
	}
	if p.wanted.Err() == nil && p.active.Err() != nil {
		p.report(ctx)
	}
	return nil
}

func (c *container) succeeded() bool {
	return c.status.State.Terminated != nil && c.status.State.Terminated.ExitCode == 0
}

// live returns once the container will not be started again.
func (c *container) live(ctx context.Context) error {
	for c.active.Err() == nil {
		env, ready := c.prepare(ctx)
		if !ready {
			continue
		}
		ended, err := c.runOnce(ctx, env)
		if err != nil || c.wanted.Err() != nil {
			return err
		}
		if c.status.State = ended; c.Spec.RestartPolicy == corev1.RestartPolicyNever || (c != c.main && c.succeeded()) {
			c.report(ctx)
			return nil
		}
		if c.status.LastTerminationState = ended; c.status.RestartCount > 0 {
			c.become(ctx, waiting("CrashLoopBackOff", "back-off restarting failed container"))
			c.sleep(backOff)
		}
		c.status.RestartCount++
	}
	return nil
}

// prepare gets the container's volumes, image and variables. If it cannot, it says why in the kubelet's words, and lets some time pass.
func (c *container) prepare(ctx context.Context) (env []string, ready bool) {
	if err := c.fillVolumes(ctx); err != nil {
		c.report(ctx)
		c.warn(ctx, "FailedMount", err.Error())
		c.sleep(time.Second)
		return nil, false
	}
	if c.tagged(image.Missing) {
		why := fmt.Sprintf("rpc error: code = NotFound desc = failed to pull and unpack image %q: failed to resolve reference %[1]q: %[1]s: not found", c.spec.Image)
		c.warn(ctx, "Failed", fmt.Sprintf("Failed to pull image %q: %s", c.spec.Image, why))
		c.become(ctx, waiting("ErrImagePull", why))
		c.sleep(time.Second)
		c.become(ctx, waiting("ImagePullBackOff", fmt.Sprintf("Back-off pulling image %q: ErrImagePull: %s", c.spec.Image, why)))
		<-c.active.Done()
		return nil, false
	}
	env, err := c.variables(ctx)
	if err != nil {
		c.warn(ctx, "Failed", "Error: "+err.Error())
		c.become(ctx, waiting("CreateContainerConfigError", err.Error()))
		c.sleep(time.Second)
	}
	return env, err == nil
}

func (c *container) tagged(tag string) bool { return strings.HasSuffix(c.spec.Image, ":"+tag) }

func (p *pod) sleep(d time.Duration) {
	select {
	case <-p.active.Done():
	case <-time.After(d):
	}
}

func (c *container) runOnce(ctx context.Context, env []string) (corev1.ContainerState, error) {
	process, err := c.command(ctx, env)
	if err != nil {
		return corev1.ContainerState{}, err
	}
	defer process.log.Close()
	if err := process.Start(); err != nil {
		return corev1.ContainerState{}, err
	}
	probing, stopProbing := context.WithCancel(c.active)
	probed := make(chan struct{})
	started := metav1.Now()
	go func() {
		defer close(probed)
		c.probe(probing, corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: started}})
	}()
	stopKilling := context.AfterFunc(ctx, func() { _ = process.Process.Signal(syscall.SIGKILL) })
	_ = process.Wait() // The exit code says how it ended.
	stopKilling()
	stopProbing()
	<-probed
	c.status.Ready = false
	if err := c.expireLease(ctx); err != nil && ctx.Err() == nil {
		slog.Error("ending a lease", "namespace", c.Namespace, "pod", c.Name, "error", err)
	}
	state := process.ProcessState
	slog.Info("container ended", "namespace", c.Namespace, "pod", c.Name, "container", c.spec.Name, "code", state.ExitCode(),
		"cpu", state.UserTime()+state.SystemTime(), "age", time.Since(started.Time).Round(time.Second))
	if c.wanted.Err() != nil && process.ranJob() {
		if err := process.sharing.Archive(ctx); err != nil {
			slog.Error("archiving classes", "error", err)
		}
	}
	message, _ := os.ReadFile(c.root(c.spec.TerminationMessagePath)) // The container may have removed it.
	ended := &corev1.ContainerStateTerminated{
		ExitCode: int32(state.ExitCode()), Reason: "Error", Message: string(message[max(len(message)-maxMessage, 0):]), StartedAt: started, FinishedAt: metav1.Now(),
	}
	if state.Success() {
		ended.Reason = "Completed"
	}
	return corev1.ContainerState{Terminated: ended}, nil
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
	configMaps := p.core().ConfigMaps(p.Namespace)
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
