// Package publish writes the findings on a resource into the cluster, as Events and as an
// OpenReports Report. It writes only what has changed, at a bounded rate, and can write
// nothing else. It imports nothing of the project.
package publish

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"net/http"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"golang.org/x/time/rate"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// source is how Events and Reports name their author.
const source = "flink-guard"

// Resource is what findings are about. It is written as an object reference.
type Resource struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
	UID        string `json:"uid"`
}

// Level is how bad a finding is.
type Level uint8

// The levels.
const (
	Note Level = iota
	// Unchecked says that some evidence could not be read. That happens during any restart, so it gets no Event.
	Unchecked
	Warn
	// Fail is what the policy denies, or would deny if it were enforced.
	Fail
)

// Finding is one problem of a resource.
type Finding struct {
	Rule, Class string
	// Action is the word that the gauges use, such as "warn".
	Action string
	Level  Level
	// Urgent says that the harm is being done now.
	Urgent bool
	Field  string
	// JobID is set if the finding is about one run of the job.
	JobID string
	// Message is the whole finding on one line. It must not change while the problem does not.
	Message string
}

// Announced stands for the findings on a resource that have had their Event. It is nil if that is not known.
type Announced []uint64

func fingerprint(uid, message string) uint64 {
	hash := fnv.New64a()
	fmt.Fprint(hash, uid, "\n", message)
	return hash.Sum64()
}

// Publisher is safe for concurrent use.
type Publisher struct {
	api        *rest.RESTClient
	writes     *rate.Limiter
	wrote      func(kind string, err error)
	hasReports atomic.Bool
}

// New returns a publisher, which calls wrote after each write with "Event" or "Report". It sends nothing yet.
func New(config *rest.Config, writesPerSecond float64, wrote func(kind string, err error)) (*Publisher, error) {
	config = dynamic.ConfigFor(config)
	config.AcceptContentTypes, config.QPS = "application/json", -1
	api, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("configuring the Kubernetes client: %w", err)
	}
	return &Publisher{api: api, writes: rate.NewLimiter(rate.Limit(writesPerSecond), 1), wrote: wrote}, nil
}

// Discover finds out whether the Report CRD is installed. Until it is, only Events are written.
func (p *Publisher) Discover(ctx context.Context) (installed bool, err error) {
	var group struct {
		Resources []struct {
			Name string `json:"name"`
		} `json:"resources"`
	}
	if err := p.get(ctx, "/apis/"+reportVersion, &group); err != nil && !apierrors.IsNotFound(err) {
		return p.hasReports.Load(), fmt.Errorf("looking for the Report CRD: %w", err)
	}
	for _, resource := range group.Resources {
		installed = installed || resource.Name == "reports"
	}
	p.hasReports.Store(installed)
	return installed, nil
}

// Publish makes the Report on a resource say these findings, and writes an Event for each
// new one. It returns what to pass as before next time, even with an error.
func (p *Publisher) Publish(ctx context.Context, r Resource, findings []Finding, before Announced) (Announced, error) {
	stored, reportErr := p.storedReport(ctx, r)
	if reportErr != nil && before == nil {
		return nil, reportErr // The Report may say that they have been announced.
	}
	watched := before != nil
	if !watched && stored != nil && stored.Scope == r {
		for _, result := range stored.Results {
			before = append(before, fingerprint(r.UID, result.Message))
		}
	}
	announced, eventErr := p.announce(ctx, r, findings, before, watched)
	if reportErr == nil {
		reportErr = p.writeReport(ctx, r, findings, stored)
	}
	return announced, errors.Join(eventErr, reportErr)
}

// Recall gives a rule's finding as the stored Report on a resource has it, or nil. Publish reports a Report that cannot be read.
func (p *Publisher) Recall(ctx context.Context, r Resource, rule string) *Finding {
	stored, _ := p.storedReport(ctx, r)
	if stored == nil || stored.Scope != r {
		return nil
	}
	for _, result := range stored.Results {
		if result.Policy == rule {
			return result.finding()
		}
	}
	return nil
}

func (p *Publisher) get(ctx context.Context, path string, into any) error {
	body, err := p.api.Get().AbsPath(path).Do(ctx).Raw()
	if err != nil {
		return err
	}
	return json.Unmarshal(body, into)
}

func (p *Publisher) write(ctx context.Context, kind, method, path string, object any) error {
	request := p.api.Verb(method).AbsPath(path).SetHeader("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.SetHeader("Content-Type", string(types.MergePatchType))
	}
	if object != nil {
		body, err := json.Marshal(object)
		if err != nil {
			return err
		}
		request.Param("fieldManager", source).Body(body)
	}
	if err := p.writes.Wait(ctx); err != nil {
		return err
	}
	err := request.Do(ctx).Error()
	if !apierrors.IsAlreadyExists(err) {
		p.wrote(kind, err)
	}
	return err
}

type metadata struct {
	Name            string            `json:"name"`
	ResourceVersion string            `json:"resourceVersion,omitempty"`
	Labels          map[string]string `json:"labels,omitempty"`
	Annotations     map[string]string `json:"annotations,omitempty"`
	OwnerReferences []Resource        `json:"ownerReferences,omitempty"`
}
