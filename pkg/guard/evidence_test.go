package guard_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/fixture"
)

// The cases are the rules' fixtures that have neighbours or an old version, over applications, session jobs
// and blue/green deployments, with random keys added that a summary keeps, leaves out or has no room for.
var cases = sync.OnceValues(func() ([]*fixture.Case, error) {
	suite, err := fixture.Load("../rules/testdata")
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(suite.All(), func(c *fixture.Case) bool { return c.Only == fixture.File || len(c.Neighbours) == 0 }), nil
})

var awkwardKeys = []fixture.Object{
	{},
	{"env.java.opts.all": "-Dmode=fast"},
	{"plugin.option": "on", "s3.secret-key": "hunter2"},
	{"pipeline.global-job-parameters": "query:" + strings.Repeat("x", 10_000)},
	{"pipeline.jobvertex-parallelism-overrides": strings.Repeat("a:1,", 1000) + "b:2"},
	{"io.tmp.dirs": strings.Repeat("/a", 900), "env.log.dir": strings.Repeat("/b", 900), "web.upload.dir": strings.Repeat("/c", 900)},
}

const customRules = `customRules:
- {id: no-java-options, expression: "!('env.java.opts.all' in config)"}
- {id: no-plugin, expression: "!config.exists(key, key.startsWith('plugin.'))"}
- {id: no-parameters, expression: "config[?'pipeline.global-job-parameters'].orValue('') == ''"}`

// world is a request and the cluster around it.
type world struct {
	request    guard.Request
	neighbours []*api.Resource
}

func drawWorld(t *rapid.T) world {
	all, err := cases()
	require.NoError(t, err)
	c := rapid.SampledFrom(all).Draw(t, "case")
	decode := func(o fixture.Object) *api.Resource {
		if o == nil {
			return nil
		}
		r, err := api.Decode(o.JSON())
		require.NoError(t, err)
		return r
	}
	w := world{request: guard.Request{Object: decode(c.Object), Old: decode(c.Old)}}
	switch {
	case c.Object == nil:
		w.request.Operation = rule.Delete
	case c.Old != nil:
		w.request.Operation, w.request.Object.Status = rule.Update, w.request.Old.Status
	}
	for _, neighbour := range c.Neighbours {
		keys := rapid.SampledFrom(awkwardKeys).Draw(t, "keys")
		w.neighbours = append(w.neighbours, decode(neighbour.Patched(fixture.Object{"flinkConfiguration": keys})))
	}
	return w
}

func (w world) index(keep func(*api.Resource) *api.Resource) *fleet.Index {
	index := fleet.NewIndex()
	index.SetComplete()
	for _, r := range w.neighbours {
		index.Put(keep(r))
	}
	return index
}

// server stands for the API server behind a cache. Its failAt'th read fails, and so do all after it if it stays down.
type server struct {
	*fleet.Index
	world
	reads, failAt int
	staysDown     bool
	failed        bool
}

func (s *server) read() error {
	if s.reads++; s.reads == s.failAt || (s.failed && s.staysDown) {
		s.failed = true
		return errors.New("the API server did not answer")
	}
	return nil
}

func (s *server) WholeResource(_ context.Context, ref api.Ref) (*api.Resource, error) {
	if err := s.read(); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(s.neighbours, func(r *api.Resource) bool { return r.Ref() == ref }); i >= 0 {
		return s.neighbours[i], nil
	}
	return nil, lookup.ErrAbsent
}

func (s *server) Reread(context.Context, []api.Ref) (bool, []lookup.Failure) {
	if err := s.read(); err != nil {
		return false, []lookup.Failure{{What: "the latest version", Err: err}}
	}
	return false, nil
}

func (w world) findings(t *rapid.T, g *guard.Guard, sources guard.Sources) []rule.Finding {
	w.request.Sources = sources
	verdict := g.Validate(t.Context(), w.request)
	require.Empty(t, verdict.Failures)
	return verdict.Findings
}

func property(t *testing.T, policyFile string, holds func(*rapid.T, *guard.Guard, world)) {
	require.NoError(t, errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1500"), flag.Set("rapid.nofailfile", "true")))
	g, err := guard.Load([]byte(policyFile))
	require.NoError(t, err)
	rapid.Check(t, func(t *rapid.T) { holds(t, g, drawWorld(t)) })
}

func TestAVerdictWithCachedNeighboursEqualsTheOneWithWholeOnes(t *testing.T) {
	property(t, customRules, func(t *rapid.T, g *guard.Guard, w world) {
		whole := w.findings(t, g, guard.Sources{Fleet: w.index(func(r *api.Resource) *api.Resource { return r })})
		require.Equal(t, fmt.Sprint(whole), fmt.Sprint(w.findings(t, g, (&server{world: w}).sources())))
	})
}

func TestALookUpThatFailsLiftsNoDenialAndIsReported(t *testing.T) {
	failures := 0
	property(t, "", func(t *rapid.T, g *guard.Guard, w world) {
		healthy := &server{world: w}
		want := w.findings(t, g, healthy.sources())
		for failAt := 1; failAt <= healthy.reads; failAt++ {
			failures++
			got := w.findings(t, g, (&server{world: w, failAt: failAt, staysDown: rapid.Bool().Draw(t, "stays down")}).sources())
			require.True(t, slices.ContainsFunc(got, func(f rule.Finding) bool { return f.Rule == "not-checked" }), "%v", got)
			// What a summary had no room for is unknown without the API server, and nothing is denied on a guess.
			if !slices.ContainsFunc(w.neighbours, func(r *api.Resource) bool { return r.Summary().Cut() }) {
				require.Equal(t, deniedBy(want), deniedBy(got))
			}
		}
	})
	assert.Greater(t, failures, 300, "too few of the cases read anything")
}

func deniedBy(findings []rule.Finding) (ids []string) {
	for _, f := range findings {
		if f.Denies() {
			ids = append(ids, f.Rule)
		}
	}
	return ids
}

func (s *server) sources() guard.Sources {
	s.Index = s.index((*api.Resource).Summary)
	return guard.Sources{Fleet: s, Cache: s}
}
