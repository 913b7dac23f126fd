package rehearser

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"time"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
)

// finishedPerPlace times the rehearsals that may run in a namespace is how many finished pods it keeps.
const finishedPerPlace = 5

// Run records the result of each pod that has one, and removes those that are done with, until ctx ends.
// Every replica does so, and the API server lets one of them win.
func (s *Stage) Run(ctx context.Context) error {
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	// looked has each version of a pod that has been looked at since the last tick.
	looked := map[*record]bool{}
	for {
		s.mutex.Lock()
		pods, changed := slices.Collect(maps.Values(s.pods)), s.changed
		s.mutex.Unlock()
		slices.SortFunc(pods, func(a, b *record) int { return b.CreationTimestamp.Compare(a.CreationTimestamp.Time) })
		finished := map[string]int{}
		for _, r := range pods {
			if r.result != nil {
				finished[r.Namespace]++
			}
			if !looked[r] {
				looked[r] = true
				s.tend(ctx, r, r.result != nil && finished[r.Namespace] > finishedPerPlace*s.options.InANamespace)
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-tick.C:
			clear(looked)
		case <-changed:
		}
	}
}

func (s *Stage) tend(ctx context.Context, r *record, surplus bool) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	var err error
	switch now := time.Now(); {
	case r.UID == "": // Only its place is taken. If the feed does not bring the pod, that is given up.
		if now.Sub(r.CreationTimestamp.Time) > 2*writeTimeout {
			s.drop(r)
		}
	case r.DeletionTimestamp != nil && len(r.Finalizers) > 0 && r.result != nil: // Nothing is left to do for it.
	case surplus || r.doneWith(now):
		err = s.remove(ctx, r)
	case r.result == nil:
		if o := rehearsal.Read(r.Pod, func() []corev1.Event { return s.api.eventsOf(ctx, r.Pod) }, s.options.Deadline, now); !o.Running {
			err = s.settle(ctx, r, o, r.ResourceVersion)
		}
	}
	s.report(r, err)
}

// report is silent on what another replica, or the kubelet, got to first.
func (s *Stage) report(r *record, err error) {
	if err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
		s.log.Warn("cannot write to a rehearsal's pod", zap.Stringer("pod", r.key()), zap.Error(err))
	}
}

func (r *record) key() types.NamespacedName {
	return types.NamespacedName{Namespace: r.Namespace, Name: r.Name}
}

// podPatch is a merge patch. Its UID, and its version if it has one, must be the pod's.
type podPatch struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		ActiveDeadlineSeconds int `json:"activeDeadlineSeconds,omitempty"`
	} `json:"spec"`
}

// settle records a result, and has the kubelet end whatever still runs, such as a sidecar.
func (s *Stage) settle(ctx context.Context, r *record, o rehearsal.Outcome, version string) error {
	patch := podPatch{Metadata: metav1.ObjectMeta{
		UID: r.UID, ResourceVersion: version, Annotations: map[string]string{resultAnnotation: encode(result{Outcome: o, At: time.Now()})},
	}}
	patch.Spec.ActiveDeadlineSeconds = 1
	if err := s.api.send(ctx, http.MethodPatch, r.Namespace, "pods", r.Name, patch); err != nil {
		return err
	}
	s.metrics.results.WithLabelValues(resultOf(&o)).Inc()
	s.metrics.duration.Observe(time.Since(r.CreationTimestamp.Time).Seconds())
	return s.api.send(ctx, http.MethodPost, r.Namespace, "events", "", eventFor(r, &o))
}

// Answered starts the time for which a result still counts. A pod whose write did not wait for it is ended.
func (s *Stage) Answered(ctx context.Context, namespace string, o *rehearsal.Outcome, admitted, created bool) {
	r, _ := s.find(namespace, o.Pod)
	if r == nil || (o.Running && !admitted) || (r.answered != nil && !(admitted && created)) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	if r.result == nil {
		s.report(r, s.settle(ctx, r, rehearsal.Outcome{Unchecked: "its change was admitted before it had finished"}, ""))
	}
	seen := map[string]string{answeredAnnotation: encode(answered{At: time.Now(), Created: admitted && created})}
	s.report(r, s.api.send(ctx, http.MethodPatch, namespace, "pods", r.Name, podPatch{Metadata: metav1.ObjectMeta{UID: r.UID, Annotations: seen}}))
}

// remove does not wait for the kubelet, or a node that is down would hold the pod's name.
func (s *Stage) remove(ctx context.Context, r *record) error {
	options := metav1.DeleteOptions{GracePeriodSeconds: new(int64), Preconditions: &metav1.Preconditions{UID: &r.UID}}
	if err := s.api.send(ctx, http.MethodDelete, r.Namespace, "pods", r.Name, options); err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
		return refusal("its last pod cannot be deleted", err)
	}
	if len(r.Finalizers) > 0 {
		return errors.New("a finalizer holds its last pod")
	}
	s.drop(r)
	return nil
}
