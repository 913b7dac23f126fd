package reporter

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unique"

	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/flink-guard/flink-guard/internal/report"
	"github.com/flink-guard/flink-guard/internal/reporter/publish"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// lookUpTime bounds all the look-ups for one resource.
const lookUpTime = 10 * time.Second

// report brings a resource's gauges, Events and Report up to date. After an error in reading it, they stay as they were.
func (r *Reporter) report(ctx context.Context, ref api.Ref) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // One tenant's resource must not stop everyone's reports.
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	subject := publish.Resource{APIVersion: api.APIVersion, Kind: string(ref.Kind), Namespace: ref.Namespace, Name: ref.Name}
	resource, err := r.read(ctx, ref)
	if errors.Is(err, lookup.ErrAbsent) {
		// A Report that this process knows nothing of may be another installation's.
		if r.ledger.remove(ref) {
			_, err = r.publisher.Publish(ctx, subject, nil, nil)
			return err
		}
		return nil
	}
	if err != nil {
		return err
	}

	subject.UID = resource.Metadata.UID
	known := r.ledger.get(ref)
	stalledBefore := func() *publish.Finding { return known.stalled }
	if known.uid != subject.UID { // Nothing passes on from an earlier resource of the same name.
		known = entry{uid: subject.UID}
		stalledBefore = func() *publish.Finding { return r.publisher.Recall(ctx, subject, report.StalledJob) }
	}
	findings := r.judge(ctx, resource, &known, stalledBefore)
	r.ledger.set(ref, known) // before the writes, which may have to wait
	known.announced, err = r.publisher.Publish(ctx, subject, findings, known.announced)
	r.ledger.set(ref, known)
	return err
}

// read returns the whole of a resource, of which the cache has only a summary.
// One that is going away, or is outside the chosen namespaces, counts as absent.
func (r *Reporter) read(ctx context.Context, ref api.Ref) (*api.Resource, error) {
	view := r.Cache.View()
	namespace, err := view.Namespace(ctx, ref.Namespace)
	switch {
	case err != nil && !r.Namespaces.Empty():
		return nil, fmt.Errorf("reading its namespace: %w", err)
	case namespace.Terminating || !r.Namespaces.Matches(labels.Set(namespace.Labels)):
		return nil, lookup.ErrAbsent
	}
	resource, err := view.WholeResource(ctx, ref)
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading it: %w", err)
	case resource.Terminating():
		return nil, lookup.ErrAbsent
	}
	return resource, nil
}

// judge audits a resource, and notes in known what the gauges need.
func (r *Reporter) judge(ctx context.Context, resource *api.Resource, known *entry, stalledBefore func() *publish.Finding) []publish.Finding {
	ctx, cancel := context.WithTimeout(ctx, lookUpTime)
	defer cancel()
	view := r.Cache.View()
	sources := guard.Sources{Fleet: view, Cache: view, Objects: r.Objects, Secrets: r.Objects, Nodes: r.Objects, Jobs: r.Jobs}
	verdict := r.guard.Load().Validate(ctx, guard.Request{Operation: rule.Audit, Object: resource, Sources: sources, Now: time.Now()})
	for _, failure := range verdict.Failures {
		r.failed(ctx, failure.Err, zap.Stringer("resource", resource.Ref()), zap.String("rule", failure.Rule), zap.String("stack", failure.Stack))
	}

	slices.SortStableFunc(verdict.Findings, report.ByUrgency)
	var findings []publish.Finding
	for _, f := range verdict.Findings {
		findings = append(findings, published(f))
	}
	w := workload.Resolve(resource, sources.Evidence(ctx))
	findings, known.stalled = followCheckpoints(w, findings, stalledBefore)

	known.resourceVersion, known.version, known.findings = resource.Metadata.ResourceVersion, w.Version, make([]unique.Handle[outcome], len(findings))
	for i, f := range findings {
		known.findings[i] = unique.Make(outcome{f.Rule, f.Action})
	}
	return findings
}

// followCheckpoints gives the finding that the job is stalled, if it is. Silence is no sign of recovery, so a silent job keeps the one that it had.
func followCheckpoints(w *workload.Workload, findings []publish.Finding, before func() *publish.Finding) (all []publish.Finding, stalled *publish.Finding) {
	// A blue/green deployment's job is its child's, which has the gauge.
	if !w.Is(workload.Jobs) || !w.Stateful() || w.Resource.Kind == api.KindBlueGreen {
		return findings, nil
	}
	id := w.History().Job.ID
	if i := slices.IndexFunc(findings, func(f publish.Finding) bool { return f.Rule == report.StalledJob && f.Urgent }); i >= 0 {
		findings[i].JobID = id
		return findings, new(findings[i])
	}
	if upgrade.Held(w).Checkpoints().Stalled {
		return findings, &publish.Finding{JobID: id}
	}
	if _, outcome := upgrade.Running(w); outcome != lookup.Failed {
		return findings, nil
	}
	if stalled = before(); stalled == nil || stalled.JobID != id {
		return findings, nil
	}
	if stalled.Rule != "" {
		findings = slices.Insert(findings, 0, *stalled)
	}
	return findings, stalled
}

func published(f rule.Finding) publish.Finding {
	p := publish.Finding{Rule: f.Rule, Class: string(f.Class), Action: string(f.Action), Urgent: report.Emergency(f), Message: strings.ToValidUTF8(f.String(), "")}
	if f.Field.Path != "" {
		p.Field = f.Field.String()
	}
	if f.WouldDeny {
		p.Action = wouldDeny
	}
	switch {
	case f.Rule == "not-checked":
		p.Level = publish.Unchecked
	case f.Blocks():
		p.Level = publish.Fail
	case f.Action == rule.Warn:
		p.Level = publish.Warn
	}
	return p
}
