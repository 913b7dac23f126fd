package objects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
)

// LiveOptions says how Live reads.
type LiveOptions struct {
	// DryRun allows pods to be sent as dry runs.
	DryRun bool
	// MaxAge is how long an answer is kept. Zero keeps it for good, which suits one run of a command.
	MaxAge time.Duration
}

// Live reads what bears on pods from a cluster, when it is first asked for. Every right is
// optional: what it cannot read is unknown, and is listed once in Gaps. It is safe for concurrent use.
type Live struct {
	reader
	options LiveOptions

	mu   sync.Mutex
	gaps map[string]gap
}

type gap struct {
	err  error
	seen time.Time
}

// NewLive sends nothing yet.
func NewLive(client *kube.Client, options LiveOptions) *Live {
	const remembered, forGood = 1 << 16, 24 * time.Hour
	options.MaxAge = cmp.Or(options.MaxAge, forGood)
	keep := func(any, error) time.Duration { return options.MaxAge }
	return &Live{reader: reader{client: client, memo: newMemo(remembered, keep), timeout: time.Minute}, options: options, gaps: map[string]gap{}}
}

// Gaps lists what could not be checked, each with the first reason.
func (l *Live) Gaps() (gaps []error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, what := range slices.Sorted(maps.Keys(l.gaps)) {
		if time.Since(l.gaps[what].seen) < 2*l.options.MaxAge {
			gaps = append(gaps, l.gaps[what].err)
		}
	}
	return gaps
}

// optional turns a refusal into a gap. Any other error stays a failure of the resource that met it.
func (l *Live) optional(err error, unchecked, right string) error {
	if !apierrors.IsForbidden(err) {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.gaps[unchecked] = gap{fmt.Errorf("%s not checked: that needs the right to %s", unchecked, right), time.Now()}
	return lookup.ErrUnknown
}

// Object reads an account or a claim.
func (l *Live) Object(ctx context.Context, ref namespace.Ref) (namespace.Object, error) {
	found, err := l.object(ctx, ref)
	return found, l.optional(err, ref.Kind+"s were", "get "+plurals[ref.Kind])
}

// Data reads a Secret or a ConfigMap, and keeps only its keys.
func (l *Live) Data(ctx context.Context, ref namespace.Ref) (namespace.Object, error) {
	return l.Object(ctx, ref)
}

// Lacks asks the API server's authorizers.
func (l *Live) Lacks(ctx context.Context, need namespace.Need) (namespace.Lack, error) {
	refused, err := l.refused(ctx, need)
	return namespace.Lack{Rights: refused, Certain: true}, l.optional(err, "the accounts' rights were", "create subjectaccessreviews")
}

// listAll decodes a collection, and passes each object to keep.
func listAll[T any](ctx context.Context, l *Live, from kube.Collection, decode func([]byte) (T, error), keep func(T)) error {
	var unreadable error
	_, err := l.client.List(ctx, from, func(object []byte) {
		if decoded, err := decode(object); err == nil {
			keep(decoded)
		} else {
			unreadable = fmt.Errorf("one of the %s cannot be read", from.Resource)
		}
	})
	return cmp.Or(err, unreadable)
}

func recallList[T any](ctx context.Context, l *Live, from kube.Collection, decode func([]byte) (T, error)) ([]T, error) {
	return recall(ctx, l.memo, "list/"+from.String(), l.timeout, func(ctx context.Context) (all []T, err error) {
		err = listAll(ctx, l, from, decode, func(object T) { all = append(all, object) })
		return all, err
	})
}

// Limits gives as much as may be listed.
func (l *Live) Limits(ctx context.Context, name string) (namespace.Limits, error) {
	ranges, rangesErr := recallList(ctx, l, kube.Core("limitranges", name, ""), decodeLimitRange)
	quotas, quotasErr := recallList(ctx, l, kube.Core("resourcequotas", name, ""), decodeQuota)
	for _, err := range [...]error{l.optional(rangesErr, "LimitRanges were", "list limitranges"), l.optional(quotasErr, "ResourceQuotas were", "list resourcequotas")} {
		if err != nil && !errors.Is(err, lookup.ErrUnknown) {
			return namespace.Limits{}, err
		}
	}
	return namespace.Limits{Ranges: ranges, Quotas: quotas, AllRanges: rangesErr == nil}, nil
}

func unfinishedPods(name, labels string) kube.Collection {
	from := kube.Core("pods", name, "")
	from.Fields, from.Labels = "status.phase!=Succeeded,status.phase!=Failed", labels
	return from
}

// FlinkPods lists a namespace's Flink pods.
func (l *Live) FlinkPods(ctx context.Context, name string) (map[string][]*corev1.Pod, error) {
	byCluster, err := recall(ctx, l.memo, "pods/"+name, l.timeout, func(ctx context.Context) (map[string][]*corev1.Pod, error) {
		byCluster := map[string][]*corev1.Pod{}
		return byCluster, listAll(ctx, l, unfinishedPods(name, "type in (flink-native-kubernetes,flink-standalone-kubernetes)"), decodePod, func(p *corev1.Pod) {
			app := p.Labels["app"]
			p.Labels, byCluster[app] = nil, append(byCluster[app], p)
		})
	})
	return byCluster, l.optional(err, "what a job's old pods free was estimated and", "list pods")
}

// Nodes lists the nodes, with what their pods request if those may be listed.
func (l *Live) Nodes(ctx context.Context, _ struct{}) ([]namespace.Node, error) {
	nodes, err := recall(ctx, l.memo, "nodes", l.timeout, func(ctx context.Context) (nodes []namespace.Node, err error) {
		err = listAll(ctx, l, kube.Core("nodes", "", ""), decodeNode, func(n *corev1.Node) { nodes = append(nodes, namespace.Node{Node: n}) })
		if err != nil || len(nodes) == 0 {
			return nil, err
		}
		requested := map[string]corev1.ResourceList{}
		err = listAll(ctx, l, unfinishedPods("", ""), decodePod, func(p *corev1.Pod) {
			sum := namespace.Requests(p)
			sum[corev1.ResourcePods] = *resource.NewQuantity(1, resource.DecimalSI)
			for name, before := range requested[p.Spec.NodeName] {
				before.Add(sum[name])
				sum[name] = before
			}
			requested[p.Spec.NodeName] = sum
		})
		if errors.Is(l.optional(err, "how full the nodes are was", "list pods in all namespaces"), lookup.ErrUnknown) {
			return nodes, nil
		}
		for i := range nodes {
			nodes[i].Requested = requested[nodes[i].Name]
		}
		return nodes, err
	})
	return nodes, l.optional(err, "nodes were", "list nodes")
}

func rbacCollection(plural, name string) kube.Collection {
	return kube.Collection{GroupVersionResource: schema.GroupVersionResource{Group: rbacv1.GroupName, Version: "v1", Resource: plural}, Namespace: name}
}

// role is false for one that cannot be read. One that does not exist grants nothing.
func (l *Live) role(ctx context.Context, ref namespace.Ref) (role, bool) {
	found, err := recall(ctx, l.memo, ref.Kind+"/"+ref.Namespace+"/"+ref.Name, l.timeout, func(ctx context.Context) (role, error) {
		object, err := l.client.Get(ctx, rbacCollection(strings.ToLower(ref.Kind)+"s", ref.Namespace), ref.Name)
		if err != nil {
			return role{}, err
		}
		return kube.Decode[role](object)
	})
	return found, err == nil || apierrors.IsNotFound(err)
}
