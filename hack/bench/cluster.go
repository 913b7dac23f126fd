package main

import (
	"context"
	"log"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/hack/bench/sample"
	"github.com/flink-guard/flink-guard/test/controlplane"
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
	if err := cp.CreateNamespace(ctx, sample.Namespace, nil); err != nil {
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
	object := &controlplane.Object{Object: sample.Edited(o, sample.RecordApplied)}
	stored, err := cp.Resource(object).Create(ctx, object, metav1.CreateOptions{FieldManager: "kubectl-client-side-apply"})
	if err != nil {
		return err
	}
	stored.Object["status"] = sample.Status(o)
	_, err = cp.Resource(object).UpdateStatus(ctx, stored, metav1.UpdateOptions{FieldManager: "flink-operator"})
	return err
}
