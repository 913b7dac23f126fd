package main

import (
	"context"
	"fmt"
	"log"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/sample"
)

// startCluster runs etcd and kube-apiserver until ctx ends, holding the given
// resources as running jobs.
func (b *bench) startCluster(ctx context.Context, resources ...sample.Object) (*controlplane.ControlPlane, error) {
	cp, err := controlplane.Start(controlplane.Options{})
	if err != nil {
		return nil, err
	}
	b.running.Go(func() {
		<-ctx.Done()
		if err := cp.Stop(); err != nil {
			log.Println("stopping the control plane:", err)
		}
	})
	if err := furnishNamespace(cp, sample.Namespace, "flink"); err != nil {
		return nil, err
	}
	group, filling := errgroup.WithContext(ctx)
	group.SetLimit(connections)
	for _, o := range resources {
		group.Go(func() error { return store(filling, cp, o) })
	}
	return cp, group.Wait()
}

// store writes o as kubectl apply would, and then its status as the operator would.
func store(ctx context.Context, cp *controlplane.ControlPlane, o sample.Object) error {
	object := &controlplane.Object{Object: o}
	if len(sample.JSON(o)) < 200_000 { // annotations hold no more, so larger ones are applied server-side
		object.Object = sample.Edited(o, sample.RecordApplied)
	}
	stored, err := cp.Resource(object).Create(ctx, object, metav1.CreateOptions{FieldManager: "kubectl-client-side-apply"})
	if err != nil {
		return err
	}
	stored.Object["status"] = sample.Status(o)
	_, err = cp.Resource(object).UpdateStatus(ctx, stored, metav1.UpdateOptions{FieldManager: "flink-operator"})
	return err
}

// furnish gives a review's namespace the account that a sound job needs, so that no rule ends early or warns.
func furnish(cp *controlplane.ControlPlane, review []byte) error {
	var r struct {
		Request struct {
			Namespace string `json:"namespace"`
			Object    struct {
				Spec struct {
					Account string `json:"serviceAccount"`
				} `json:"spec"`
			} `json:"object"`
		} `json:"request"`
	}
	if err := json.Unmarshal(review, &r); err != nil {
		return err
	}
	return furnishNamespace(cp, r.Request.Namespace, r.Request.Object.Spec.Account)
}

func furnishNamespace(cp *controlplane.ControlPlane, namespace, account string) error {
	return cp.Kubectl(fmt.Sprintf(`
{apiVersion: v1, kind: Namespace, metadata: {name: %[1]s}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: %[1]s, name: %[2]s}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {namespace: %[1]s, name: %[2]s},
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}, subjects: [{kind: ServiceAccount, namespace: %[1]s, name: %[2]s}]}
`, namespace, account), "apply", "--server-side", "-f", "-").Err()
}
