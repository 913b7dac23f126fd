package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// Rules that are not shown like the rest.
const (
	notChecked = "not-checked" // said once for each cause
	stuckJob   = "stuck-job"   // never old on a change, as it says why the change will do nothing
	// These notes are never folded: the first shows an unjudged change, the second is what --run-job is run for.
	breakGlass  = "break-glass"
	stateMapped = "state-mapped"
)

// rulesNamed is how many rules the line for folded notes names.
const rulesNamed = 4

// view is the part of a Report that a format shows. JSON shows everything, and so has none.
type view struct {
	*Report
	results []Result
	// tally counts results before anything is folded.
	tally       tally
	oldWarnings int
	foldedNotes map[string]int // by rule
}

// oldTest tells the findings that the old side has too. A denial is never old, as it fails this change.
func (r *Result) oldTest() func(rule.Finding) bool {
	type same struct {
		rule, label, message string
		field                api.Field
	}
	sameAs := func(f rule.Finding) same {
		if r.Move != nil { // another Flink version may spell the key differently
			f.Field.Key = ""
		}
		return same{f.Rule, label(f), f.Message, f.Field}
	}
	old := make(map[same]bool, len(r.Before))
	for _, f := range r.Before {
		// What could not be checked about a change must be said, even if it could not be before. So must what new pods will meet.
		old[sameAs(f)] = r.Plan == nil || (f.Rule != notChecked && f.Rule != stuckJob && (f.Needs == 0 || !r.Plan.Starts))
	}
	return func(f rule.Finding) bool {
		return old[sameAs(f)] && (!f.Denies() || r.Move != nil)
	}
}

func (r *Result) newFindings() []rule.Finding {
	if len(r.Before) == 0 {
		return r.Findings
	}
	return slices.DeleteFunc(slices.Clone(r.Findings), r.oldTest())
}

// narrowed leaves out what the old side has too.
func (r *Report) narrowed() *view {
	v := &view{Report: r, results: slices.Clone(r.Results)}
	if !r.All && (r.Compared || r.Target.Known()) {
		v.results = v.results[:0]
		for _, result := range r.Results {
			v.oldWarnings += tallyOf([]Result{result}).warnings
			result.Findings = result.newFindings()
			result.Fills = slices.DeleteFunc(slices.Clone(result.Fills), func(f defaults.Fill) bool { return f.Carried })
			if result.Plan == nil {
				result.Exempted = nil
			}
			if result.Plan != nil || len(result.Findings) > 0 {
				v.results = append(v.results, result)
			}
		}
		v.oldWarnings -= tallyOf(v.results).warnings
	}
	v.tally = tallyOf(v.results)
	return v
}

// forPeople also folds the notes, and says once what could not be checked.
func (r *Report) forPeople() *view {
	v := r.narrowed()
	v.foldedNotes = map[string]int{}
	repeats := map[string]int{}
	for i := range v.results {
		result := &v.results[i]
		result.Findings = slices.DeleteFunc(slices.Clone(result.Findings), func(f rule.Finding) bool {
			switch {
			case f.Action == rule.Note && !r.Notes && f.Rule != breakGlass && f.Rule != stateMapped:
				v.foldedNotes[f.Rule]++
				return true
			case f.Rule == notChecked && !f.Denies():
				repeats[causeOf(f)]++
				return repeats[causeOf(f)] > 1
			}
			return false
		})
	}
	for _, result := range v.results {
		for i, f := range result.Findings {
			if f.Rule == notChecked && !f.Denies() && repeats[causeOf(f)] > 1 {
				result.Findings[i].Message += " (and " + count(repeats[causeOf(f)]-1, "more look-up") + " like it; -o json lists them)"
			}
		}
	}
	return v
}

// causeOf is a failed look-up's message without the names and numbers that differ between resources.
func causeOf(f rule.Finding) string {
	var cause strings.Builder
	for i, part := range strings.Split(f.Message, `"`) {
		if i%2 == 0 {
			cause.WriteString(strings.Join(strings.FieldsFunc(part, unicode.IsDigit), ""))
		}
	}
	return cause.String()
}

// closing is the lines that end a report. The last is the summary.
func (v *view) closing() []string {
	var lines []string
	for _, result := range v.results {
		if result.Contact != "" && !result.Allowed() && !slices.Contains(lines, result.Contact) {
			lines = append(lines, result.Contact)
		}
	}
	if len(v.foldedNotes) > 0 {
		lines = append(lines, v.notesLine())
	}
	if v.oldWarnings > 0 {
		lines = append(lines, "Not shown: "+count(v.oldWarnings, "older warning")+" (--all shows everything)")
	}
	return append(lines, v.summary())
}

func (v *view) notesLine() string {
	rules := slices.SortedFunc(maps.Keys(v.foldedNotes), func(a, b string) int {
		return cmp.Or(v.foldedNotes[b]-v.foldedNotes[a], strings.Compare(a, b))
	})
	text := "Notes (--notes shows them): " + strings.Join(rules[:min(len(rules), rulesNamed)], ", ")
	if more := len(rules) - rulesNamed; more > 0 {
		text += " and " + count(more, "more rule")
	}
	return text
}

func (v *view) summary() string {
	summary := v.tally.String()
	switch {
	case v.Target.Known():
		summary = v.moveSummary().String()
	case v.Compared && !v.All:
		changed := 0
		for _, result := range v.results {
			if result.Plan != nil {
				changed++
			}
		}
		summary = fmt.Sprintf("%d of %s changed: %s", changed, count(len(v.Results), "Flink resource"), v.tally.problems("new "))
	}
	if len(v.Unreadable) > 0 {
		summary += "; " + count(len(v.Unreadable), "input") + " could not be read"
	}
	if len(v.Unrendered) > 0 {
		summary += "; " + count(len(v.Unrendered), "input") + " not rendered"
	}
	return summary
}

// tally counts resources and findings.
type tally struct{ resources, denied, wouldBeDenied, warnings, notes int }

func tallyOf(results []Result) tally {
	t := tally{resources: len(results)}
	for _, result := range results {
		if !result.Allowed() {
			t.denied++
		} else if slices.ContainsFunc(result.Findings, rule.Finding.Blocks) {
			t.wouldBeDenied++
		}
		for _, f := range result.Findings {
			switch f.Action {
			case rule.Warn:
				t.warnings++
			case rule.Note:
				t.notes++
			}
		}
	}
	return t
}

func (t tally) String() string {
	return fmt.Sprintf("%s: %d admitted, %s", count(t.resources, "Flink resource"), t.resources-t.denied, t.problems(""))
}

func (t tally) problems(adjective string) string {
	text := strconv.Itoa(t.denied) + " denied"
	if t.wouldBeDenied > 0 {
		text += fmt.Sprintf(" (enforcing would deny %d)", t.denied+t.wouldBeDenied)
	}
	text += "; " + count(t.warnings, adjective+"warning")
	if t.notes > 0 {
		text += ", " + count(t.notes, adjective+"note")
	}
	return text
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
