package report

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/flink-guard/flink-guard/internal/manifest"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var (
	githubCommands = map[rule.Action]string{rule.Deny: "error", rule.Warn: "warning", rule.Note: "notice"}
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// writeGitHub writes the workflow commands that annotate a pull request.
func writeGitHub(out output, r *Report) error {
	for _, u := range takenApart(r.Unreadable) {
		annotate(out, rule.Deny, "unreadable", u.File, manifest.Position{Line: u.Line}, u.Message)
	}
	v := r.forPeople()
	for i := range v.results {
		result := &v.results[i]
		for _, f := range result.Findings {
			at := result.locate(f.Field)
			annotate(out, f.Action, f.Rule, at.File, at.Position, result.sentence(f))
		}
	}
	for _, line := range v.closing() {
		out.line(redact.Printable(line))
	}
	return out.Flush()
}

func annotate(out output, action rule.Action, title, file string, at manifest.Position, message string) {
	var place string
	if file != "" && file != manifest.Stdin {
		place = "file=" + githubProperty.Replace(redact.Printable(filepath.ToSlash(filepath.Clean(file)))) + ","
		if at.Line > 0 {
			place += "line=" + strconv.Itoa(at.Line) + ","
		}
		if at.Column > 0 {
			place += "col=" + strconv.Itoa(at.Column) + ","
		}
	}
	out.line("::", githubCommands[action], " ", place, "title=", githubProperty.Replace(redact.Printable(title)), "::",
		strings.ReplaceAll(redact.Printable(message), "%", "%25"))
}
