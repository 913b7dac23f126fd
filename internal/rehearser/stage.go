// Package rehearser runs the pods of rehearsals. Each pod is the only record of its own, so replicas share nothing else.
// It is the one part of the webhook that writes to tenants' namespaces: those pods, and an Event for each.
// Of the project it imports internal/evidence/kube and the packages under pkg/flink.
package rehearser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/pflag"
	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
)

// Options say where and how rehearsals run.
type Options struct {
	// Image holds the flink-guard binary. Without one there are no rehearsals.
	Image string
	// Namespaces is empty for all.
	Namespaces          []string
	Deadline            time.Duration
	InANamespace, InAll int
	// Configuration names the ValidatingWebhookConfiguration that has the secret path.
	Configuration string
}

// AddFlags binds the options to flags.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.Image, "rehearsal-image", "", "also serve /rehearse, with this image of flink-guard in each rehearsal's pod")
	flags.StringArrayVar(&o.Namespaces, "rehearsal-namespace", nil, "rehearse only here; may be repeated")
	flags.DurationVar(&o.Deadline, "rehearsal-deadline", 150*time.Second, "how long a rehearsal may run before its change is admitted unchecked")
	flags.IntVar(&o.InANamespace, "rehearsal-pods-per-namespace", 10, "the most rehearsals that run at once in a namespace")
	flags.IntVar(&o.InAll, "rehearsal-pods", 100, "the most rehearsals that run at once")
	flags.StringVar(&o.Configuration, "rehearsal-webhook-configuration", "",
		"start pods only for calls to the secret path below /rehearse that this configuration gives the API server. Without it, whoever can connect can have pods made")
}

// Stage implements admission.Stage. It is safe for concurrent use.
type Stage struct {
	options Options
	api     *apiServer
	log     *zap.Logger
	metrics *metrics
	// feeds are by namespace, or one under "" for all.
	feeds map[string]*kube.Feed[*record]

	mutex sync.Mutex
	pods  map[types.NamespacedName]*record
	// changed is closed, and replaced, whenever pods is.
	changed chan struct{}
}

// New adds the feeds of the pods to watches.
func New(o Options, config *rest.Config, watches *kube.Watches, registry prometheus.Registerer) (*Stage, error) {
	if o.Deadline < time.Second || o.InANamespace < 1 || o.InAll < 1 {
		return nil, errors.New("the rehearsals' deadline must be 1s or more, and their limits on pods 1 or more")
	}
	api, err := newAPIServer(config, watches.Client)
	if err != nil {
		return nil, err
	}
	s := &Stage{
		options: o, api: api, log: watches.Log, feeds: map[string]*kube.Feed[*record]{},
		pods: map[types.NamespacedName]*record{}, changed: make(chan struct{}),
	}
	s.metrics = newMetrics(registry, func() int { _, all := s.running(""); return all })
	namespaces := o.Namespaces
	if len(namespaces) == 0 {
		namespaces = []string{""}
	}
	for _, namespace := range slices.Compact(slices.Sorted(slices.Values(namespaces))) {
		pods := kube.Core("pods", namespace, "")
		pods.Labels = rehearsal.Label
		s.feeds[namespace] = kube.NewFeed(watches, pods, decodeRecord, kube.Sink[*record]{Put: s.put, Remove: s.forget})
		watches.Add(s.feeds[namespace])
	}
	return s, nil
}

func (s *Stage) change(apply func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	apply()
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *Stage) put(key types.NamespacedName, r *record) {
	if rehearsal.IsName(key.Name) {
		s.change(func() { s.pods[key] = r })
	}
}

func (s *Stage) forget(key types.NamespacedName) { s.change(func() { delete(s.pods, key) }) }

// drop forgets a pod, unless another has its name by now.
func (s *Stage) drop(r *record) {
	s.change(func() {
		if held := s.pods[r.key()]; held != nil && held.UID == r.UID {
			delete(s.pods, r.key())
		}
	})
}

// find gives a pod, or nil, and a channel that is closed once that may be out of date.
func (s *Stage) find(namespace, name string) (*record, <-chan struct{}) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.pods[types.NamespacedName{Namespace: namespace, Name: name}], s.changed
}

func (s *Stage) feedOf(namespace string) *kube.Feed[*record] {
	if all := s.feeds[""]; all != nil {
		return all
	}
	return s.feeds[namespace]
}

// Covers reports whether a namespace's changes are rehearsed.
func (s *Stage) Covers(namespace string) bool { return s.feedOf(namespace) != nil }

// Outcome finds or starts the pod for a change.
func (s *Stage) Outcome(ctx context.Context, plan rehearsal.Plan) rehearsal.Outcome {
	outcome, err := s.findOrStart(ctx, plan)
	if err != nil {
		s.metrics.results.WithLabelValues(notStarted).Inc()
		return rehearsal.Outcome{Unchecked: err.Error()}
	}
	return outcome
}

