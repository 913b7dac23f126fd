package kubelet

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

func waiting(reason, message string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
}

func (c *container) become(ctx context.Context, state corev1.ContainerState) {
	c.status.State = state
	c.report(ctx)
}

// probe honours the startup probe, as the operator tells from readiness whether a JobManager ever started.
func (c *container) probe(ctx context.Context, running corev1.ContainerState) {
	if probe := c.spec.StartupProbe; probe != nil && probe.HTTPGet != nil {
		c.become(ctx, running)
		for !answers(ctx, "http://"+c.ip+":8081"+probe.HTTPGet.Path) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(time.Second):
			}
		}
	}
	c.status.Ready = true
	c.become(ctx, running)
}

func answers(ctx context.Context, url string) bool {
	_, err := controlplane.ReadURL(ctx, url)
	return err == nil
}

func (p *pod) phase() (phase corev1.PodPhase, reason string) {
	failed := func(c *container) bool { return c.status.State.Terminated != nil && !c.succeeded() }
	switch main := p.main.status; {
	case p.active.Err() != nil && p.wanted.Err() == nil:
		return corev1.PodFailed, "DeadlineExceeded"
	case p.main.succeeded():
		return corev1.PodSucceeded, ""
	case failed(p.main) || slices.ContainsFunc(p.inits, failed):
		return corev1.PodFailed, ""
	case main.State.Running != nil || main.LastTerminationState.Terminated != nil:
		return corev1.PodRunning, ""
	}
	return corev1.PodPending, ""
}

func (p *pod) report(ctx context.Context) {
	now := metav1.Now()
	condition := func(kind corev1.PodConditionType, holds bool) corev1.PodCondition {
		if holds {
			return corev1.PodCondition{Type: kind, Status: corev1.ConditionTrue, LastTransitionTime: now}
		}
		return corev1.PodCondition{Type: kind, Status: corev1.ConditionFalse, LastTransitionTime: now}
	}
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		stored, err := p.api().Get(ctx, p.Name, metav1.GetOptions{})
		if err != nil || stored.UID != p.UID {
			return err
		}
		status, main := &stored.Status, p.main.status
		status.Phase, status.Reason = p.phase()
		status.PodIP, status.HostIP, status.StartTime = p.ip, "127.0.0.1", &p.CreationTimestamp
		status.Conditions = []corev1.PodCondition{
			{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: p.CreationTimestamp},
			condition(corev1.ContainersReady, main.Ready),
			condition(corev1.PodReady, main.Ready && len(p.Spec.ReadinessGates) == 0),
		}
		main.Started, status.InitContainerStatuses = &main.Ready, nil
		status.ContainerStatuses = []corev1.ContainerStatus{main}
		for _, c := range p.inits {
			status.InitContainerStatuses = append(status.InitContainerStatuses, c.status)
		}
		_, err = p.api().UpdateStatus(ctx, stored, metav1.UpdateOptions{})
		return err
	})
	if err != nil && p.wanted.Err() == nil && ctx.Err() == nil {
		slog.Error("writing a pod's status", "namespace", p.Namespace, "pod", p.Name, "error", err)
	}
}

// warn makes one Event for each reason.
func (p *pod) warn(ctx context.Context, reason, message string) {
	now := metav1.Now()
	_, _ = p.core().Events(p.Namespace).Create(ctx, &corev1.Event{ // It may be there already.
		ObjectMeta:     metav1.ObjectMeta{Name: string(p.UID) + "." + strings.ToLower(reason)},
		InvolvedObject: corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: p.Namespace, Name: p.Name, UID: p.UID},
		Type:           corev1.EventTypeWarning, Reason: reason, Message: message,
		Source: corev1.EventSource{Component: "kubelet"}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}, metav1.CreateOptions{})
}
