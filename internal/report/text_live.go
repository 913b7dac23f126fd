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

// writeByNamespace groups a cluster's findings by namespace and rule, then totals each rule.
func writeByNamespace(out output, all []Result) {
	for results := range runs(all, func(r *Result) string { return r.Ref.Namespace }) {
		out.line(out.Paint(terminal.Bold, "Namespace "+results[0].Ref.Namespace), ", ", tallyOf(results).String())
		for _, group := range byRule(results) {
			if (group.action == rule.Note || group.action == exempt) && group.rule != breakGlass {
				out.line("  ", group.heading(out), ": ", group.names())
				continue
			}
			out.line("  ", group.heading(out))
			group.writeFindings(out)
		}
		out.line()
	}

	groups := byRule(all)
	if len(groups) == 0 {
		return
	}
	out.line(out.Paint(terminal.Bold, "Resources by rule"))
	for _, group := range groups {
		out.line(fmt.Sprintf("%6d ", len(group.results)), group.heading(out))
	}
	out.line()
}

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
	results []*Result
}

// byRule comes worst first, then commonest first.
func byRule(results []Result) []*ruleGroup {
	groups := map[ruleAction]*ruleGroup{}
	add := func(key ruleAction, result *Result) {
		if groups[key] == nil {
			groups[key] = &ruleGroup{ruleAction: key}
		}
		if g := groups[key]; len(g.results) == 0 || g.results[len(g.results)-1] != result {
			g.results = append(g.results, result)
		}
	}
	for i := range results {
		for _, f := range results[i].Findings {
			add(ruleActionOf(f), &results[i])
		}
		for _, exemption := range results[i].Exempted {
			add(ruleAction{exemption.Rules[0], exempt}, &results[i])
		}
	}
	worstFirst := []rule.Action{rule.Deny, wouldDeny, rule.Warn, exempt, rule.Note}
	return slices.SortedFunc(maps.Values(groups), func(a, b *ruleGroup) int {
		return cmp.Or(slices.Index(worstFirst, a.action)-slices.Index(worstFirst, b.action),
			len(b.results)-len(a.results), strings.Compare(a.rule, b.rule))
	})
}

func (g *ruleGroup) names() string {
	var names []string
	for _, result := range g.results[:min(len(g.results), namesPerNote)] {
		names = append(names, result.Ref.Name)
	}
	text := redact.Printable(strings.Join(names, ", "))
	if more := len(g.results) - len(names); more > 0 {
		text += " and " + strconv.Itoa(more) + " more"
	}
	return text
}

// writeFindings names together the resources that have the same finding, and gives each fix once.
func (g *ruleGroup) writeFindings(out output) {
	type same struct {
		fix, problem string
		kind         api.Kind
	}
	names := map[same][]string{}
	for _, result := range g.results {
		for _, f := range result.Findings {
			if ruleActionOf(f) == g.ruleAction {
				key := same{f.Fix, problem(f), result.Ref.Kind}
				names[key] = append(names[key], strconv.Quote(result.Ref.Name))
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
