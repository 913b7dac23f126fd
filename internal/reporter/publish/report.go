package publish

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

const (
	reportVersion = "openreports.io/v1alpha1"
	// maxResults keeps a Report far below the size that etcd takes. Its summary counts all findings.
	maxResults = 100
)

// report is what is written of an OpenReports Report. That project's own
// types would link Kubernetes' core API, which slows the start of every command.
type report struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Metadata   metadata `json:"metadata"`
	Source     string   `json:"source"`
	Scope      Resource `json:"scope"`
	Summary    summary  `json:"summary"`
	Results    []result `json:"results"`
}

type summary struct {
	Pass  int `json:"pass"`
	Fail  int `json:"fail"`
	Warn  int `json:"warn"`
	Error int `json:"error"`
	Skip  int `json:"skip"`
}

type result struct {
	Source     string     `json:"source"`
	Policy     string     `json:"policy"`
	Category   string     `json:"category,omitempty"`
	Result     string     `json:"result"`
	Severity   string     `json:"severity"`
	Message    string     `json:"message"`
	Properties properties `json:"properties"`
	Timestamp  timestamp  `json:"timestamp"`
}

type properties struct {
	Action string `json:"action"`
	Field  string `json:"field,omitempty"`
	JobID  string `json:"jobId,omitempty"`
}

type timestamp struct {
	Seconds int64 `json:"seconds"`
	Nanos   int32 `json:"nanos"`
}

var severities = map[Level]string{Note: "info", Unchecked: "low", Warn: "medium", Fail: "high"}

const critical = "critical"

// finding is for a result that had an Event.
func (r result) finding() *Finding {
	f := &Finding{
		Rule: r.Policy, Class: r.Category, Action: r.Properties.Action, Level: Warn, Urgent: r.Severity == critical,
		Field: r.Properties.Field, JobID: r.Properties.JobID, Message: r.Message,
	}
	if r.Result == "fail" {
		f.Level = Fail
	}
	return f
}

func reportsPath(r Resource) string {
	return "/apis/" + reportVersion + "/namespaces/" + r.Namespace + "/reports"
}

// reportName is as in flink-guard-flinkdeployment-orders.
func reportName(r Resource) string {
	name := shorten(r.Name)
	if name != r.Name {
		name += fmt.Sprintf("-%016x", fingerprint("", r.Name))
	}
	return source + "-" + strings.ToLower(r.Kind) + "-" + name
}

// storedReport is nil if there is none. Reading it each time, and keeping no copy, is what
// lets a restart rewrite nothing, and restores a Report that someone has changed.
func (p *Publisher) storedReport(ctx context.Context, r Resource) (*report, error) {
	if !p.hasReports.Load() {
		return nil, nil
	}
	var stored report
	switch err := p.get(ctx, reportsPath(r)+"/"+reportName(r), &stored); {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading the Report: %w", err)
	}
	return &stored, nil
}

func (p *Publisher) writeReport(ctx context.Context, r Resource, findings []Finding, stored *report) error {
	if !p.hasReports.Load() || (stored == nil && len(findings) == 0) {
		return nil
	}
	var err error
	switch next, path := newReport(r, findings, stored), reportsPath(r)+"/"+reportName(r); {
	case len(findings) == 0:
		if err = p.write(ctx, "Report", http.MethodDelete, path, nil); apierrors.IsNotFound(err) {
			return nil // The garbage collector was faster.
		}
	case stored == nil:
		err = p.write(ctx, "Report", http.MethodPost, reportsPath(r), next)
	case !next.says(stored):
		err = p.write(ctx, "Report", http.MethodPut, path, next)
	}
	if err != nil {
		return fmt.Errorf("writing the Report: %w", err)
	}
	return nil
}

// newReport keeps the stored Report's labels and annotations, and the time at which each finding first appeared.
func newReport(r Resource, findings []Finding, stored *report) *report {
	if stored == nil {
		stored = &report{Metadata: metadata{Name: reportName(r), Labels: map[string]string{"app.kubernetes.io/managed-by": source}}}
	}
	next := &report{APIVersion: reportVersion, Kind: "Report", Metadata: stored.Metadata, Source: source, Scope: r}
	owner := r
	owner.Namespace = "" // An owner reference has none.
	next.Metadata.OwnerReferences = []Resource{owner}

	for _, f := range findings {
		one := result{
			Source: source, Policy: f.Rule, Category: f.Class, Severity: severities[f.Level], Message: f.Message,
			Properties: properties{Action: f.Action, Field: f.Field, JobID: f.JobID}, Timestamp: timestamp{Seconds: time.Now().Unix()},
		}
		if f.Urgent {
			one.Severity = critical
		}
		switch f.Level {
		case Fail:
			one.Result = "fail"
			next.Summary.Fail++
		case Unchecked:
			one.Result = "error"
			next.Summary.Error++
		case Warn:
			one.Result = "warn"
			next.Summary.Warn++
		case Note:
			one.Result = "skip"
			next.Summary.Skip++
		}
		if len(next.Results) < maxResults {
			if i := slices.IndexFunc(stored.Results, func(old result) bool { return old.Message == one.Message }); i >= 0 {
				one.Timestamp = stored.Results[i].Timestamp
			}
			next.Results = append(next.Results, one)
		}
	}
	return next
}

func (r *report) says(other *report) bool {
	return r.Scope == other.Scope && r.Summary == other.Summary && slices.Equal(r.Results, other.Results) &&
		slices.Equal(r.Metadata.OwnerReferences, other.Metadata.OwnerReferences)
}
