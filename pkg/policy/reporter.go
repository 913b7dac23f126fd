package policy

import (
	"fmt"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

// Reporter takes a rule's findings.
type Reporter struct {
	rule     *Rule
	action   Action
	subject  *Subject
	findings []Finding
}

// Report is a finding being written. It is valid until the next one is begun.
type Report struct {
	finding *Finding
	// origin names the layer to change, when it is not the resource itself.
	origin string
}

// At begins a finding at a path in the spec that runs, such as "job.upgradeMode".
func (r *Reporter) At(path string) Report { return r.AtField(r.subject.Field(path)) }

// AtField begins a finding at any place in the resource.
func (r *Reporter) AtField(field flink.Field) Report {
	r.findings = append(r.findings, Finding{Rule: r.rule.ID, Action: r.action, Field: field, class: r.rule.Class, about: field.String()})
	return Report{finding: &r.findings[len(r.findings)-1]}
}

// AtValue begins a finding at a configuration key, spelled as the user did. The
// finding stays the same one if the key is respelled.
func (r *Reporter) AtValue(v flink.Value) Report {
	report := r.AtField(r.subject.ConfigField(v.Key))
	if v.Option != nil {
		report.finding.about = v.Option.Spellings[len(v.Option.Spellings)-1] // the oldest, which versions share
	}
	if v.Origin == flink.FromOperator || (v.Origin == flink.FromSessionCluster && !r.subject.Inherited) {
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
func (r Report) If(holds flink.Truth) Report {
	return r.atMost([...]Action{flink.No: Ignore, flink.Maybe: Warn, flink.Yes: Deny}[holds])
}

func (r Report) atMost(limit Action) Report {
	r.finding.Action = r.finding.Action.atMost(limit)
	return r
}

// About replaces the field as what makes this the same problem before and after an update.
func (r Report) About(parts ...string) Report {
	r.finding.about = strings.Join(parts, "|")
	return r
}

// OfValue makes the same field with another value another problem.
func (r Report) OfValue(text string) Report { return r.About(r.finding.about, text) }

// Measure says how bad the problem is. An update that raises it has made a new one.
func (r Report) Measure(badness float64) Report {
	r.finding.measure = badness
	return r
}
