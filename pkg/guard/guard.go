// Package guard is the one pipeline that every front end calls: defaults, rules, the ratchet that
// admits old problems, and acknowledgements. It does no I/O of its own.
// It may import pkg/defaults, pkg/rules and the packages below them.
package guard

import (
	"context"
	"fmt"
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
	byID   map[string]*rule.Rule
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
	return New(builtIn, p)
}

// New joins some built-in rules with the policy's own.
func New(builtIn []rule.Rule, p *policy.Policy) (*Guard, error) {
	g := &Guard{rules: slices.Concat(builtIn, p.CustomRules()), policy: p, checks: map[rule.Profile][]check{}}
	g.byID = make(map[string]*rule.Rule, len(g.rules))
	for i, r := range g.rules {
		if g.byID[r.ID] != nil {
			return nil, fmt.Errorf("two rules have the id %q", r.ID)
		}
		g.byID[r.ID] = &g.rules[i]
	}
	for _, profile := range policy.ProfileChoices {
		for i := range g.rules {
			g.checks[profile] = append(g.checks[profile], check{Rule: &g.rules[i], action: g.rules[i].Action(profile)})
		}
	}
	return g, nil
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
	// Verdict has the warnings about the object as it was sent. It never denies.
	Verdict Verdict

	sent Request
}

// Request is what Validate is to judge next: the object with the Plan carried out. Its verdict will include m's.
func (m Mutation) Request() Request {
	req := m.sent
	req.Object, req.submitted = m.Plan.Apply(req.Object), m.Verdict
	return req
}

// Mutate is the first half of the pipeline. It plans the defaults of a Create or an Update.
func (g *Guard) Mutate(ctx context.Context, req Request) Mutation {
	m := Mutation{sent: req}
	if (req.Operation != rule.Create && req.Operation != rule.Update) || !req.judged() {
		return m
	}
	if req.Operation == rule.Create {
		req.Operation = rule.Submit
	}
	// Only an object that comes with a list of defaults of its own says anything that the Plan would hide.
	judgedAsSent := req.Operation == rule.Submit && req.Object.Annotations().Defaulted != ""
	if req.NoDefaults && !judgedAsSent {
		return m
	}
	e := g.begin(ctx, req)
	m.Plan = e.planDefaults(e.settings)
	if judgedAsSent {
		e.applyRules()
		m.Verdict = e.conclude()
	}
	return m
}

// Validate is the second half of the pipeline. It judges an object that has been given its defaults.
func (g *Guard) Validate(ctx context.Context, req Request) Verdict {
	if !req.judged() {
		return Verdict{}
	}
	verdict := g.confirm(ctx, req).conclude()
	verdict.join(req.submitted)
	return verdict
}
