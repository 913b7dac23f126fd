package manifest

import (
	"strconv"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

// Location is where a field was written, or else its nearest parent that was.
type Location struct {
	// File is the Document's own, unless a patch gave the field its value.
	File string
	Position
	// Exact says that this is the field itself.
	Exact bool
	// Indent is the white space and dashes before the field, and Inline says that other text comes first instead.
	Indent string
	Inline bool
	// Key and Value are spelled as in the file. Nothing else of the line is given, as it may hold a secret.
	// An item of a list has no Key, and only a scalar on one line has a Value.
	Key, Value string
}

// Locate finds a field. The dots in its path and key may stand for nesting or be part of a name.
func (d *Document) Locate(field api.Field) Location {
	if d.rendering != nil {
		return d.locateRendered(field)
	}
	return d.locate(field)
}

func (d *Document) find(field api.Field) (found *entry, exact bool) {
	found, rest := descend(&entry{at: d.root.at, value: d.root}, field.Path)
	if rest == "" && field.Key != "" {
		found, rest = descend(found, field.Key)
	}
	return found, rest == ""
}

func (d *Document) locate(field api.Field) Location {
	found, exact := d.find(field)
	// An object or an item is shown by its first key.
	if found.key == "" && found.value.kind == mappingNode && len(found.value.entries) > 0 {
		found, exact = &found.value.entries[0], false
	}
	if found.at.Line == 0 { // taken from the list around it
		return Location{File: d.File.Name, Position: d.Position()}
	}
	location := Location{File: d.File.Name, Position: found.at.Position, Exact: exact, Key: found.written}
	if !found.value.shared { // the anchor may be on a secret
		location.Value = found.value.written
	}
	location.Indent, location.Inline = d.File.indentBefore(found.at, " \t-")
	return location
}

// indentBefore returns the start of at's line, if that has no characters but the given ones.
func (f *File) indentBefore(at place, characters string) (indent string, inline bool) {
	before := strings.TrimRight(f.text[:at.offset], characters)
	if at.offset-len(before) != at.Column-1 {
		return "", true
	}
	return f.text[len(before):at.offset], false
}

// maxParentKey keeps the search linear in a path of very many dots.
const maxParentKey = 1024

// descend follows path as far as it leads, and returns what is left of it.
func descend(from *entry, path string) (found *entry, rest string) {
	found, rest = from, path
	try := func(child *entry, after string) {
		if deeper, left := descend(child, strings.TrimPrefix(after, ".")); len(left) < len(rest) {
			found, rest = deeper, left
		}
	}
	if inside, after, ok := strings.Cut(path, "]"); ok && path[0] == '[' {
		if i, err := strconv.Atoi(inside[1:]); err == nil && from.value.kind == sequenceNode && i >= 0 && i < len(from.value.entries) {
			try(&from.value.entries[i], after)
		}
	}
	for end := len(path); end > 0 && rest != ""; end = strings.LastIndexAny(path[:min(end, maxParentKey)], ".[") {
		if child := from.value.get(path[:end]); child != nil && (end == len(path) || child.value.written == "") {
			try(child, path[end:])
		}
	}
	return found, rest
}
