package guard

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// evaluation is one request on its way to a verdict.
type evaluation struct {
	ctx      context.Context // the request's, which an evaluation does not outlive
	guard    *Guard
	request  Request
	subject  *rule.Subject
	settings *policy.Settings
	// raisedBy are the exemptions that raise the subject's limits.
	raisedBy []policy.Exemption
	verdict  Verdict
	reporter rule.Reporter
	// inherited has the findings for the subject's session jobs, by rule.
	inherited map[*rule.Rule][]jobFinding
	// jobsAffected says whether the request changes what the subject's session jobs inherit, once that is known.
	jobsAffected *bool
	// movedOn says whether the old object has left the spec that last ran well, once that is known.
	movedOn *bool
}

func (g *Guard) begin(ctx context.Context, req Request) *evaluation {
	evidence := req.Sources.Evidence(ctx)
	w := workload.Resolve(cmp.Or(req.Object, req.Old), evidence)
	settings := g.policy.For(w.Resource.Metadata.Namespace, evidence)
	limits, raisedBy := g.policy.RaisedLimits(w.Resource.Ref(), req.Now, settings)
	subject := &rule.Subject{
		Workload: w, Change: upgrade.Plan(nil, w), Operation: req.Operation, Sent: req.Sent, Limits: limits, Foreground: req.Foreground,
	}
	e := &evaluation{ctx: ctx, guard: g, request: req, subject: subject, settings: settings, raisedBy: raisedBy}
	if req.Operation == rule.Update && !e.wasNeverJudged() {
		subject.Change.Old = w.Edited(req.Old)
	}
	return e
}

// wasNeverJudged is true of a canary, which is thus a new resource once it loses its label. Only its status tells
// it from a job that got the label later, and that is not believed against the rules that protect the platform.
func (e *evaluation) wasNeverJudged() bool {
	old := e.request.Old
	return old.NeverRuns() || (old.Canary() && !e.request.Object.Canary() && e.breaksPlatformRules())
}

func (e *evaluation) planDefaults(settings *policy.Settings) defaults.Plan {
	write := defaults.Write{New: e.subject.Workload, Old: e.subject.Change.Old, Settings: settings, Merges: e.request.Merges}
	if write.Old == nil && e.request.Operation == rule.Update {
		write.Old = write.New.Edited(e.request.Old)
	}
	return defaults.For(write).WithBreaches(e.breaches())
}

// applyRules runs all but the Last rules.
func (e *evaluation) applyRules() {
	for _, c := range e.guard.checks[e.settings.Profile] {
		if c.When != rule.Last && c.RunsFor(e.subject) {
			e.apply(c)
		}
	}
	e.refuseForgedBreaches()
	e.dropSuperseded()
	if undecided := e.request.Undecided; undecided.Path != "" {
		e.verdict.Findings = slices.DeleteFunc(e.verdict.Findings, func(f rule.Finding) bool { return f.Field == undecided })
	}
}

func (e *evaluation) applyLastRules() {
	for _, c := range e.guard.checks[e.settings.Profile] {
		if c.When == rule.Last && c.RunsFor(e.subject) {
			e.apply(c)
		}
	}
}

// conclude settles what the findings lead to.
func (e *evaluation) conclude() Verdict {
	e.applyLastRules()
	e.verdict.Unchecked = e.subject.Evidence.Failures()
	e.admitLostState()
	e.acknowledge()
	if !e.verdict.Allowed() {
		e.admitAnyway()
		e.verdict.Contact = e.settings.Contact
	}
	e.doubt()
	return e.verdict.final(e.request.BreakGlass)
}

func (e *evaluation) apply(c check) {
	var findings []rule.Finding
	if c = c.under(e.settings, e.request.WholeCommit); c.Class == rule.Unsafe {
		findings = e.underStricterPolicy(c)
	} else if e.wanted(c.action) {
		findings = e.ratcheted(c)
	}
	if e.raisedBy != nil && e.wanted(c.action) {
		e.noteRaisedLimits(c)
	}
	e.keep(c, findings)
}

// keep adds a rule's findings to the verdict, unless the resource is exempt from it.
func (e *evaluation) keep(c check, findings []rule.Finding) {
	if len(findings) == 0 {
		return
	}
	if exemption, ok := e.guard.policy.Exemption(e.subject.Resource.Ref(), e.request.Now, c.name); ok {
		e.noteExemption(exemption, c.ID)
		return
	}
	e.verdict.Findings = append(e.verdict.Findings, findings...)
}

func (e *evaluation) wanted(action rule.Action) bool {
	return action != rule.Ignore && (action != rule.Note || !e.request.SkipNotes)
}

// run gives a rule's findings for one subject and, if that is a session cluster, its jobs.
func (e *evaluation) run(c check, s *rule.Subject) []rule.Finding {
	findings := e.runOne(c, s)
	if !s.Is(workload.SessionCluster) || !(inherits(c, s) || e.binds(c)) {
		return findings
	}
	return append(findings, e.forJobs(c, s, findings)...)
}

func (e *evaluation) runOne(c check, s *rule.Subject) (findings []rule.Finding) {
	defer func() {
		if cause := recover(); cause != nil {
			findings = e.failed(c.Rule, cause)
		}
	}()
	if findings = e.reporter.Run(c.Rule, s, c.action, c.named); len(findings) == 0 {
		return nil
	}
	return slices.DeleteFunc(findings, func(f rule.Finding) bool { return !e.wanted(f.Action) })
}

// failed admits what a broken rule cannot judge, and says so.
func (e *evaluation) failed(r *rule.Rule, cause any) []rule.Finding {
	id := r.ID
	if slices.ContainsFunc(e.verdict.Failures, func(f Failure) bool { return f.Rule == id }) {
		return nil
	}
	e.verdict.Failures = append(e.verdict.Failures, Failure{Rule: id, Err: fmt.Errorf("panic: %v", cause), Stack: string(debug.Stack())})
	return []rule.Finding{{
		Rule: id, Class: r.Class, Action: rule.Warn, Field: api.Field{Path: "spec"},
		Message: "an internal error kept this rule from judging the resource", Fix: "Report it to flink-guard's maintainers",
	}}
}
