package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// site is a mapping that is to gain keys, with the key it stands under.
type site struct {
	doc *Document
	entry
	step string // how much deeper the file indents each level
	// overwrite is that of the Changes, and inFlow says that the key stands in braces.
	overwrite, inFlow bool
}

func (s site) refuse(format string) *Error {
	return &Error{File: s.doc.File.Name, Line: s.at.Line, Err: fmt.Errorf(format, cmp.Or(s.key, "the object"))}
}

// insert returns the cuts that add the lines which make the value at s equal to after.
func (e *editor) insert(s site, after *node) ([]cut, *Error) {
	before := s.value
	switch {
	case before.shared || s.doc.borrowed:
		return nil, s.refuse("%s is shared through a YAML anchor, so a line added there would change its other uses; give it a mapping of its own")
	case s.replacedBy(after):
		return e.replace(s, after)
	case after.kind != mappingNode:
		return nil, s.refuse("%s is already there, and only whole lines are added; delete it and run again")
	case before.kind != mappingNode && !before.isNull():
		return nil, s.refuse("%s is not a mapping")
	case before.isNull() && before.written != "":
		return nil, s.refuse("%s is null, and only whole lines are added; delete the null and run again")
	}

	first, indent := e.firstOnItsLine(before)
	if outer := s.at.Column - 1; first != nil && s.key != "" && len(indent) > outer {
		s.step = indent[outer:]
	}
	s.step = cmp.Or(s.step, "  ")

	var insertions []cut
	var added []entry
	for _, wanted := range after.entries {
		existing := before.get(wanted.key)
		if existing == nil {
			added = append(added, wanted)
		} else if existing.value != wanted.value {
			deeper, refusal := e.insert(site{doc: s.doc, entry: *existing, step: s.step, overwrite: s.overwrite, inFlow: before.flow}, wanted.value)
			if refusal != nil {
				return nil, refusal
			}
			insertions = append(insertions, deeper...)
		}
	}
	if len(added) == 0 {
		return insertions, nil
	}

	style := lineStyle{flow: before.flow, step: s.step}
	var insertion cut
	switch {
	case first != nil:
		insertion = e.above(s.doc, e.aboveComments(first.at.Line), style.lines(added, indent, true))
	case before.isNull() || len(before.entries) == 0 && strings.HasSuffix(strings.TrimSpace(e.lines[before.at.Line-1]), "{"):
		indent, _ = e.file.indentBefore(s.at, " \t")
		insertion = e.above(s.doc, max(s.at.Line, before.at.Line)+1, style.lines(added, indent+s.step, false))
	case !before.flow && len(before.entries) > 0: // all of its keys are merged in
		insertion = e.above(s.doc, before.at.Line, style.lines(added, strings.Repeat(" ", before.at.Column-1), false))
	case s.overwrite:
		insertion = e.inBraces(s, added)
	default:
		return nil, s.refuse("%s is written on one line, and only whole lines are added; give each of its keys a line, or delete an empty {}, and run again")
	}
	return append(insertions, insertion), nil
}

// firstOnItsLine finds a key of n that starts a line, so that new keys can go above it.
func (e *editor) firstOnItsLine(n *node) (first *entry, indent string) {
	for i := range n.entries {
		candidate := &n.entries[i]
		if candidate.at.offset < n.at.offset || !n.flow && candidate.value.shared && candidate.at.Column > n.at.Column {
			continue // merged in from elsewhere
		}
		if indent, inline := e.file.indentBefore(candidate.at, " \t"); !inline {
			return candidate, indent
		}
	}
	return nil, ""
}

// aboveComments keeps a key together with the comment above it.
func (e *editor) aboveComments(line int) int {
	indent := func(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }
	for line > 2 {
		above := e.lines[line-2]
		if !strings.HasPrefix(above[indent(above):], "#") || indent(above) > indent(e.lines[line-1]) {
			break
		}
		line--
	}
	return line
}

type lineStyle struct {
	flow bool // JSON, which is also YAML's flow style
	step string
}

// lines writes entries. In flow style each ends in a comma, the last only if more keys follow.
func (s lineStyle) lines(entries []entry, indent string, more bool) []string {
	var lines []string
	for i, e := range entries {
		key := indent + s.quote(e.key) + ":"
		switch {
		case e.value.kind != mappingNode:
			lines = append(lines, key+" "+s.inline(e.value))
		case s.flow:
			lines = slices.Concat(lines, []string{key + " {"}, s.lines(e.value.entries, indent+s.step, false), []string{indent + "}"})
		default:
			lines = slices.Concat(lines, []string{key}, s.lines(e.value.entries, indent+s.step, false))
		}
		if s.flow && (more || i < len(entries)-1) {
			lines[len(lines)-1] += ","
		}
	}
	return lines
}

// quote leaves a string bare only where every YAML reader takes it for that string.
func (s lineStyle) quote(text string) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if !s.flow && resolve(text) == text && strings.ContainsAny(text[:1], letters) &&
		strings.Trim(text, letters+"0123456789./:_-") == "" && !strings.HasSuffix(text, ":") {
		return text
	}
	return string(appendQuoted(nil, text))
}
