package policy

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

// Engine judges requests under one policy. It is safe for concurrent use.
type Engine struct {
	rules  []Rule
	policy *Policy
	// actions holds each rule's action under each profile.
	actions map[Profile][]Action
}

// NewEngine joins the built-in rules with the policy's own.
func NewEngine(builtIn []Rule, p *Policy) (*Engine, error) {
	rules := slices.Concat(builtIn, p.customRules)
	seen := make(map[string]bool, len(rules))
	for _, rule := range rules {
		if seen[rule.ID] {
			return nil, fmt.Errorf("two rules have the id %q", rule.ID)
		}
		seen[rule.ID] = true
	}
	e := &Engine{rules: rules, policy: p, actions: map[Profile][]Action{}}
	for _, profile := range [...]Profile{Minimal, Standard, Strict} {
		for i := range rules {
			e.actions[profile] = append(e.actions[profile], rules[i].Action(profile))
		}
	}
	return e, nil
}

// Policy is the policy that e applies.
func (e *Engine) Policy() *Policy { return e.policy }

// Rules are the built-in rules and then the policy's own. Callers must not change them.
func (e *Engine) Rules() []Rule { return e.rules }

// Evaluate runs every rule that applies, and settles what each finding leads to.
func (e *Engine) Evaluate(req Request) Verdict {
	subject := e.subjectOf(req)
	if subject == nil {
		return Verdict{}
	}
	run := evaluation{request: req, subject: subject, policy: e.policy}
	if subject.Change.Reroutes() {
		run.inForce = subject.Change.Old.InForce()
	}
	for i, action := range e.actions[subject.Settings.Profile] {
		if rule := &e.rules[i]; rule.runsFor(subject) {
			run.apply(rule, action)
		}
	}
	run.acknowledge()
	if !run.verdict.Allowed() && (subject.Settings.Mode == ModeWarn || (subject.Change.Old != nil && subject.Change.SameSpec())) {
		for i := range run.verdict.Findings {
			run.verdict.Findings[i].Action = run.verdict.Findings[i].Action.atMost(Warn)
		}
	}
	run.verdict.sort()
	return run.verdict
}

// subjectOf gives nil for a request that is never judged.
func (e *Engine) subjectOf(req Request) *Subject {
	judged := cmp.Or(req.Object, req.Old)
	if req.Canary() || (req.Operation != Create && req.Operation != Submit && cmp.Or(req.Old, req.Object).Terminating()) {
		return nil
	}
	w := flink.Resolve(judged, req.Surroundings)
	subject := &Subject{
		Workload: w, Change: flink.Plan(nil, w), Operation: req.Operation,
		Settings: e.policy.For(judged.Metadata.Namespace, req.Surroundings), Surroundings: req.Surroundings,
	}
	// Nothing of a canary was ever judged, so it is a new resource once it loses its label.
	if req.Operation == Update && (!req.Old.Canary() || req.Old.Deployed()) {
		subject.Change.Old = w.Edited(req.Old)
	}
	return subject
}

// evaluation is one request on its way to a verdict.
type evaluation struct {
	request  Request
	subject  *Subject
	policy   *Policy
	verdict  Verdict
	reporter Reporter
	stable   *stableVersion
	// inForce is set when the update may alter what becomes of earlier ones.
	inForce *flink.Workload
}

func (e *evaluation) apply(rule *Rule, action Action) {
	if chosen, ok := e.subject.Settings.Rules[rule.ID]; ok {
		action = chosen
	}
	if rule.When == OnSubmit {
		action = action.atMost(Warn)
	}
	if !e.wanted(action) {
		return
	}
	findings := e.check(rule, action, e.subject)
	if len(findings) == 0 && e.inForce != nil && rule.Class == StateLoss && rule.When == OnUpdate {
		findings = e.checkPending(rule, action)
	}
	if len(findings) == 0 {
		return
	}
	if exemption, ok := e.policy.Exemption(e.subject.Resource.Ref(), rule.ID, e.request.Now); ok {
		exemption.Rules = []string{rule.ID}
		e.verdict.Exempted = append(e.verdict.Exempted, exemption)
		return
	}
	if e.subject.Change.Old != nil && slices.ContainsFunc(findings, denied) {
		e.forgive(rule, action, findings)
	}
	e.verdict.Findings = append(e.verdict.Findings, findings...)
}

// checkPending finds the earlier edits that were safe as they were made, are not
// carried out yet, and would lose state the way that this update sends them.
func (e *evaluation) checkPending(rule *Rule, action Action) []Finding {
	known := worstByProblem(e.check(rule, action, e.subject.with(flink.Plan(e.inForce, e.subject.Change.Old))))
	findings := slices.DeleteFunc(e.check(rule, action, e.subject.with(flink.Plan(e.inForce, e.subject.Workload))), func(f Finding) bool {
		_, isOld := known[f.about]
		return isOld || !denied(f)
	})
	for i := range findings {
		findings[i].Message = "an earlier edit has not taken effect, and with this update " + findings[i].Message
	}
	return findings
}

func (e *evaluation) wanted(action Action) bool {
	return action != Ignore && (action != Note || !e.request.SkipNotes)
}

// check gives a rule's findings for one subject and, if the rule is inherited, its jobs.
func (e *evaluation) check(rule *Rule, action Action, s *Subject) (findings []Finding) {
	defer func() {
		if cause := recover(); cause != nil {
			findings = []Finding{e.failed(rule, cause)}
		}
	}()
	findings = e.checkOne(rule, action, s)
	if !rule.Inherited || !s.Is(flink.SessionCluster) || s.Operation != Update {
		return findings
	}
	for _, job := range s.StatefulJobs() {
		for _, f := range e.checkOne(rule, action, job) {
			f.Message = "for session job " + flink.Quote(job.Resource.Metadata.Name) + ", " + f.Message
			f.about += "|" + job.Resource.Metadata.Name
			findings = append(findings, f)
		}
	}
	return findings
}

func (e *evaluation) checkOne(rule *Rule, action Action, s *Subject) []Finding {
	if !rule.appliesTo(s.Workload) {
		return nil
	}
	e.reporter = Reporter{rule: rule, action: action, subject: s}
	if rule.Check(s, &e.reporter); len(e.reporter.findings) == 0 {
		return nil
	}
	return slices.DeleteFunc(e.reporter.findings, func(f Finding) bool { return !e.wanted(f.Action) })
}

// failed admits what a broken rule cannot judge, and says so.
func (e *evaluation) failed(rule *Rule, cause any) Finding {
	e.verdict.Failures = append(e.verdict.Failures, Failure{Rule: rule.ID, Err: fmt.Errorf("panic: %v", cause), Stack: string(debug.Stack())})
	return Finding{
		Rule: rule.ID, Action: Warn, Field: flink.Field{Path: "spec"},
		Message: "an internal error kept this rule from judging the resource", Fix: "Report it to flink-guard's maintainers",
	}
}
