package guard

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/pkg/rules"
)

// Stage runs rehearsals.
type Stage interface {
	// Outcome finds or starts the pod for a change, and does not wait for it.
	Outcome(ctx context.Context, plan rehearsal.Plan) rehearsal.Outcome
}

// Rehearse judges a write by its rehearsal, beside Validate. The verdict has only what the rehearsal adds.
// A write that Validate denies gets no pod, and the same denials.
func (g *Guard) Rehearse(ctx context.Context, req Request, stage Stage) Verdict {
	if (req.Operation != rule.Create && req.Operation != rule.Update) || !req.judged() {
		return Verdict{}
	}
	e := g.begin(ctx, req)
	if !rehearsal.Wanted(e.subject.Change) {
		return Verdict{}
	}
	if v := g.Validate(ctx, req); !v.Allowed() {
		return Verdict{Findings: slices.DeleteFunc(v.Findings, func(f rule.Finding) bool { return !f.Denies() }), Contact: v.Contact}
	}
	own, _ := e.builtInCheck(rules.RehearsalID)
	if exemption, exempt := g.policy.Exemption(e.subject.Resource.Ref(), req.Now, own.name); exempt {
		e.noteExemption(exemption, own.ID)
		return e.verdict
	}
	if !e.wanted(own.action) {
		return Verdict{}
	}
	outcome := stage.Outcome(ctx, rehearsal.Plan{Change: e.subject.Change, Sent: req.Sent, Policy: e.actionsAsPolicy()})
	e.subject.Rehearsal, e.verdict.Rehearsal = &outcome, &outcome
	// Where nothing is denied, nobody applies a second time.
	if outcome.Running && (own.action != rule.Deny || e.settings.Mode == policy.ModeWarn) {
		e.subject.Rehearsal = &rehearsal.Outcome{Pod: outcome.Pod, Unchecked: "it had not finished in the time that a write can wait"}
	}
	for _, f := range outcome.Findings {
		e.adopt(f, own.action)
	}
	// Warn mode would judge the object again with its defaults, and lose the pod's findings.
	e.request.NoDefaults = true
	return e.conclude()
}

func (e *evaluation) builtInCheck(id string) (check, bool) {
	if e.guard.builtIn[id] == nil {
		return check{}, false
	}
	return e.guard.check(e.guard.builtIn[id], e.settings.Profile).under(e.settings, false), true
}

// actionsAsPolicy is all of the policy that the pod needs. The rest is applied to what it reports.
func (e *evaluation) actionsAsPolicy() string {
	actions := map[string]rule.Action{}
	for id := range e.guard.builtIn {
		if c, _ := e.builtInCheck(id); c.named {
			actions[id] = c.action
		}
	}
	text, _ := json.Marshal(map[string]any{"profile": e.settings.Profile, "rules": actions}) // which are all text
	return string(text)
}

// adopt takes a finding from the pod, which may say anything, at no more than the policy's action for its rule and for rehearsals.
func (e *evaluation) adopt(reported rehearsal.Finding, most rule.Action) {
	c, known := e.builtInCheck(reported.Rule)
	if !known {
		return
	}
	f := rule.Finding{
		Rule: c.ID, Class: c.Class, Action: c.action.AtMost(most), Field: reported.Field, Fatal: reported.Fatal,
		Message: reported.Message, Fix: reported.Fix,
	}
	if !reported.Denies {
		f.Action = f.Action.AtMost(rule.Warn)
	}
	if e.wanted(f.Action) {
		e.keep(c, []rule.Finding{f})
	}
}

// Perform is what runs in the pod. It gives the findings that only its sources bring, which are the request's and more.
func (g *Guard) Perform(ctx context.Context, req Request, more func(*Sources)) (added []rehearsal.Finding) {
	find := func() []rule.Finding {
		e := g.confirm(ctx, req)
		e.applyLastRules()
		return e.verdict.final(false).Findings
	}
	known := find()
	more(&req.Sources)
	for _, f := range find() {
		if !slices.ContainsFunc(known, func(other rule.Finding) bool { return other.Action == f.Action && other.String() == f.String() }) {
			added = append(added, rehearsal.Finding{Rule: f.Rule, Denies: f.Denies(), Fatal: f.Fatal, Field: f.Field, Message: f.Message, Fix: f.Fix})
		}
	}
	return added
}
