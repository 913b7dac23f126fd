package kube

import (
	"context"
	"errors"
	"io"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/go-logr/logr"
	"go.uber.org/zap"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

// retries also paces the search for a CRD that is not installed yet.
var retries = wait.Backoff{Duration: 200 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: 6, Cap: 5 * time.Second}

// Feed mirrors a collection into a Sink. client-go's Reflector does the listing, watching and
// retrying; the feed decodes for it, so that an object is cut down the moment it is read.
type Feed[T any] struct {
	client *Client
	log    *zap.Logger
	from   Collection
	decode func(object []byte) (T, error)
	store  *store[T]

	answered    atomic.Bool // the API server has listed the collection, or refused to
	stale       atomic.Pointer[error]
	watchFailed bool
	trouble     string // what was last logged, so that each retry does not repeat it
}

// NewFeed makes a feed that has not been started.
func NewFeed[T any](w *Watches, from Collection, decode func([]byte) (T, error), to Sink[T]) *Feed[T] {
	f := &Feed[T]{client: w.Client, log: w.Log.With(zap.Stringer("watch", from)), from: from, decode: decode}
	f.store = &store[T]{Sink: to, held: map[types.NamespacedName]int{}, onReplace: func() { f.answered.Store(true) }}
	f.stale.Store(&errNoAnswer)
	return f
}

// HasAnswer reports whether the API server has listed the collection, or refused to.
func (f *Feed[T]) HasAnswer() bool { return f.answered.Load() }

// Users read these.
var (
	errForbidden = errors.New("flink-guard is not allowed to read it")
	errNoAnswer  = errors.New("the API server did not answer")
	errLeftOut   = errors.New("one of the objects cannot be read")
)

// ForTenants words an error without the addresses and account names that the log has.
func ForTenants(err error) error {
	if apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) {
		return errForbidden
	}
	return errNoAnswer
}

// Stale says why the sink may not hold what the API server does. It is nil while the feed follows every change.
func (f *Feed[T]) Stale() error { return *f.stale.Load() }

// StaleIn is Stale for one namespace, where an object that cannot be read counts too.
func (f *Feed[T]) StaleIn(namespace string) error {
	err := f.Stale()
	f.store.unreadable.Range(func(key, _ any) bool {
		if err == nil && key.(types.NamespacedName).Namespace == namespace {
			err = errLeftOut
		}
		return err == nil
	})
	return err
}

// Run follows the collection until ctx ends.
func (f *Feed[T]) Run(ctx context.Context) {
	source := &cache.ListWatch{ListWithContextFunc: f.list, WatchFuncWithContext: f.watch}
	reflector := cache.NewReflectorWithOptions(cache.ToListWatcherWithWatchListSemantics(source, f), &item[T]{}, f.store,
		cache.ReflectorOptions{Name: f.from.String(), Backoff: &retries})
	// The feed logs trouble itself, once; the Reflector would at every retry.
	reflector.RunWithContext(logr.NewContext(ctx, logr.Discard()))
}

// IsWatchListSemanticsUnSupported keeps the Reflector to list, the one place that notices a missing CRD.
func (*Feed[T]) IsWatchListSemanticsUnSupported() bool { return true }

func (f *Feed[T]) list(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
	// Objects go straight to the store and the list stays empty, or a relist would hold everything twice.
	list := &metav1.List{}
	var err error
	f.store.lists++
	list.ResourceVersion, err = f.client.List(ctx, f.from, func(object []byte) { f.store.keep(f.item(object)) })
	// A list that follows a watch that was refused is already growing old. Only the next watch ends that.
	if err != nil || !f.watchFailed {
		f.report(ctx, err)
	}
	switch {
	case apierrors.IsNotFound(err):
		f.store.endList()
	case apierrors.IsForbidden(err):
		// A replica that never became ready would block every job. Lookups are unknown instead.
		f.answered.Store(true)
	}
	return list, err
}

func (f *Feed[T]) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	body, err := f.client.selecting(f.from).
		Param("watch", "true").
		Param("allowWatchBookmarks", "true").
		Param("resourceVersion", options.ResourceVersion).
		Param("timeoutSeconds", strconv.FormatInt(*options.TimeoutSeconds, 10)).
		Stream(ctx)
	f.watchFailed = err != nil
	if f.report(ctx, err); err != nil {
		return nil, err
	}
	events := &eventStream[T]{feed: f, body: body, decoder: jsontext.NewDecoder(body, api.DecodeOptions)}
	reporter := apierrors.NewClientErrorReporter(500, "GET", "ClientWatchDecoding")
	return watch.NewStreamWatcherWithLogger(logr.Discard(), events, reporter), nil
}

func (f *Feed[T]) item(object []byte) *item[T] {
	m, err := DecodeMetadata(object)
	it := &item[T]{ObjectMeta: metav1.ObjectMeta{Namespace: m.Namespace, Name: m.Name, ResourceVersion: m.ResourceVersion}}
	if err == nil && m.Name != "" { // A bookmark has no name.
		it.value, err = f.decode(object)
	}
	if it.readable = err == nil; !it.readable {
		f.log.Warn("leaving out an unreadable object", zap.String("namespace", m.Namespace), zap.String("name", m.Name), zap.Error(err))
	}
	return it
}

func (f *Feed[T]) report(ctx context.Context, err error) {
	var stale error
	if err != nil && !apierrors.IsNotFound(err) {
		stale = ForTenants(err)
	}
	f.stale.Store(&stale)

	trouble := ""
	if err != nil {
		trouble = "failed: " + string(apierrors.ReasonForError(err))
	}
	if ctx.Err() != nil || trouble == f.trouble {
		return
	}
	f.trouble = trouble
	switch {
	case err == nil:
		f.log.Info("watching")
	case apierrors.IsNotFound(err):
		f.log.Info("the CRD is not installed; waiting for it")
	default:
		f.log.Error("cannot watch; answering from what is cached, and retrying", zap.Error(err))
	}
}

// eventStream is the watch.Decoder of a feed.
type eventStream[T any] struct {
	feed    *Feed[T]
	body    io.Closer
	decoder *jsontext.Decoder
}

func (s *eventStream[T]) Close() { _ = s.body.Close() }

func (s *eventStream[T]) Decode() (watch.EventType, runtime.Object, error) {
	var event struct {
		Type   watch.EventType `json:"type"`
		Object jsontext.Value  `json:"object"`
	}
	if err := json.UnmarshalDecode(s.decoder, &event); err != nil {
		return "", nil, err
	}
	if event.Type == watch.Error {
		status := &metav1.Status{}
		return event.Type, status, json.Unmarshal(event.Object, status)
	}
	return event.Type, s.feed.item(event.Object), nil
}
