package manifest

import "strings"

// replacedBy reports whether after takes the place of the value at s, and is not added to it.
func (s site) replacedBy(after *node) bool {
	return s.overwrite && (after.kind != mappingNode || (s.value.isNull() && (s.value.written != "" || s.inFlow)))
}

// replace returns the cut that writes another value in the place of a scalar.
func (e *editor) replace(s site, after *node) ([]cut, *Error) {
	before, text := s.value, lineStyle{flow: s.inFlow || after.kind == mappingNode}.inline(after)
	if before.written != "" {
		from := e.offset(before.at)
		return []cut{{s.doc, from, from + len(before.written), text}}, nil
	}
	if end := e.offset(s.at) + len(s.written); before.isNull() && s.written != "" && strings.HasPrefix(e.source[end:], ":") {
		return []cut{{s.doc, end + 1, end + 1, " " + text}}, nil
	}
	return nil, s.refuse("%s is not a plain value on one line; delete it and run again")
}

// inBraces returns the cut that puts entries at the start of a mapping in flow style.
func (e *editor) inBraces(s site, added []entry) cut {
	text := lineStyle{flow: true}.inlineEntries(added)
	if len(s.value.entries) > 0 {
		text += ", "
	}
	from := e.offset(s.value.at)
	from += strings.IndexByte(e.source[from:], '{') + 1 // an anchor may come first
	return cut{s.doc, from, from, text}
}

// inline writes a value on one line.
func (s lineStyle) inline(n *node) string {
	switch n.kind {
	case mappingNode:
		return "{" + s.inlineEntries(n.entries) + "}"
	case literalNode:
		return n.text
	}
	return s.quote(n.text)
}

func (s lineStyle) inlineEntries(entries []entry) string {
	texts := make([]string, len(entries))
	for i, e := range entries {
		texts[i] = s.quote(e.key) + ": " + s.inline(e.value)
	}
	return strings.Join(texts, ", ")
}
