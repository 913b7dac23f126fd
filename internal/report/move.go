package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flink-guard/flink-guard/internal/terminal"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// problemsPerRule keeps a rule whose message differs for each job from filling the screen.
const problemsPerRule = 8

// Move is a resource's part in a move to another Flink version.
type Move struct {
	// From is the version that it runs now. It is zero if that is unknown.
	From release.Version
	// Job is false for a session cluster.
	Job bool
	// Cluster is a session job's, whose findings hold up the job too.
	Cluster api.Ref
}

// moveSummary counts jobs. Each is blocked, ready, there already or of an unknown version.
type moveSummary struct {
	FlinkVersion   string     `json:"flinkVersion"`
	Jobs           int        `json:"jobs"`
	Blocked        int        `json:"blocked"`
	Ready          int        `json:"ready"`
	AlreadyThere   int        `json:"alreadyThere"`
	UnknownVersion int        `json:"unknownVersion"`
	Rules          []moveRule `json:"rules"`
}

type moveRule struct {
	Rule   string      `json:"rule"`
	Action rule.Action `json:"action"`
	Jobs   int         `json:"jobs"`
}

// movingJobs has a result for each job that would move, with the findings that the move brings to it or its cluster.
func (r *Report) movingJobs(summary *moveSummary) []Result {
	ofCluster := map[api.Ref][]rule.Finding{}
	for _, result := range r.Results {
		if result.Move != nil && !result.Move.Job {
			// One finding of each kind is enough to count by, and a cluster can have one for each of its jobs.
			seen := map[ruleAction]bool{}
			for _, f := range result.newFindings() {
				if key := ruleActionOf(f); !seen[key] {
					seen[key], ofCluster[result.Ref] = true, append(ofCluster[result.Ref], f)
				}
			}
		}
	}
	var jobs []Result
	for _, result := range r.Results {
		switch move := result.Move; {
		case move == nil || !move.Job:
			continue
		case !move.From.Known():
			summary.UnknownVersion++
		case move.From.Compare(r.Target) >= 0:
			summary.AlreadyThere++
		default:
			result.Findings, result.Exempted = slices.Concat(result.newFindings(), ofCluster[move.Cluster]), nil
			jobs = append(jobs, result)
		}
		summary.Jobs++
	}
	return jobs
}

func (r *Report) moveSummary() *moveSummary {
	summary := &moveSummary{FlinkVersion: r.Target.String()}
	jobs := r.movingJobs(summary)
	total := tallyOf(jobs)
	summary.Blocked = total.denied + total.wouldBeDenied
	summary.Ready = len(jobs) - summary.Blocked
	for _, group := range byRule(jobs) {
		if group.action != rule.Note {
			summary.Rules = append(summary.Rules, moveRule{group.rule, group.action, len(group.results)})
		}
	}
	return summary
}

func (s *moveSummary) String() string {
	text := fmt.Sprintf("Moving %s to Flink %s: %d blocked, %d not blocked", count(s.Jobs, "job"), s.FlinkVersion, s.Blocked, s.Ready)
	if s.AlreadyThere > 0 {
		text += fmt.Sprintf(", %d there already", s.AlreadyThere)
	}
	if s.UnknownVersion > 0 {
		text += fmt.Sprintf(", %d not judged as their Flink version is unknown", s.UnknownVersion)
	}
	return text
}

// sharedProblem is one finding, and the resources that have it.
type sharedProblem struct {
	finding rule.Finding
	results []*Result
}

// problems come commonest first. more is how many were left out.
func (g *ruleGroup) problems(all bool) (problems []*sharedProblem, more int) {
	byText := map[string]*sharedProblem{}
	for _, result := range g.results {
		for _, f := range result.Findings {
			if ruleActionOf(f) != g.ruleAction {
				continue
			}
			text := f.String()
			if byText[text] == nil {
				byText[text] = &sharedProblem{finding: f}
				problems = append(problems, byText[text])
			}
			byText[text].results = append(byText[text].results, result)
		}
	}
	slices.SortStableFunc(problems, func(a, b *sharedProblem) int { return len(b.results) - len(a.results) })
	if all || len(problems) <= problemsPerRule {
		return problems, 0
	}
	return problems[:problemsPerRule], len(problems) - problemsPerRule
}

func (p *sharedProblem) names(all bool) string {
	var names []string
	for _, result := range p.results {
		if len(names) == namesPerNote && !all {
			return strings.Join(names, ", ") + " and " + strconv.Itoa(len(p.results)-namesPerNote) + " more"
		}
		name := result.Ref.Namespace + "/" + result.Ref.Name
		if result.Document != nil {
			name += " (" + result.line(p.finding.Field) + ")"
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

// writeMove says each problem once, with the resources that have it, and then counts jobs by rule.
func writeMove(out output, v *view) {
	for _, group := range byRule(v.results) {
		if group.action == exempt {
			continue
		}
		out.line(group.heading(out))
		problems, more := group.problems(v.All)
		for _, p := range problems {
			out.line("  ", problem(p.finding))
			if p.finding.Fix != "" {
				out.line("    ", out.Paint(terminal.Green, "fix:"), " ", redact.Printable(p.finding.Fix))
			}
			out.line("    in: ", redact.Printable(p.names(v.All)))
		}
		if more > 0 {
			out.line("  and ", strconv.Itoa(more), " more (--all shows everything)")
		}
		out.line()
	}
	if rules := v.moveSummary().Rules; len(rules) > 0 {
		out.line(out.Paint(terminal.Bold, "Jobs by rule"))
		for _, r := range rules {
			out.line(fmt.Sprintf("%6d ", r.Jobs), ruleAction{r.Rule, r.Action}.heading(out))
		}
		out.line()
	}
}
