package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/rule"
)

// maxSection keeps the four sections of a comment within GitHub's limit of 65,536 characters.
const maxSection = 15_000

// writeMarkdown writes one comment for a pull request: the summary, the plan, then the findings.
func writeMarkdown(out output, r *Report) error {
	v := r.forPeople()
	closing := v.closing()
	out.line("### flink-guard\n\n**", markdown(closing[len(closing)-1]), "**")

	section(out, "#### Could not be read\n", inputItems(r.Unreadable))
	if r.Target.Known() {
		var rows []string
		for _, counted := range r.moveSummary().Rules {
			rows = append(rows, fmt.Sprintf("| %d | %s | %s |", counted.Jobs, counted.Action, code(counted.Rule)))
		}
		section(out, "| Jobs | Action | Rule |\n|--:|---|---|", rows)
		section(out, "#### Findings\n", v.sharedFindingItems())
	} else {
		section(out, "| | Resource | Effect | Starts from | Pods | CPU | Memory |\n|---|---|---|---|--:|--:|--:|", v.planRows())
		section(out, "#### Findings\n", v.findingItems())
	}
	section(out, "#### Not rendered, and so not checked\n", inputItems(r.Unrendered))
	for _, line := range closing[:len(closing)-1] {
		out.line("\n<span>", markdown(line), "</span>") // the tag keeps a contact line such as "1. Ask" from starting a list
	}
	return out.Flush()
}

func inputItems(inputs []error) (items []string) {
	for _, err := range inputs {
		items = append(items, "- "+markdown(err.Error()))
	}
	return items
}

func section(out output, heading string, lines []string) {
	if len(lines) == 0 {
		return
	}
	out.line("\n", heading)
	size := 0
	for i, line := range lines {
		if size += len(line) + 1; size > maxSection {
			out.line("\n", strconv.Itoa(len(lines)-i), " more did not fit into this comment. `-o text` has them all.")
			return
		}
		out.line(line)
	}
}

func (r *Result) markdownName() string {
	return markdown(string(r.Ref.Kind)) + " " + code(r.Ref.Namespace+"/"+r.Ref.Name)
}

// planRows puts denied resources first, so that they are not the ones cut off.
func (v *view) planRows() []string {
	var denied, admitted []string
	total := Plan{Before: &Size{}, After: &Size{}}
	row := func(p *Plan, cells ...string) string {
		sizes := p.sizes()
		return "| " + strings.Join(append(cells, sizes[:]...), " | ") + " |"
	}
	for _, result := range v.results {
		p := result.Plan
		if p == nil {
			continue
		}
		if result.Allowed() {
			admitted = append(admitted, row(p, p.Action, result.markdownName(), markdown(p.Effect), markdown(p.StartsFrom)))
		} else {
			denied = append(denied, row(p, p.Action+", **denied**", result.markdownName(), markdown(p.Effect), markdown(p.StartsFrom)))
		}
		if p.Before == nil || p.After == nil {
			total = Plan{}
		} else if total.Before != nil {
			total.Before.add(p.Before)
			total.After.add(p.After)
		}
	}
	rows := slices.Concat(denied, admitted)
	if len(rows) > 1 && total.Before != nil {
		rows = append(rows, row(&total, "", "**Total**", "", ""))
	}
	return rows
}

// findingItems come worst first.
func (v *view) findingItems() []string {
	type item struct {
		finding rule.Finding
		where   string
	}
	var items []item
	var texts, fills []string
	for _, result := range v.results {
		for _, f := range result.Findings {
			where := result.markdownName()
			if result.Document != nil {
				where += ", " + code(result.line(f.Field))
			}
			items = append(items, item{f, where})
		}
		for _, exemption := range result.Exempted {
			items = append(items, item{rule.Finding{Rule: exemption.Rules[0], Action: exempt, Message: exemption.Reason}, result.markdownName()})
		}
		for _, fill := range result.Fills {
			fills = append(fills, "- **default** in "+result.markdownName()+": "+markdown(v.filled(fill)))
		}
	}
	slices.SortStableFunc(items, func(a, b item) int {
		if v.Live {
			return ByUrgency(a.finding, b.finding)
		}
		return actionRank(a.finding) - actionRank(b.finding)
	})
	for _, item := range items {
		texts = append(texts, markdownItem(item.finding, item.where))
	}
	return append(texts, fills...)
}

func (v *view) sharedFindingItems() []string {
	var items []string
	for _, group := range byRule(v.results) {
		problems, more := group.problems(v.All)
		for _, p := range problems {
			items = append(items, markdownItem(p.finding, markdown(p.names(v.All))))
		}
		if more > 0 {
			items = append(items, fmt.Sprintf("- and %d more of %s", more, code(group.rule)))
		}
	}
	return items
}

func markdownItem(f rule.Finding, where string) string {
	item := "- **" + label(f) + "** " + code(f.Rule) + " in " + where + "<br>" + markdown(problem(f))
	if f.Fix != "" {
		item += "<br>Fix: " + markdown(f.Fix)
	}
	return item
}
