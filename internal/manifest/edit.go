package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// Changes is what to do to one object.
type Changes struct {
	Add    []Addition
	Rename Renaming
	// Overwrite lets an Addition replace a value, and join a mapping that is written on one line. Otherwise only whole lines are added.
	Overwrite bool
}

// Addition is a value to add to an object.
type Addition struct {
	Path  []string // missing parents are added too
	Value string
	// Number writes the Value as one. Otherwise it is a string.
	Number bool
}

// Hunk is a run of lines that an edit replaces. The lines have no line ends.
type Hunk struct {
	Document *Document
	// Line is the first of the Old lines. If there are none, the New lines go above it.
	Line     int
	Old, New []string
}

// Edit is a File with some lines changed. All other lines keep their bytes.
type Edit struct {
	Hunks    []Hunk      // in the order of the file
	Edited   []*Document // the objects that got their changes
	Content  []byte      // in the file's own encoding and line ends
	Refusals []*Error    // one for each object that was left alone
}

// Edit changes objects of f in memory. An object gets all of its changes, or none and a refusal.
// The result is parsed again, and is refused unless it differs in exactly the changes asked for.
func (f *File) Edit(changes map[*Document]Changes) Edit {
	edit := Edit{Content: []byte(f.raw)}
	var (
		e    *editor
		cuts []cut
	)
	wanted := make([]*node, len(f.Documents))
	for i, doc := range f.Documents {
		wanted[i] = doc.root
		change := changes[doc]
		if len(change.Add)+len(change.Rename.Keys) == 0 {
			continue
		}
		if doc.File != f || (doc.rendering != nil && doc.rendering.kustomization == f) {
			edit.Refusals = append(edit.Refusals, doc.Errorf("%w", errRendered))
			continue
		}
		if e == nil {
			e = newEditor(f)
		}
		after, own, refusal := e.change(doc, change)
		if refusal != nil {
			edit.Refusals = append(edit.Refusals, refusal)
			continue
		}
		wanted[i], cuts, edit.Edited = after, append(cuts, own...), append(edit.Edited, doc)
	}
	if len(cuts) == 0 {
		return edit
	}

	text, hunks := e.apply(cuts)
	content, err := e.encode(text)
	if err == nil && !f.readsAs(content, wanted) {
		err = errors.New("the edit would change the meaning of other lines, perhaps because a key is given twice; make it by hand")
	}
	if err != nil {
		return Edit{Content: edit.Content, Refusals: append(edit.Refusals, &Error{File: f.Name, Line: hunks[0].Line, Err: err})}
	}
	edit.Content, edit.Hunks = content, hunks
	return edit
}

func (f *File) readsAs(content []byte, wanted []*node) bool {
	again := Parse(f.Name, content)
	return len(again.Errors) == len(f.Errors) &&
		slices.EqualFunc(again.Documents, wanted, func(doc *Document, root *node) bool { return doc.root.equal(root) })
}

// editor works on the bytes as saved, so that a comment in Latin-1 survives.
type editor struct {
	file   *File
	source string
	lines  []string // of source, with their ends
	// starts has the offset of each line in source, and textStarts in File.text. Both end with the length.
	starts, textStarts []int
	encode             func(string) ([]byte, error)
}

// cut replaces source[from:to] with text.
type cut struct {
	doc      *Document
	from, to int
	text     string
}

func newEditor(f *File) *editor {
	e := &editor{file: f, source: f.text}
	asUTF16 := func(order unicode.Endianness) func(string) ([]byte, error) {
		return func(text string) ([]byte, error) {
			return unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
		}
	}
	switch {
	case strings.HasPrefix(f.raw, "\xfe\xff"):
		e.encode = asUTF16(unicode.BigEndian)
	case strings.HasPrefix(f.raw, "\xff\xfe"):
		e.encode = asUTF16(unicode.LittleEndian)
	default:
		e.source = strings.TrimPrefix(f.raw, byteOrderMark)
		e.encode = func(text string) ([]byte, error) { return []byte(f.raw[:len(f.raw)-len(e.source)] + text), nil }
	}
	e.lines, e.starts, e.textStarts = slices.Collect(lines(e.source)), lineStarts(e.source), lineStarts(f.text)
	return e
}

