package report

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// plainWord matches what no Markdown renderer acts on: a word or a figure, with its punctuation.
var plainWord = lazy.Regexp(`^\(?([A-Za-z]+(['-][A-Za-z]+)*|[0-9]+([.,][0-9]+)*([a-z]{1,3}|%)?)\)?[.,;:]?$`)

// markdown makes text safe for a comment. A backslash does not keep GitHub from turning @name into
// a mention or an address into a link, but a code span does. So all but plain words go into one.
func markdown(text string) string {
	words := strings.Split(redact.Printable(text), " ")
	var parts []string
	for len(words) > 0 {
		end := 0
		for end < len(words) && words[end] != "" && !plainWord().MatchString(words[end]) {
			end++
		}
		if end == 0 {
			parts, words = append(parts, words[0]), words[1:]
			continue
		}
		run := strings.Join(words[:end], " ")
		bracket := run[:len(run)-len(strings.TrimPrefix(run, "("))]
		inside := strings.TrimRight(run[len(bracket):], ").,;:")
		if strings.Count(inside, "(") > strings.Count(inside, ")") && strings.HasPrefix(run[len(bracket)+len(inside):], ")") {
			inside += ")"
		} else if inside == "" {
			bracket, inside = "", run
		}
		parts, words = append(parts, bracket+code(inside)+run[len(bracket)+len(inside):]), words[end:]
	}
	return strings.Join(parts, " ")
}

// code is a code span that text cannot end. A bar is spelled out, as it would end a table's cell.
func code(text string) string {
	text = strings.ReplaceAll(redact.Printable(text), "|", `\x7c`)
	longest, run := 0, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	if longest > 0 || text == "" {
		text = " " + text + " "
	}
	fence := strings.Repeat("`", longest+1)
	return fence + text + fence
}
