package rule

import (
	"fmt"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
)

// Reporter takes a rule's findings.
type Reporter struct {
	rule     *Rule
	action   Action
	named    bool
	subject  *Subject
	findings []Finding
}

// Run gives the findings of a rule under the action that the policy chose. named says whether the policy names the rule.
func (r *Reporter) Run(rule *Rule, s *Subject, action Action, named bool) []Finding {
	if !rule.appliesTo(s.Workload) {
		return nil
	}
	*r = Reporter{rule: rule, action: action, named: named, subject: s}
	rule.Check(s, r)
	return r.findings
}

// Report is a finding being written. It is valid until the next one is begun.
type Report struct {
	finding *Finding
	// origin names the layer to change, when it is not the resource itself.
	origin string
	named  bool
}

// At begins a finding at a path in the spec that runs, such as "job.upgradeMode".
func (r *Reporter) At(path string) Report { return r.AtField(r.subject.Field(path)) }

// AtField begins a finding at any place in the resource.
func (r *Reporter) AtField(field api.Field) Report {
	r.findings = append(r.findings, Finding{Rule: r.rule.ID, Action: r.action, Field: field, Class: r.rule.Class, Needs: r.rule.Needs, Identity: field.String(), Cause: field})
	return Report{finding: &r.findings[len(r.findings)-1], named: r.named}
}

// AtValue begins a finding at a configuration key, spelled as the user did. The
// finding stays the same one if the key is respelled.
func (r *Reporter) AtValue(v config.Value) Report {
	report := r.AtField(r.subject.FieldOf(v))
	if v.Option != nil {
		report.finding.Identity = v.Option.Spellings[len(v.Option.Spellings)-1] // the oldest, which versions share
	}
	if v.Origin == config.FromOperator || (v.Origin == config.FromSessionCluster && !r.subject.Inherited) {
		report.origin = " (set in " + v.Origin.String() + ")"
	}
	return report
}

// Problem says what is wrong, in lower case and without a full stop.
func (r Report) Problem(format string, args ...any) Report {
	r.finding.Message = fmt.Sprintf(format, args...) + r.origin
	return r
}

// Fix says what to do. Doing it must clear the finding.
func (r Report) Fix(format string, args ...any) Report {
	if fix := fmt.Sprintf(format, args...); fix != "" && 'a' <= fix[0] && fix[0] <= 'z' {
		r.finding.Fix = strings.ToUpper(fix[:1]) + fix[1:]
	} else {
		r.finding.Fix = fix
	}
	return r
}

// Edit adds a change that carries out the fix.
func (r Report) Edit(edits ...Edit) Report {
	r.finding.Edits = append(r.finding.Edits, edits...)
	return r
}

// SetTo adds the edit that gives the finding's own field a value: a string, an int64 or a bool.
func (r Report) SetTo(value any) Report { return r.Edit(Edit{Field: r.finding.Field, Value: value}) }

// CausedBy names the field at which a rule in SupersededBy reports the same fault, if that is not the finding's own.
func (r Report) CausedBy(field api.Field) Report {
	r.finding.Cause = field
	return r
}

// RestsOn names resources of the Fleet that the finding stands or falls with. Cached ones are read again before a denial.
func (r Report) RestsOn(refs ...api.Ref) Report {
	r.finding.RestsOn = append(r.finding.RestsOn, refs...)
	return r
}

// Protects names other namespaces that an Unsafe fault would harm. The strictest of their policies and the subject's applies.
func (r Report) Protects(namespaces ...string) Report {
	r.finding.Protects = namespaces
	return r
}

// Fatal says that the job would not start at all, so that acknowledging the finding would only leave it dead.
func (r Report) Fatal() Report {
	r.finding.Fatal = true
	return r
}

// WarnByDefault makes the finding a warning at most, unless the policy names the rule.
func (r Report) WarnByDefault() Report { return r.UnsureUnless(r.named) }

// Unsure makes the finding a warning at most.
func (r Report) Unsure() Report { return r.atMost(Warn) }

// UnsureUnless leaves the finding as it is only when it is certain.
func (r Report) UnsureUnless(certain bool) Report {
	if certain {
		return r
	}
	return r.Unsure()
}

// Minor makes the finding a note at most.
func (r Report) Minor() Report { return r.atMost(Note) }

// If keeps the finding when holds is Yes, makes it Unsure for Maybe, and drops it for No.
func (r Report) If(holds truth.Value) Report {
	return r.atMost([...]Action{truth.No: Ignore, truth.Maybe: Warn, truth.Yes: Deny}[holds])
}

func (r Report) atMost(limit Action) Report {
	r.finding.Action = r.finding.Action.AtMost(limit)
	return r
}

// About replaces the field as what makes this the same problem before and after an update.
func (r Report) About(parts ...string) Report {
	r.finding.Identity = strings.Join(parts, "|")
	return r
}

// OfValue makes the same field with another value another problem.
func (r Report) OfValue(text string) Report { return r.About(r.finding.Identity, text) }

// Measure says how bad the problem is. An update that raises it has made a new one.
func (r Report) Measure(badness float64) Report {
	r.finding.Badness = badness
	return r
}
