package report

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/flink-guard/flink-guard/internal/terminal"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

const (
	// namesPerNote keeps advice that applies to a whole fleet from burying the rest.
	namesPerNote = 3
	namesPerLine = 8
)

// exempt stands in for the action of a rule that an exemption silenced.
const exempt rule.Action = "exempt"

// writeByNamespace opens with what is urgent in the whole cluster. It then groups all findings by
// namespace and rule, and totals each rule.
func writeByNamespace(out output, all []Result) {
	groups := byRule(all)
	writeUrgent(out, groups)
	for results := range runs(all, func(r *Result) string { return r.Ref.Namespace }) {
		out.line(out.Paint(terminal.Bold, "Namespace "+results[0].Ref.Namespace), ", ", tallyOf(results).String())
		for _, group := range byRule(results) {
			if (group.action == rule.Note || group.action == exempt) && group.rule != breakGlass {
				out.line("  ", group.heading(out), ": ", group.names(shortName))
				continue
			}
			out.line("  ", group.heading(out))
			group.writeFindings(out, shortName)
		}
		out.line()
	}

	if len(groups) == 0 {
		return
	}
	out.line(out.Paint(terminal.Bold, "Resources by rule"))
	for _, group := range groups {
		out.line(fmt.Sprintf("%6d ", len(group.results)), group.heading(out))
	}
	out.line()
}

// writeUrgent gives each emergency in full, and a line to each rule that denies or warns of lost state.
func writeUrgent(out output, groups []*ruleGroup) {
	urgent := slices.DeleteFunc(slices.Clone(groups), func(g *ruleGroup) bool {
		return !g.first.Blocks() && (g.action != rule.Warn || g.first.Class != rule.StateLoss)
	})
	if len(urgent) == 0 {
		return
	}
	out.line(out.Paint(terminal.Bold, "Most urgent"))
	for _, group := range urgent {
		if Emergency(group.first) {
			out.line("  ", group.heading(out))
			group.writeFindings(out, fullName)
		} else {
			out.line("  ", group.heading(out), ": ", group.names(fullName))
		}
	}
	out.line()
}

func shortName(ref api.Ref) string { return ref.Name }
func fullName(ref api.Ref) string  { return ref.Namespace + "/" + ref.Name }

// runs yields each stretch of results that share a key.
func runs(results []Result, key func(*Result) string) iter.Seq[[]Result] {
	return func(yield func([]Result) bool) {
		for start, end := 0, 1; end <= len(results); end++ {
			if end < len(results) && key(&results[end]) == key(&results[start]) {
				continue
			}
			if !yield(results[start:end]) {
				return
			}
			start = end
		}
	}
}

type ruleAction struct {
	rule   string
	action rule.Action
}

func ruleActionOf(f rule.Finding) ruleAction { return ruleAction{f.Rule, rule.Action(label(f))} }

func (a ruleAction) heading(out output) string {
	return out.Paint(actionStyles[a.action], string(a.action)) + " " + redact.Printable(a.rule)
}

type ruleGroup struct {
	ruleAction
	// first stands for all of the group's findings in their urgency.
	first   rule.Finding
	results []*Result
}

// byRule comes worst first, then commonest first.
func byRule(results []Result) []*ruleGroup {
	groups := map[ruleAction]*ruleGroup{}
	add := func(f rule.Finding, result *Result) {
		key := ruleActionOf(f)
		if groups[key] == nil {
			groups[key] = &ruleGroup{ruleAction: key, first: f}
		}
		if g := groups[key]; len(g.results) == 0 || g.results[len(g.results)-1] != result {
			g.results = append(g.results, result)
		}
	}
	for i := range results {
		for _, f := range results[i].Findings {
			add(f, &results[i])
		}
		for _, exemption := range results[i].Exempted {
			add(rule.Finding{Rule: exemption.Rules[0], Action: exempt}, &results[i])
		}
	}
	return slices.SortedFunc(maps.Values(groups), func(a, b *ruleGroup) int {
		return cmp.Or(ByUrgency(a.first, b.first), len(b.results)-len(a.results), strings.Compare(a.rule, b.rule))
	})
}

func (g *ruleGroup) names(name func(api.Ref) string) string {
	var names []string
	for _, result := range g.results[:min(len(g.results), namesPerNote)] {
		names = append(names, name(result.Ref))
	}
	text := redact.Printable(strings.Join(names, ", "))
	if more := len(g.results) - len(names); more > 0 {
		text += " and " + strconv.Itoa(more) + " more"
	}
	return text
}

// writeFindings names together the resources that have the same finding, and gives each fix once.
func (g *ruleGroup) writeFindings(out output, name func(api.Ref) string) {
	type same struct {
		fix, problem string
		kind         api.Kind
	}
	names := map[same][]string{}
	for _, result := range g.results {
		for _, f := range result.Findings {
			if ruleActionOf(f) == g.ruleAction {
				key := same{f.Fix, problem(f), result.Ref.Kind}
				names[key] = append(names[key], strconv.Quote(name(result.Ref)))
			}
		}
	}
	keys := slices.SortedFunc(maps.Keys(names), func(a, b same) int {
		return cmp.Or(cmp.Compare(a.fix, b.fix), cmp.Compare(a.kind, b.kind), cmp.Compare(names[a][0], names[b][0]), cmp.Compare(a.problem, b.problem))
	})
	for i, key := range keys {
		for some := range slices.Chunk(names[key], namesPerLine) {
			out.line("    ", redact.Printable(string(key.kind)+" "+strings.Join(some, ", ")), ": ", key.problem)
		}
		if key.fix != "" && (i+1 == len(keys) || keys[i+1].fix != key.fix) {
			out.line("      ", out.Paint(terminal.Green, "fix:"), " ", redact.Printable(key.fix))
		}
	}
}
