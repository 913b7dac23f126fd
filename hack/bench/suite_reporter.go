package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/job/flinkrest"
	"github.com/flink-guard/flink-guard/test/sample"
)

var reporterResources = pflag.Int("reporter-resources", 20000, "how many resources the reporter watches")

// reporter measures the reporter's memory while it judges every job of a large cluster, asks each, and writes a Report on each.
func (b *bench) reporter(ctx context.Context) error {
	jobs := flinkrest.Start()
	defer jobs.Close()
	resources := make([]sample.Object, *reporterResources)
	for i := range resources {
		resources[i] = numbered(i)
		// It takes no checkpoints, which gives it a finding.
		jobs.Set(sample.Namespace, sample.At(resources[i], "metadata")["name"].(string), flinkrest.Job{})
	}
	cp, err := b.startCluster(ctx, resources...)
	if err != nil {
		return err
	}
	crd := controlplane.Path("test", "reporter", "testdata", "reports.yaml")
	address, err := freeAddress()
	if err := errors.Join(err, cp.Kubectl("", "apply", "-f", crd).Err(), cp.Kubectl("", "wait", "--for=condition=Established", "-f", crd).Err()); err != nil {
		return err
	}

	var metrics string
	scrape := func() (err error) {
		metrics, err = controlplane.ReadURL(ctx, "http://"+address+"/metrics")
		return err
	}
	reporter, err := b.serve(ctx, address, scrape, b.programs["flink-guard"], "report", "--kubeconfig", cp.Kubeconfig,
		"--metrics-bind-address", address, "--flink-rest-url", jobs.Template(), "--writes-per-second", "1000")
	if err != nil {
		return err
	}
	for strings.Contains(metrics, "\nflink_guard_reporter_last_pass_timestamp_seconds 0\n") {
		time.Sleep(2 * time.Second)
		if err := scrape(); err != nil {
			return err
		}
	}
	if !strings.Contains(metrics, fmt.Sprintf(`{kind="Report",result="success"} %d`+"\n", len(resources))) {
		return fmt.Errorf("the reporter did not write one Report for each resource:\n%s", metrics)
	}
	peak, err := reporter.peakMemory()
	if err != nil {
		return err
	}
	b.report.memory(fmt.Sprintf("Peak memory of the reporter with %d resources of 14 KB, through its first pass", len(resources)), peak, memoryLimit)
	return nil
}
