package report

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/flink-guard/flink-guard/internal/manifest"
	"github.com/flink-guard/flink-guard/internal/terminal"
	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var actionStyles = map[rule.Action]terminal.Style{
	rule.Deny: terminal.Red, rule.Warn: terminal.Yellow, rule.Note: terminal.Cyan, exempt: terminal.Blue, wouldDeny: terminal.Red,
}

// writeText leaves out what is unreadable, which belongs on standard error, and only counts it.
func writeText(out output, r *Report) error {
	v := r.forPeople()
	switch {
	case r.Target.Known():
		writeMove(out, v)
	case r.Live:
		writeByNamespace(out, v.results)
	default:
		for i := range v.results {
			r.writeResult(out, &v.results[i])
		}
	}
	closing := v.closing()
	for _, line := range closing[:len(closing)-1] {
		out.line(redact.Printable(line))
	}
	out.line(out.Paint(terminal.Bold, closing[len(closing)-1]))
	return out.Flush()
}

func (r *Report) writeResult(out output, result *Result) {
	if len(result.Findings)+len(result.Fills)+len(result.Exempted) == 0 && result.Plan == nil {
		return
	}
	name, outcome := result.name(), out.Paint(terminal.Green, "admitted")
	if result.Removed {
		name = "Deleting " + name
	}
	if !result.Allowed() {
		outcome = out.Paint(terminal.Red, "denied")
	}
	out.line(out.Paint(terminal.Bold, name), " is ", outcome)
	if result.Plan != nil {
		out.line("  ", out.Paint(terminal.Blue, "plan"), ": ", redact.Printable(result.Plan.String()))
	}

	for _, f := range result.Findings {
		at, style := result.locate(f.Field), actionStyles[f.Action]
		out.line(place(at), out.Paint(style, label(f)), ": ", problem(f), " ", out.Paint(terminal.Faint, "["+f.Rule+"]"))
		if text := r.excerpt(at, f); text != "" {
			number := strconv.Itoa(at.Line)
			out.line(strings.Repeat(" ", max(1, 6-len(number))), out.Paint(terminal.Faint, number+" |"), " ", out.Paint(style, text))
		}
		if f.Fix != "" {
			out.line("   ", out.Paint(terminal.Green, "fix:"), " ", redact.Printable(f.Fix))
		}
	}
	for _, fill := range result.Fills {
		out.line(place(result.locate(fill.Field)), out.Paint(terminal.Blue, "default"), ": ", redact.Printable(r.filled(fill)))
	}
	for _, exemption := range result.Exempted {
		out.line(place(manifest.Location{File: result.file(), Position: result.Document.Position()}), out.Paint(actionStyles[exempt], string(exempt)), ": ", redact.Printable(exemption.Reason+" ["+exemption.Rules[0]+"]"))
	}
	out.line()
}

func (r *Report) filled(fill defaults.Fill) string {
	verb := " is filled with "
	if fill.Carried {
		verb = " is kept at "
	}
	return fill.Key + verb + strconv.Quote(r.value(fill.Key, fill.Value))
}

func place(at manifest.Location) string {
	return redact.Printable(at.File + ":" + strconv.Itoa(at.Line) + ":" + strconv.Itoa(at.Column) + ": ")
}

func problem(f rule.Finding) string {
	if f.Field.Path == "" {
		return redact.Printable(f.Message)
	}
	return redact.Printable(f.Field.String() + ": " + f.Message)
}

const (
	elided     = "..."
	maxIndent  = 40
	maxExcerpt = 160
)

// excerpt is the finding's own part of its line. A field that is absent has none.
func (r *Report) excerpt(at manifest.Location, f rule.Finding) string {
	if !at.Exact || at.Key == "" {
		return ""
	}
	lead := strings.ReplaceAll(at.Indent, "\t", "  ")
	if at.Inline || len(lead) > maxIndent {
		lead = elided + " "
	}
	text := lead + redact.Plain(at.Key) + ":"
	if at.Value == "" {
		return text
	}
	written := strings.Trim(at.Value, `"'`)
	if shown := r.value(cmp.Or(f.Field.Key, f.Field.Path), written); shown != written {
		return text + " " + shorten(shown)
	}
	return text + " " + shorten(at.Value)
}

func shorten(text string) string {
	if len(text) <= maxExcerpt {
		return text
	}
	return strings.ToValidUTF8(text[:maxExcerpt], "") + elided
}
