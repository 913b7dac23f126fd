// Package replay puts recorded steps to today's rules, with the evidence that the webhook would
// have had. It needs neither Java nor a cluster, and may import any package of the product.
package replay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/flink-guard/flink-guard/internal/evidence/job"
	"github.com/flink-guard/flink-guard/internal/evidence/operator"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/flinktest"
	"github.com/flink-guard/flink-guard/test/operator/bed"
	"github.com/flink-guard/flink-guard/test/operator/scenario"
)

type object = controlplane.Object

// ErrStale says that today's defaults would have given the operator another spec than the recorded one.
var ErrStale = errors.New("flink-guard now stores another spec than it did; record it again")

// Options say which evidence the rules get.
type Options struct {
	// NoREST withholds the running job's answers, like --flink-rest-url=off.
	NoREST bool
}

type player struct {
	Options
	guard *guard.Guard
	// records are flink-guard's annotations on each resource, as today's mutator would have left them.
	records map[string]map[string]string
}

// Verdicts judges each step of a recording. After an error it returns those of the steps before it.
func Verdicts(ctx context.Context, g *guard.Guard, recording scenario.Recording, o Options) ([]scenario.Verdict, error) {
	p := player{Options: o, guard: g, records: map[string]map[string]string{}}
	var verdicts []scenario.Verdict
	for i, record := range recording.Records {
		verdict, err := p.judge(ctx, record)
		if err != nil {
			return verdicts, fmt.Errorf("step %d: %w", i+1, err)
		}
		verdicts = append(verdicts, summarize(verdict))
	}
	return verdicts, nil
}

func (p *player) judge(ctx context.Context, record scenario.Record) (guard.Verdict, error) {
	if record.Target == "" {
		return guard.Verdict{}, nil
	}
	index := flinktest.NewCached()
	index.SetComplete()
	configMap := bed.OperatorConfigMap()
	index.SetOperator(operator.From(p.guard.Policy().Operator, &operator.ConfigMap{Labels: configMap.Labels, Data: configMap.Data}))
	req := guard.Request{Operation: rule.Create, Sources: guard.Sources{Fleet: index}, Now: record.Time, SkipNotes: true}
	for _, o := range record.Before {
		r, err := decode(p.withRecords(o, nil))
		if err != nil {
			return guard.Verdict{}, err
		}
		index.Put(r)
		index.SetNamespace(o.GetNamespace(), workload.Namespace{})
		if o.GetName() == record.Target {
			req.Operation, req.Old = rule.Update, r
		}
	}
	if !p.NoREST {
		server := httptest.NewServer(answers(record))
		defer server.Close()
		jobs, err := job.New(job.Options{URL: job.URL(server.URL + "/{namespace}/{name}")})
		if err != nil {
			return guard.Verdict{}, err
		}
		req.Sources.Jobs = jobs
	}
	switch step := record.Step; {
	case step.Delete != "":
		req.Operation, req.Foreground = rule.Delete, step.Delete == "Foreground"
		return p.guard.Validate(ctx, req), nil
	case step.Scale != 0:
		req.Object = req.Old.Scaled(int64(step.Scale))
		return p.guard.Validate(ctx, req), nil
	}
	return p.write(ctx, req, record)
}

func (p *player) write(ctx context.Context, req guard.Request, record scenario.Record) (_ guard.Verdict, err error) {
	sent := record.Sent
	if req.Old != nil {
		sent = p.withRecords(sent, record.Step.Annotations)
	}
	if req.Object, err = decode(sent); err != nil {
		return guard.Verdict{}, err
	}
	mutation := p.guard.Mutate(ctx, req)
	stored, err := patched(sent, mutation.Plan.Patch())
	if err != nil {
		return guard.Verdict{}, err
	}
	if !record.Step.DryRun {
		if !reflect.DeepEqual(stored.Object["spec"], record.Stored.Object["spec"]) {
			return guard.Verdict{}, fmt.Errorf("%w: %s", ErrStale, mutation.Plan.Patch())
		}
		p.records[record.Target] = stored.GetAnnotations()
	}
	return p.guard.Validate(ctx, mutation.Request()), nil
}

// withRecords gives an object today's records in place of the recorded ones, but for those that the user wrote.
func (p *player) withRecords(o *object, written scenario.Fields) *object {
	records, known := p.records[o.GetName()]
	if !known {
		return o
	}
	annotations := map[string]string{}
	maps.Copy(annotations, o.GetAnnotations())
	ours := func(key string) bool {
		_, byUser := written[key]
		return !byUser && strings.HasPrefix(key, "flink-guard.io/") && key != "flink-guard.io/acknowledge"
	}
	maps.DeleteFunc(annotations, func(key, _ string) bool { return ours(key) })
	for key, value := range records {
		if ours(key) {
			annotations[key] = value
		}
	}
	o = o.DeepCopy()
	o.SetAnnotations(annotations)
	return o
}

func decode(o *object) (*api.Resource, error) {
	text, err := o.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return api.Decode(text)
}

func patched(o *object, patch []byte) (*object, error) {
	if len(patch) == 0 {
		return o, nil
	}
	operations, err := jsonpatch.DecodePatch(patch)
	if err != nil {
		return nil, err
	}
	text, err := o.MarshalJSON()
	if err != nil {
		return nil, err
	}
	if text, err = operations.Apply(text); err != nil {
		return nil, err
	}
	return controlplane.Parse(string(text))
}

// answers serves what the JobManagers said before the step.
func answers(record scenario.Record) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, path, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		answer, found := record.REST[path]
		if !found {
			w.WriteHeader(http.StatusBadGateway)
		}
		_, _ = w.Write(answer) // The client reports an answer that is cut short.
	})
}

func summarize(verdict guard.Verdict) scenario.Verdict {
	var v scenario.Verdict
	for _, finding := range verdict.Findings {
		ids := &v.Warned
		if finding.Denies() {
			ids = &v.Denied
			v.Message += finding.String() + "\n"
		}
		if !slices.Contains(*ids, finding.Rule) {
			*ids = append(*ids, finding.Rule)
		}
	}
	return v
}
