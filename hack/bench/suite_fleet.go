package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/sample"
)

const (
	largeFleet = 20_000
	// memoryLimit is the most that the webhook may hold, in MiB.
	memoryLimit = 192
)

// fleet measures what a large cluster costs the webhook and the audit.
func (b *bench) fleet(ctx context.Context) error {
	small, err := b.startFleet(ctx, 50, numbered)
	if err != nil {
		return err
	}
	large, err := b.startFleet(ctx, largeFleet, numbered)
	if err != nil {
		return err
	}
	update := call{path: "/validate", answer: admitted}
	if update.body, err = varied(sample.Update(sample.Running(numbered(1)), sample.NewImage)); err != nil {
		return err
	}
	cpu, err := compare(b.rounds, b.cpuPerRequest(ctx, "small", small.webhook, update), b.cpuPerRequest(ctx, "large", large.webhook, update))
	if err != nil {
		return err
	}
	b.report.ratio("CPU of `/validate` with 20,000 resources in the cluster, against 50", cpu["large"], cpu["small"], 1.2)
	if err := b.peakThroughRelist(ctx, large, "20,000 deployments of 14 KB"); err != nil {
		return err
	}
	took, err := compare(1,
		b.command("flink-guard", "audit", "-A", "-o", "json", "--kubeconfig", large.Kubeconfig).wallTime(ctx, "audit"),
		b.command("kubectl", "get", "flinkdeployments", "-A", "-o", "json", "--kubeconfig", large.Kubeconfig, "--cache-dir", b.dir).wallTime(ctx, "kubectl"))
	if err != nil {
		return err
	}
	b.report.ratio("`audit` of 20,000 resources, against `kubectl get -A -o json`", took["audit"], took["kubectl"], 1)
	return nil
}

// hostileMemory measures the webhook's peak with what one namespace can put into the cache, or make a review read.
func (b *bench) hostileMemory(ctx context.Context) error {
	session := sample.SessionCluster("shared")
	sample.Config(session)[pin] = "720"
	onSession := func(edit func(job sample.Object)) func(int) sample.Object {
		return func(i int) sample.Object {
			if i == 0 {
				return session
			}
			return sample.Edited(sample.SessionJob(fmt.Sprint("job-", i), "shared"), edit)
		}
	}
	inheritsPin := onSession(func(job sample.Object) { delete(sample.Config(job), pin) })
	bulky := onSession(func(job sample.Object) {
		sample.Config(job)["pipeline.global-job-parameters"] = "query:" + strings.Repeat("x", 400_000)
	})
	refusal := call{"/validate", sample.Update(sample.Running(session), func(o sample.Object) { sample.Config(o)[pin] = "256" }), refused}
	for _, c := range []struct {
		name     string
		jobs     int
		resource func(int) sample.Object
		refusals int
	}{
		{"300 session jobs with a 400 KB parameter", 300, bulky, 0},
		{"16 refused edits at once of a cluster with 2,000 jobs", 2000, inheritsPin, 16},
		{"20,000 session jobs", largeFleet, inheritsPin, 0},
	} {
		scope, stop := context.WithCancel(ctx)
		f, err := b.startFleet(scope, 1+c.jobs, c.resource)
		if err == nil {
			err = b.sendAtOnce(scope, f.webhook, refusal, c.refusals)
		}
		if err == nil {
			err = b.peakThroughRelist(scope, f, c.name)
		}
		stop()
		if b.running.Wait(); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return nil
}

func (b *bench) peakThroughRelist(ctx context.Context, f *fleet, with string) error {
	if err := f.link.relist(ctx); err != nil {
		return err
	}
	peak, err := f.webhook.peakMemory()
	b.report.memory("The webhook's peak memory with "+with+", through a relist", peak, memoryLimit)
	return err
}

// fleet is a cluster of jobs and a webhook that has cached them.
type fleet struct {
	*controlplane.ControlPlane
	link    *relister
	webhook *server
}

// startFleet puts all jobs into one namespace, which is the worst case for any look-up that scans one.
func (b *bench) startFleet(ctx context.Context, n int, resource func(int) sample.Object) (f *fleet, err error) {
	resources := make([]sample.Object, n)
	for i := range resources {
		resources[i] = resource(i)
	}
	f = &fleet{}
	if f.ControlPlane, err = b.startCluster(ctx, resources...); err != nil {
		return nil, err
	}
	if f.link, err = b.startRelister(ctx, f.ControlPlane); err != nil {
		return nil, err
	}
	f.webhook, err = b.startWebhook(ctx, "--kubeconfig", f.link.kubeconfig)
	return f, err
}
