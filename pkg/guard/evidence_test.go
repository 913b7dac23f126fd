package guard_test

import (
	"cmp"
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

func drawWorld(t *rapid.T, c *fixture.Case) world {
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

func (w world) findings(t *testing.T, g *guard.Guard, sources guard.Sources) []rule.Finding {
	w.request.Sources = sources
	verdict := g.Validate(t.Context(), w.request)
	require.Empty(t, verdict.Failures)
	return verdict.Findings
}

// property tries every case, with random surroundings that are the same in each run.
func property(t *testing.T, policyFile string, holds func(*testing.T, *guard.Guard, surroundings)) {
	g, err := guard.Load([]byte(policyFile))
	require.NoError(t, err)
	all, err := cases()
	require.NoError(t, err)
	for seed, c := range all {
		s := rapid.Custom(func(t *rapid.T) surroundings { return drawSurroundings(t, drawWorld(t, c)) }).Example(seed)
		t.Run(c.String(), func(t *testing.T) { holds(t, g, s) })
	}
}

func TestAVerdictWithCachedNeighboursEqualsTheOneWithWholeOnes(t *testing.T) {
	property(t, customRules, func(t *testing.T, g *guard.Guard, s surroundings) {
		w := s.world
		whole := w.findings(t, g, guard.Sources{Fleet: w.index(func(r *api.Resource) *api.Resource { return r })})
		require.Equal(t, fmt.Sprint(whole), fmt.Sprint(w.findings(t, g, s.only(lookup.Fleet))))
	})
}

// A denial that only the failing source could have shown cannot stand. Every other one must.
func TestALookUpThatFailsLiftsNoDenialAndIsReported(t *testing.T) {
	failures, heldBySilence := map[lookup.Kind]int{}, 0
	property(t, "", func(t *testing.T, g *guard.Guard, s surroundings) {
		for _, s.failing = range everyKind {
			calls, held := checkOutages(t, g, s)
			failures[s.failing], heldBySilence = failures[s.failing]+calls, heldBySilence+held
		}
	})
	for _, kind := range everyKind {
		assert.Positive(t, failures[kind], "no case asks for %s", kind)
	}
	assert.Positive(t, heldBySilence, "no case has a job whose silence counts against it")
}

// checkOutages lets each call to the failing source go wrong in turn.
func checkOutages(t *testing.T, g *guard.Guard, s surroundings) (calls, heldBySilence int) {
	inUse, healthy, blind := lookup.Fleet|s.failing|s.others, s, s
	want := s.findings(t, g, healthy.only(inUse))
	if healthy.calls == 0 {
		return 0, 0
	}
	without := s.findings(t, g, blind.only(inUse&^s.failing|lookup.Fleet))
	// Where the spec points to a loss of state, and only the job could clear that, its silence does not.
	pointedTo := func(id string) bool {
		return denies(without, id) || (s.failing == lookup.Jobs && slices.ContainsFunc(without, func(f rule.Finding) bool {
			return f.Rule == id && (strings.Contains(f.Message, "without a checkpoint interval") || strings.Contains(f.Message, "no checkpoint to recover"))
		}))
	}
	for failAt := 1; failAt <= healthy.calls; failAt++ {
		down := s
		down.failAt = failAt
		got := s.findings(t, g, down.only(inUse))
		require.True(t, slices.ContainsFunc(got, func(f rule.Finding) bool { return f.Rule == "not-checked" }), "%v", got)
		// What a summary had no room for is unknown without the API server, and nothing is denied on a guess.
		if slices.ContainsFunc(s.neighbours, func(r *api.Resource) bool { return r.Summary().Cut() }) {
			continue
		}
		for _, id := range deniedBy(want) {
			require.True(t, denies(got, id) || !pointedTo(id), "a failure of %s lifts %s: %v", s.failing, id, got)
		}
		// Only its child knows whether an edit of a blue/green deployment restarts. Without it the edit is
		// taken as written, so what the other sources measured stands against it.
		asWritten := s.failing == lookup.Fleet && s.others != 0 && cmp.Or(s.request.Object, s.request.Old).Kind == api.KindBlueGreen
		for _, id := range deniedBy(got) {
			require.True(t, denies(want, id) || pointedTo(id) || asWritten, "a failure of %s causes %s: %v", s.failing, id, got)
			if s.failing == lookup.Jobs && !denies(without, id) {
				heldBySilence++
			}
		}
	}
	return healthy.calls, heldBySilence
}

func denies(findings []rule.Finding, id string) bool { return slices.Contains(deniedBy(findings), id) }
