// Package objects knows the objects around Flink's pods: accounts and their rights, limits, claims, Secrets and nodes.
// They come from files, from a cluster, or from both. It may import internal/evidence/kube and the packages under pkg/flink.
package objects

import (
	"context"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
)

// reader makes the single reads that the webhook and the CLI have in common.
type reader struct {
	client  *kube.Client
	memo    *memo
	timeout time.Duration
}

var plurals = map[string]string{
	namespace.ServiceAccount: "serviceaccounts", namespace.Claim: "persistentvolumeclaims", namespace.Secret: "secrets", namespace.ConfigMap: "configmaps",
}

// Similar cannot tell, and need not: a cluster proves that an object is absent.
func (*reader) Similar(context.Context, namespace.Ref) (namespace.Ref, error) {
	return namespace.Ref{}, lookup.ErrUnknown
}

func (r *reader) object(ctx context.Context, ref namespace.Ref) (namespace.Object, error) {
	// Names come from users' specs. One that no object can have is not worth a request.
	if len(ref.Name) > validation.DNS1123SubdomainMaxLength || strings.ContainsAny(ref.Name, "/%") || strings.Trim(ref.Name, ".") == "" {
		return namespace.Object{}, lookup.ErrAbsent
	}
	from := kube.Core(plurals[ref.Kind], ref.Namespace, "")
	return recall(ctx, r.memo, ref.Kind+"/"+ref.Namespace+"/"+ref.Name, r.timeout, func(ctx context.Context) (namespace.Object, error) {
		object, err := r.client.Get(ctx, from, ref.Name)
		if apierrors.IsNotFound(err) {
			err = lookup.ErrAbsent
		}
		if err != nil {
			return namespace.Object{}, err
		}
		return decodeObject(object)
	})
}

// refused is the part of a need that the API server's authorizers do not allow. The jobs of an account share
// the answer for whole resources. Only what that refuses is asked again for the cluster's own objects.
func (r *reader) refused(ctx context.Context, need namespace.Need) (namespace.RightSet, error) {
	anyCluster := need
	anyCluster.Cluster = ""
	refused, err := r.review(ctx, anyCluster)
	need.Rights = 0
	for bit, right := range refused.All() {
		if right.ObjectName(need.Cluster) != "" {
			need.Rights |= bit
		}
	}
	if err != nil || need.Rights == 0 {
		return refused, err
	}
	stillRefused, err := r.review(ctx, need)
	return refused&^need.Rights | stillRefused, err
}

func (r *reader) review(ctx context.Context, need namespace.Need) (namespace.RightSet, error) {
	key := "rights/" + need.Namespace + "/" + need.Account + "/" + need.Cluster + "/" + strconv.Itoa(int(need.Rights))
	return recall(ctx, r.memo, key, r.timeout, func(ctx context.Context) (namespace.RightSet, error) {
		var refused atomic.Uint32
		reviews, ctx := errgroup.WithContext(ctx)
		reviews.SetLimit(4)
		for bit, right := range need.Rights.All() {
			reviews.Go(func() error {
				allowed, err := r.allows(ctx, need, right)
				if !allowed {
					refused.Or(uint32(bit))
				}
				return err
			})
		}
		err := reviews.Wait()
		return namespace.RightSet(refused.Load()), err
	})
}

func (r *reader) allows(ctx context.Context, need namespace.Need, right namespace.Right) (bool, error) {
	action := kube.Action{Namespace: need.Namespace, Verb: right.Verb, Group: right.Group, Resource: right.Resource}
	if need.Cluster != "" {
		action.Name = right.ObjectName(need.Cluster)
	}
	return r.client.May(ctx, need.Namespace, need.Account, action)
}
