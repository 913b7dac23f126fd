package guard_test

import (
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
	"github.com/flink-guard/flink-guard/internal/evidence/objects"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/fixture"
)

// The cases are the rules' fixtures that have neighbours, other objects or an old version. Neighbours get
// random keys that a summary keeps, leaves out or has no room for.
var cases = sync.OnceValues(func() ([]*fixture.Case, error) {
	suite, err := fixture.Load("../rules/testdata")
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(suite.All(), func(c *fixture.Case) bool { return len(c.Neighbours)+len(c.Objects) == 0 && c.Old == nil }), nil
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
	objects    *objects.Files
}

func drawWorld(t *rapid.T) world {
	all, err := cases()
	require.NoError(t, err)
	// First the rule, so that one with few cases is drawn as often as any.
	id := rapid.SampledFrom(slices.CompactFunc(slices.Clone(all), func(a, b *fixture.Case) bool { return a.Rule == b.Rule })).Draw(t, "rule").Rule
	c := rapid.SampledFrom(slices.DeleteFunc(slices.Clone(all), func(c *fixture.Case) bool { return c.Rule != id })).Draw(t, "case")
	decode := func(o fixture.Object) *api.Resource {
		if o == nil {
			return nil
		}
		r, err := api.Decode(o.JSON())
		require.NoError(t, err)
		return r
	}
	w := world{request: guard.Request{Object: decode(c.Object), Old: decode(c.Old), WholeCommit: true}, objects: objects.NewFiles()}
	for _, object := range c.Objects {
		require.NoError(t, w.objects.Add(object.JSON(), c.Subject().Ref().Namespace))
	}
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

func (w world) findings(t *rapid.T, g *guard.Guard, sources guard.Sources) []rule.Finding {
	w.request.Sources = sources
	verdict := g.Validate(t.Context(), w.request)
	require.Empty(t, verdict.Failures)
	return verdict.Findings
}

func property(t *testing.T, policyFile, checks string, holds func(*rapid.T, *guard.Guard, world)) {
	require.NoError(t, errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", checks), flag.Set("rapid.nofailfile", "true")))
	g, err := guard.Load([]byte(policyFile))
	require.NoError(t, err)
	rapid.Check(t, func(t *rapid.T) { holds(t, g, drawWorld(t)) })
}

func TestAVerdictWithCachedNeighboursEqualsTheOneWithWholeOnes(t *testing.T) {
	property(t, customRules, "1500", func(t *rapid.T, g *guard.Guard, w world) {
		whole := w.findings(t, g, guard.Sources{Fleet: w.index(func(r *api.Resource) *api.Resource { return r })})
		require.Equal(t, fmt.Sprint(whole), fmt.Sprint(w.findings(t, g, (&surroundings{world: w}).only(lookup.Fleet))))
	})
}

// A denial that only the failing source could have shown cannot stand. Every other one must.
func TestALookUpThatFailsLiftsNoDenialAndIsReported(t *testing.T) {
	const all = ^lookup.Kind(0)
	failures, heldBySilence := map[lookup.Kind]int{}, false
	property(t, "", "4000", func(t *rapid.T, g *guard.Guard, w world) {
		s := drawSurroundings(t, w)
		s.failing, s.staysDown = rapid.SampledFrom(everyKind).Draw(t, "source"), rapid.Bool().Draw(t, "stays down")
		inUse := lookup.Fleet | s.failing | rapid.SampledFrom([]lookup.Kind{0, lookup.Jobs, all}).Draw(t, "others")
		healthy, blind := s, s
		want, without := w.findings(t, g, healthy.only(inUse)), w.findings(t, g, blind.only(inUse&^s.failing|lookup.Fleet))
		// Where the spec points to a loss of state, and only the job could clear that, its silence does not.
		silent := s.failing == lookup.Jobs && w.request.Old != nil && w.request.Old.Status.Job.Running()
		pointedTo := func(id string) bool {
			return denies(without, id) || (silent && slices.ContainsFunc(without, func(f rule.Finding) bool {
				return f.Rule == id && strings.Contains(f.Message, "without a checkpoint interval")
			}))
		}
		for failAt := 1; failAt <= healthy.calls; failAt++ {
			down := s
			down.failAt = failAt
			got := w.findings(t, g, down.only(inUse))
			failures[s.failing]++
			require.True(t, slices.ContainsFunc(got, func(f rule.Finding) bool { return f.Rule == "not-checked" }), "%v", got)
			// What a summary had no room for is unknown without the API server, and nothing is denied on a guess.
			if slices.ContainsFunc(w.neighbours, func(r *api.Resource) bool { return r.Summary().TooLarge() }) {
				continue
			}
			for _, f := range want {
				if f.Denies() && pointedTo(f.Rule) {
					require.True(t, denies(got, f.Rule), "%v is lifted: %v", f, got)
					heldBySilence = heldBySilence || !denies(without, f.Rule)
				}
			}
			for _, f := range got {
				require.True(t, !f.Denies() || denies(want, f.Rule) || pointedTo(f.Rule), "the failure caused %v", f)
			}
		}
	})
	for _, kind := range everyKind {
		assert.Greater(t, failures[kind], 3, "too few of the cases ask for %s", kind)
	}
	assert.True(t, heldBySilence, "no case has a job whose silence counts against it")
}

func denies(findings []rule.Finding, id string) bool { return slices.Contains(deniedBy(findings), id) }
