package reporter

import (
	"sync"
	"unique"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/flink-guard/flink-guard/internal/reporter/publish"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

// wouldDeny is the action of a finding that only the policy's warn mode keeps from being denied.
const wouldDeny = "would-deny"

// ledger is what the reporter remembers of each resource. As a prometheus.Collector it counts
// that anew at each scrape, so a series ends with the last finding that it counts.
type ledger struct {
	mu      sync.Mutex
	entries map[api.Ref]entry
}

// entry is kept small, and holds no message: there may be tens of thousands.
type entry struct {
	uid, resourceVersion string
	version              release.Version
	findings             []unique.Handle[outcome]
	announced            publish.Announced
	// stalled is set while the job has stopped checkpointing. It is empty but for its JobID if the policy hides the finding.
	stalled *publish.Finding
}

type outcome struct{ rule, action string }

func newLedger() *ledger { return &ledger{entries: map[api.Ref]entry{}} }

func (f *ledger) get(ref api.Ref) entry {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.entries[ref]
}

func (f *ledger) set(ref api.Ref, e entry) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.entries[ref] = e
}

func (f *ledger) remove(ref api.Ref) (wasThere bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, wasThere = f.entries[ref]
	delete(f.entries, ref)
	return wasThere
}

// Describe sends nothing, which leaves the collector unchecked.
func (*ledger) Describe(chan<- *prometheus.Desc) {}

// Collect sends the fleet's gauges.
func (f *ledger) Collect(to chan<- prometheus.Metric) {
	findings, resources, stalled := f.count()
	findings.send(to, "flink_guard_fleet_findings", "Findings on stored resources.", "namespace", "rule", "action")
	resources.send(to, "flink_guard_fleet_resources", "Flink resources that have been judged.", "namespace", "kind", "flink_version")
	stalled.send(to, "flink_guard_job_checkpoints_stalled", "1 for each stateful job that has stopped checkpointing.", "namespace", "kind", "name")
}

func (f *ledger) count() (findings, resources, stalled gauge) {
	findings, resources, stalled = gauge{}, gauge{}, gauge{}
	f.mu.Lock()
	defer f.mu.Unlock()
	for ref, e := range f.entries {
		for _, found := range e.findings {
			findings[[3]string{ref.Namespace, found.Value().rule, found.Value().action}]++
		}
		version := "unknown"
		if e.version.Known() {
			version = e.version.String()
		}
		resources[[3]string{ref.Namespace, string(ref.Kind), version}]++
		if e.stalled != nil {
			stalled[[3]string{ref.Namespace, string(ref.Kind), ref.Name}] = 1
		}
	}
	return findings, resources, stalled
}

// gauge has a value for each set of three labels.
type gauge map[[3]string]float64

func (g gauge) send(to chan<- prometheus.Metric, name, help string, labelNames ...string) {
	description := prometheus.NewDesc(name, help, labelNames, nil)
	for labels, value := range g {
		to <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, value, labels[:]...)
	}
}