func lineStarts(text string) []int {
	starts := []int{0}
	for line := range lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return starts
}

// offset finds a place of File.text in the source.
func (e *editor) offset(at place) int {
	return min(e.starts[at.Line-1]+at.offset-e.textStarts[at.Line-1], e.starts[at.Line])
}

// change gives the cuts for one object, and what the object must then be.
func (e *editor) change(doc *Document, change Changes) (after *node, cuts []cut, refusal *Error) {
	after = doc.root
	if len(change.Rename.Keys) > 0 {
		if after, cuts, refusal = e.rename(doc, change.Rename); refusal != nil {
			refusal.Err = fmt.Errorf("cannot rename keys: %w", refusal.Err)
			return nil, nil, refusal
		}
	}
	added, names := doc.root, make([]string, len(change.Add))
	for i, addition := range change.Add {
		value := newScalar(stringNode, addition.Value, place{})
		if addition.Number {
			value.kind = literalNode
		}
		added, after = added.withNode(addition.Path, value), after.withNode(addition.Path, value)
		names[i] = addition.Path[len(addition.Path)-1]
	}
	if len(change.Add) > 0 {
		insertions, refusal := e.insert(site{doc: doc, entry: entry{at: doc.root.at, value: doc.root}, overwrite: change.Overwrite}, added)
		if refusal != nil {
			refusal.Err = fmt.Errorf("cannot add %s: %w", strings.Join(names, ", "), refusal.Err)
			return nil, nil, refusal
		}
		cuts = append(cuts, insertions...)
	}
	return after, cuts, nil
}

// above is the cut that puts whole lines above a line, with the line ends that the file uses there.
func (e *editor) above(doc *Document, line int, added []string) cut {
	ending := func(line int) string { return e.lines[line-1][len(strings.TrimRight(e.lines[line-1], "\r\n")):] }
	at := e.starts[line-1]
	if end := ending(max(line-1, 1)); end != "" {
		return cut{doc, at, at, strings.Join(added, end) + end}
	}
	end := cmp.Or(ending(1), "\n") // the file's last line has no end
	return cut{doc, at, at, end + strings.Join(added, end)}
}

// apply makes the cuts. Those that touch the same or neighbouring lines form one hunk.
func (e *editor) apply(cuts []cut) (string, []Hunk) {
	slices.SortStableFunc(cuts, func(a, b cut) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	// span gives the lines that a cut touches, counted from 0. Whole lines that are inserted touch none.
	span := func(c cut) (first, end int) {
		first, atStart := slices.BinarySearch(e.starts, c.from)
		end, endsLine := slices.BinarySearch(e.starts, c.to)
		whole := strings.TrimRight(c.text, "\r\n") != c.text || c.text == ""
		if !atStart || c.from == len(e.source) && !whole {
			first--
		}
		if endsLine && !whole && end < len(e.lines) {
			end++
		}
		return first, end
	}

	var text strings.Builder
	var hunks []Hunk
	done := 0
	for len(cuts) > 0 {
		first, end := span(cuts[0])
		text.WriteString(e.source[done:e.starts[first]])
		hunk, begin := Hunk{Document: cuts[0].doc, Line: first + 1}, text.Len()
		for done = e.starts[first]; len(cuts) > 0; cuts = cuts[1:] {
			from, to := span(cuts[0])
			if from > end {
				break
			}
			text.WriteString(e.source[done:max(done, cuts[0].from)] + cuts[0].text)
			done, end = max(done, cuts[0].to), max(end, to)
		}
		text.WriteString(e.source[done:e.starts[end]])
		done = e.starts[end]
		hunk.Old, hunk.New = bareLines(e.source[e.starts[first]:done]), bareLines(text.String()[begin:])
		hunks = append(hunks, hunk)
	}
	text.WriteString(e.source[done:])
	return text.String(), hunks
}

func bareLines(text string) []string {
	var bare []string
	for line := range lines(text) {
		bare = append(bare, strings.TrimRight(line, "\r\n"))
	}
	return bare
}
