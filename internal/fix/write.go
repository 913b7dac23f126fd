package fix

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/flink-guard/flink-guard/internal/manifest"
	"github.com/flink-guard/flink-guard/internal/parallel"
	"github.com/flink-guard/flink-guard/pkg/flink/lazy"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// Edit makes the changes to each file, in memory.
func (c *Choice) Edit(files []*manifest.File) []manifest.Edit {
	changes := make(map[*manifest.Document]manifest.Changes, len(c.resources))
	for doc, r := range c.resources {
		changes[doc] = r.Changes
	}
	return parallel.Map(files, func(file *manifest.File) manifest.Edit { return file.Edit(changes) })
}

// Diff is a unified diff. It has no context lines, as those could show a secret.
func (c *Choice) Diff(name string, edit manifest.Edit) []byte {
	if len(edit.Hunks) == 0 {
		return nil
	}
	name = redact.Printable(filepath.ToSlash(filepath.Clean(name)))
	diff := fmt.Appendf(nil, "--- a/%s\n+++ b/%[1]s\n", strings.TrimPrefix(name, "/"))
	// A side without lines is numbered by the line above it.
	lines := func(first int, lines []string) string {
		return fmt.Sprintf("%d,%d", first-1+min(1, len(lines)), len(lines))
	}
	shift := 0
	for _, hunk := range edit.Hunks {
		doc := hunk.Document
		diff = fmt.Appendf(diff, "@@ -%s +%s @@ %s\n", lines(hunk.Line, hunk.Old), lines(hunk.Line+shift, hunk.New), redact.Printable(doc.Kind+" "+doc.Metadata("name")))
		for _, line := range hunk.Old {
			diff = fmt.Appendf(diff, "-%s\n", c.shownLine(doc, line))
		}
		for _, line := range hunk.New {
			diff = fmt.Appendf(diff, "+%s\n", c.shownLine(doc, line))
		}
		shift += len(hunk.New) - len(hunk.Old)
	}
	return diff
}

// Summary names each rename, with its line in the old file, and each added line, with its number in the new one.
func (c *Choice) Summary(name string, edit manifest.Edit) []byte {
	var summary []byte
	add := func(line int, text string) {
		summary = fmt.Appendf(summary, "%s:%d: %s\n", redact.Printable(name), line, redact.Printable(text))
	}
	for _, doc := range edit.Edited {
		for _, e := range c.resources[doc].renames {
			if e.Remove {
				add(doc.Locate(e.Field).Line, "removed "+e.Field.Key+", which another spelling overrides")
			} else {
				add(doc.Locate(e.Field).Line, "renamed "+e.Field.Key+" to "+e.RenameTo)
			}
		}
	}
	shift := 0
	for _, hunk := range edit.Hunks {
		for i, line := range hunk.New {
			if key, _, _ := splitLine(line); len(hunk.Old) == 0 || c.resources[hunk.Document].adds(key) {
				add(hunk.Line+shift+i, "added "+strings.TrimSpace(c.shownLine(hunk.Document, line)))
			}
		}
		shift += len(hunk.New) - len(hunk.Old)
	}
	return summary
}

var keyAndValue = lazy.Regexp(`^\s*["']?([\w.$-]+)["']?:(\s+|$)`)

// splitLine takes a line of YAML or JSON apart into its key, and the text up to and after the colon.
func splitLine(line string) (key, head, rest string) {
	match := keyAndValue().FindStringSubmatch(line)
	if match == nil {
		rest = strings.TrimLeft(line, " \t")
		return "", line[:len(line)-len(rest)], rest
	}
	return match[1], match[0], line[len(match[0]):]
}

// shownLine hides all of a line but its key, and a value that is known to be harmless.
func (c *Choice) shownLine(doc *manifest.Document, line string) string {
	_, head, rest := splitLine(line)
	if !c.options.ShowValues {
		value, comment, commented := strings.Cut(" "+rest, " #")
		if text := strings.Trim(value, ` "',{}`); text != "" && !c.resources[doc].harmless[text] {
			rest = redact.Hidden
		} else if commented {
			rest = rest[:len(rest)-len(comment)] + " " + redact.Hidden
		}
	}
	indent := head[:len(head)-len(strings.TrimLeft(head, " \t"))]
	return indent + redact.Printable(head[len(indent):]+rest)
}
