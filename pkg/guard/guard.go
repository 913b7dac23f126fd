// Package guard is the one pipeline that every front end calls: defaults, rules, the ratchet that
// admits old problems, and acknowledgements. It does no I/O of its own.
// It may import pkg/defaults, pkg/rules and the packages below them.
package guard

import (
	"context"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/pkg/rules"
)

// Guard judges requests under one policy. It is safe for concurrent use.
type Guard struct {
	rules  []rule.Rule
	policy *policy.Policy
	// builtIn has the built-in rules by id. A custom rule may have the id of one that a later release added.
	builtIn map[string]*rule.Rule
	// checks has the rules in the order in which they run, under each profile.
	checks map[rule.Profile][]check
}

// Load makes a guard with the built-in rules, from the contents of a policy file. An empty file is the default policy.
func Load(policyFile []byte) (*Guard, error) {
	builtIn := rules.All()
	p, err := policy.Parse(policyFile, builtIn)
	if err != nil {
		return nil, err
	}
	return New(builtIn, p), nil
}

// New joins some built-in rules with the policy's own.
func New(builtIn []rule.Rule, p *policy.Policy) *Guard {
	g := &Guard{rules: slices.Concat(builtIn, p.CustomRules()), policy: p, builtIn: map[string]*rule.Rule{}, checks: map[rule.Profile][]check{}}
	for i := range g.rules {
		r := &g.rules[i]
		if r.Class != rule.Custom {
			g.builtIn[r.ID] = r
		}
		for _, profile := range policy.ProfileChoices {
			g.checks[profile] = append(g.checks[profile], g.check(r, profile))
		}
	}
	return g
}

// Policy is the policy that g applies.
func (g *Guard) Policy() *policy.Policy { return g.policy }

// Rules are the built-in rules and then the policy's own. Callers must not change them.
func (g *Guard) Rules() []rule.Rule { return g.rules }

// Review runs the whole pipeline, as the API server does when it calls both webhooks.
func (g *Guard) Review(ctx context.Context, req Request) Verdict {
	return g.Validate(ctx, g.Mutate(ctx, req).Request())
}

// Mutation is the outcome of the first half of the pipeline.
type Mutation struct {
	Plan defaults.Plan
	sent Request
}

// Request is what Validate is to judge next: the object with the Plan carried out.
func (m Mutation) Request() Request {
	req := m.sent
	req.Object, req.Sent = m.Plan.Apply(req.Object), req.Object
	return req
}

// Mutate is the first half of the pipeline. It plans the defaults of a Create or an Update.
func (g *Guard) Mutate(ctx context.Context, req Request) Mutation {
	m := Mutation{sent: req}
	if (req.Operation == rule.Create || req.Operation == rule.Update) && req.judged() && !req.NoDefaults {
		e := g.begin(ctx, req)
		m.Plan = e.planDefaults(e.settings)
	}
	return m
}

// Validate is the second half of the pipeline. It judges an object that has been given its defaults.
func (g *Guard) Validate(ctx context.Context, req Request) Verdict {
	if !req.judged() {
		return Verdict{}
	}
	return g.confirm(ctx, req).conclude()
}
