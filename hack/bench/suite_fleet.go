package main

import (
	"context"

	"github.com/flink-guard/flink-guard/hack/bench/sample"
	"github.com/flink-guard/flink-guard/test/controlplane"
)

// fleet measures what a large cluster costs the webhook and the audit.
func (b *bench) fleet(ctx context.Context) error {
	_, small, err := b.startFleet(ctx, 50)
	if err != nil {
		return err
	}
	cp, large, err := b.startFleet(ctx, 5000)
	if err != nil {
		return err
	}

	update := call{"/validate", sample.Update(sample.Running(numbered(1)), sample.NewImage), admitted}
	cpu, err := compare(b.rounds, b.cpuPerRequest(ctx, "50", small, update), b.cpuPerRequest(ctx, "5000", large, update))
	if err != nil {
		return err
	}
	b.report.ratio("CPU of `/validate` with 5,000 resources in the cluster, against 50", cpu["5000"], cpu["50"], 1.2)
	peak, err := large.peakMemory()
	if err != nil {
		return err
	}
	b.report.memory("Peak memory with 5,000 resources of 14 KB, from start-up through load", peak, 128)

	took, err := compare(b.slowRounds(),
		b.command("flink-guard", "audit", "-A", "-o", "json", "--kubeconfig", cp.Kubeconfig).wallTime(ctx, "audit"),
		b.command("kubectl", "get", "flinkdeployments", "-A", "-o", "json", "--kubeconfig", cp.Kubeconfig, "--cache-dir", b.dir).wallTime(ctx, "kubectl"))
	if err != nil {
		return err
	}
	b.report.ratio("`audit` of 5,000 resources, against `kubectl get -A -o json`", took["audit"], took["kubectl"], 1)
	return nil
}

// startFleet starts a cluster of n jobs and a webhook that has cached them. They
// share a namespace, which is the worst case for any lookup that scans one.
func (b *bench) startFleet(ctx context.Context, n int) (*controlplane.ControlPlane, *server, error) {
	resources := make([]sample.Object, n)
	for i := range resources {
		resources[i] = numbered(i)
	}
	cp, err := b.startCluster(ctx, resources...)
	if err != nil {
		return nil, nil, err
	}
	webhook, err := b.startWebhook(ctx, "--kubeconfig", cp.Kubeconfig)
	return cp, webhook, err
}