func (s *Stage) findOrStart(ctx context.Context, plan rehearsal.Plan) (none rehearsal.Outcome, _ error) {
	namespace := plan.Change.New.Resource.Metadata.Namespace
	if err := s.blind(namespace); err != nil {
		return none, err
	}
	found, _ := s.find(namespace, plan.Name(s.options.Image))
	if outcome, counts := found.outcomeAt(time.Now(), s.options.Deadline); counts {
		return outcome, nil
	}
	if found == nil {
		return s.start(ctx, plan, false)
	}
	if err := s.remove(ctx, found); err != nil {
		return none, err
	}
	return s.start(ctx, plan, found.passedUnseen())
}

func (s *Stage) blind(namespace string) error {
	if err := s.feedOf(namespace).Stale(); err != nil {
		return fmt.Errorf("the namespace's pods cannot be watched: %w", err)
	}
	return nil
}

func (s *Stage) start(ctx context.Context, plan rehearsal.Plan, passedBefore bool) (rehearsal.Outcome, error) {
	pod, err := s.podFor(plan, passedBefore)
	if err != nil {
		return rehearsal.Outcome{}, err
	}
	outcome := rehearsal.Outcome{Pod: pod.Name, Running: true, PassedBefore: passedBefore}
	// The place is taken first, or many writes at once would each see room for one more.
	place := &record{Pod: &corev1.Pod{}, about: about{PassedBefore: passedBefore}}
	place.Namespace, place.Name, place.CreationTimestamp.Time = pod.Namespace, pod.Name, time.Now()
	taken := false
	s.mutex.Lock()
	if s.pods[place.key()] == nil {
		outcome.Queued, err = s.room(s.count(pod.Namespace))
		if taken = !outcome.Queued && err == nil; taken {
			s.pods[place.key()] = place
		}
	}
	s.mutex.Unlock()
	if !taken {
		return outcome, err
	}
	// The pod is made even if the client goes, so that it is there for the next try.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	if err := s.api.send(ctx, http.MethodPost, pod.Namespace, "pods", "", pod); err != nil && !apierrors.IsAlreadyExists(err) {
		s.drop(place)
		return outcome, refusal("its pod was refused", err)
	}
	return outcome, nil
}

// room says whether one more pod must wait. None waits for other tenants, who could keep it waiting for ever.
func (s *Stage) room(here, all int) (queued bool, _ error) {
	if queued = here >= s.options.InANamespace; !queued && all >= s.options.InAll {
		return false, fmt.Errorf("%d rehearsals are running already", all)
	}
	return queued, nil
}

func (s *Stage) podFor(plan rehearsal.Plan, passedBefore bool) (*corev1.Pod, error) {
	pod, err := plan.Pod(s.options.Image)
	if err != nil {
		return nil, err
	}
	// This ends the pod even if no replica is left to.
	pod.Spec.ActiveDeadlineSeconds = new(int64(s.options.Deadline.Seconds()))
	pod.Annotations[aboutAnnotation] = encode(about{Resource: referenceTo(plan.Change.New.Resource), PassedBefore: passedBefore})
	return pod, nil
}

// refusal keeps the API server's reason, which names the quota or the policy.
func refusal(what string, err error) error {
	if status, said := errors.AsType[*apierrors.StatusError](err); said {
		return fmt.Errorf("%s: %s", what, redact.Line(status.ErrStatus.Message))
	}
	return fmt.Errorf("%s: %w", what, kube.ForTenants(err))
}

func (s *Stage) running(namespace string) (here, all int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.count(namespace)
}

// count needs the mutex. A tenant can label pods of its own, so no namespace counts for more than its share.
func (s *Stage) count(namespace string) (here, all int) {
	counts := map[string]int{}
	for key, r := range s.pods {
		if r.result == nil && counts[key.Namespace] < s.options.InANamespace {
			counts[key.Namespace]++
			all++
		}
	}
	return counts[namespace], all
}

// Await returns once a rehearsal has ended, or one that is queued has started or may.
func (s *Stage) Await(ctx context.Context, namespace string, o *rehearsal.Outcome) (news bool) {
	return s.until(ctx, namespace, o.Pod, func(found *record) bool {
		if !o.Queued {
			return found == nil || found.result != nil
		}
		here, _ := s.running(namespace)
		return found != nil || here < s.options.InANamespace
	})
}

// until asks done about a pod, which may be nil, whenever any has changed. It is false if ctx ends first.
func (s *Stage) until(ctx context.Context, namespace, name string, done func(*record) bool) bool {
	for {
		found, changed := s.find(namespace, name)
		if done(found) {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

// Probe says whether the API server would take the pod.
func (s *Stage) Probe(ctx context.Context, plan rehearsal.Plan) (answers []string) {
	pod, err := s.podFor(plan, false)
	if err == nil {
		err = s.blind(pod.Namespace)
	}
	if err == nil {
		if _, err = s.api.reader.Create(ctx, kube.Core("pods", pod.Namespace, ""), true, pod); err != nil {
			err = refusal("its pod would be refused", err)
		}
	}
	return []string{rehearsal.ProbeAnswer(err)}
}
