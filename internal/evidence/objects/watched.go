package objects

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
)

// Watched is the webhook's source for what bears on pods. LimitRanges and ResourceQuotas are few,
// and are watched. Accounts, claims and rights are many, and are read when asked for. It reads no
// Secret, ConfigMap, pod or node.
type Watched struct {
	reader

	mu     sync.RWMutex
	ranges map[string][]*corev1.LimitRange
	quotas map[string][]*corev1.ResourceQuota

	rangeFeed *kube.Feed[*corev1.LimitRange]
	quotaFeed *kube.Feed[*corev1.ResourceQuota]
}

// Watch adds two feeds to some watches.
func Watch(watches *kube.Watches) *Watched {
	const remembered = 4096 // answers of about 300 bytes
	w := &Watched{
		reader: reader{client: watches.Client, memo: newMemo(remembered, keepForWebhook), timeout: 2 * time.Second},
		ranges: map[string][]*corev1.LimitRange{}, quotas: map[string][]*corev1.ResourceQuota{},
	}
	w.rangeFeed = kube.NewFeed(watches, kube.Core("limitranges", "", ""), decodeLimitRange, byNamespace(&w.mu, w.ranges))
	w.quotaFeed = kube.NewFeed(watches, kube.Core("resourcequotas", "", ""), decodeQuota, byNamespace(&w.mu, w.quotas))
	watches.Add(w.rangeFeed, w.quotaFeed)
	return w
}

// keepForWebhook keeps an answer that could lead to a finding only long enough to absorb a burst,
// so that whoever has mended the fault is not told of it again.
func keepForWebhook(value any, err error) time.Duration {
	object, _ := value.(namespace.Object)
	refused, _ := value.(namespace.RightSet)
	if err != nil || refused != 0 || object.NoToken || (object.AccessModes != nil && !slices.Contains(object.AccessModes, corev1.ReadWriteMany)) {
		return 250 * time.Millisecond
	}
	return 10 * time.Second
}

func byNamespace[T metav1.Object](mu *sync.RWMutex, held map[string][]T) kube.Sink[T] {
	return kube.Sink[T]{
		Put: func(key types.NamespacedName, object T) {
			mu.Lock()
			defer mu.Unlock()
			held[key.Namespace] = withNamed(held[key.Namespace], object)
		},
		Remove: func(key types.NamespacedName) {
			mu.Lock()
			defer mu.Unlock()
			if held[key.Namespace] = withoutNamed(held[key.Namespace], key.Name); len(held[key.Namespace]) == 0 {
				delete(held, key.Namespace)
			}
		},
	}
}

// Limits answers from the watches.
func (w *Watched) Limits(_ context.Context, name string) (namespace.Limits, error) {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return namespace.Limits{Ranges: w.ranges[name], Quotas: w.quotas[name], AllRanges: w.rangeFeed.StaleIn(name) == nil},
		lookup.Partial(cmp.Or(w.rangeFeed.StaleIn(name), w.quotaFeed.StaleIn(name)))
}

// Object reads an account or a claim.
func (w *Watched) Object(ctx context.Context, ref namespace.Ref) (namespace.Object, error) {
	return w.object(ctx, ref)
}

// Lacks asks the API server's authorizers.
func (w *Watched) Lacks(ctx context.Context, need namespace.Need) (namespace.Lack, error) {
	refused, err := w.refused(ctx, need)
	return namespace.Lack{Rights: refused, Certain: true}, err
}
