// Package health_test holds flink-guard wait to real deploys: replayed, and on a real API server.
package health_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/evidence/job"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/health"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/health/cases"
)

// namespace has the resources of a case. Without any, it cannot tell what else there is.
type namespace struct {
	workload.UnknownFleet
	resources map[api.Ref]*api.Resource
}

func (n namespace) Resource(_ context.Context, ref api.Ref) (*api.Resource, error) {
	switch {
	case len(n.resources) == 0:
		return nil, lookup.ErrUnknown
	case n.resources[ref] == nil:
		return nil, lookup.ErrAbsent
	}
	return n.resources[ref], nil
}

func resolve(t *testing.T, c cases.Case) *workload.Workload {
	decode := func(object *controlplane.Object) *api.Resource {
		text, err := json.Marshal(object)
		require.NoError(t, err)
		r, err := api.Decode(text)
		require.NoError(t, err)
		return r
	}
	fleet := namespace{resources: map[api.Ref]*api.Resource{}}
	for _, object := range c.Namespace {
		r := decode(object)
		fleet.resources[r.Ref()] = r
	}
	return workload.Resolve(decode(c.Object), workload.Among(t.Context(), fleet))
}

// jobsOf serves the answers that a case has. For a case without any, no job is asked.
func jobsOf(t *testing.T, c cases.Case) (jobs *job.Client, stop func()) {
	url, stop := job.Off, func() {}
	if c.Namespace != nil {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if answer, found := c.REST[strings.TrimPrefix(r.URL.Path, "/")]; found {
				_, _ = w.Write(answer)
			} else {
				w.WriteHeader(http.StatusBadGateway)
			}
		}))
		url, stop = job.URL(server.URL+"/{name}"), server.Close
	}
	jobs, err := job.New(job.Options{URL: url})
	require.NoError(t, err)
	return jobs, stop
}

// follow gives what a wait would end with if the case stayed as it is for some time. It is Progressing if the time is up.
func follow(t *testing.T, c cases.Case, lasting time.Duration) health.Verdict {
	jobs, stop := jobsOf(t, c)
	defer stop()
	deploy, w := health.Deploy{Jobs: jobs}, resolve(t, c)
	deploy.Look(t.Context(), w, c.Time)
	v, final := deploy.Look(t.Context(), w, c.Time.Add(lasting))
	if !final {
		v.Phase = health.Progressing
	}
	return v
}

var phases = map[string]health.Phase{
	cases.Healthy: health.Healthy, cases.Suspended: health.Suspended, cases.Progressing: health.Progressing, cases.Degraded: health.Failed,
}

func TestWhatWaitMakesOfAStatusAlone(t *testing.T) {
	var missed []string
	for _, c := range cases.Statuses(t) {
		if v := follow(t, c, time.Hour); c.LooksWell() {
			assert.Contains(t, v.Caveat, "the job was not asked", c.Name)
		} else if c.Truth == cases.Degraded && v.Phase == health.Progressing {
			missed = append(missed, c.Name[:len("line NN")])
		} else {
			assert.Equal(t, phases[c.Truth], v.Phase, "%s: %s", c.Name, v.Reason)
		}
	}
	// Only the child shows the one, and only the job's REST API the other.
	assert.Equal(t, []string{"line 49", "line 54"}, missed)
}

func TestWaitOnTheRecordings(t *testing.T) {
	counts := map[string]int{}
	for _, c := range cases.Recorded(t) {
		v := follow(t, c, time.Hour)
		switch c.Truth {
		case cases.Degraded, cases.Doomed:
			assert.Contains(t, []health.Phase{health.Failed, health.Progressing}, v.Phase, "%s: %s", c.Name, v.Reason)
			if v.Phase == health.Failed {
				assert.NotEmpty(t, health.WayBack(resolve(t, c), v), c.Name)
			} else if c.Truth == cases.Degraded {
				t.Logf("the time would run out on %s: %s", c.Name, v.Reason)
			}
		case cases.Progressing: // The operator acts on a spec within seconds.
			v = follow(t, c, 20*time.Second)
			fallthrough
		default:
			assert.Equal(t, phases[c.Truth], v.Phase, "%s: %s", c.Name, v.Reason)
		}
		counts[c.Truth+" -> "+v.Phase.String()]++
	}
	t.Log(counts)
}
