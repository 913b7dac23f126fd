package manifest

import (
	"errors"
	"iter"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
)

const byteOrderMark = "\ufeff"

// chunk is the text between two "---" lines. Each is parsed alone, as kubectl does it, so a broken one
// hides no other.
type chunk struct {
	file  *File
	text  string
	start place
}

type parsed struct {
	roots []*node
	err   *Error
}

// chunks stops once it is past maxDocuments.
func (f *File) chunks() []chunk {
	var chunks []chunk
	start, next := place{Position: Position{1, 1}}, place{Position: Position{1, 1}}
	empty := true
	cut := func(end int) {
		if !empty {
			chunks = append(chunks, chunk{file: f, text: f.text[start.offset:end], start: start})
		}
		empty = true
	}
	for line := range lines(f.text) {
		if len(chunks) > maxDocuments {
			return chunks
		}
		// Files that were joined with cat each bring their own mark.
		bare := strings.TrimPrefix(line, byteOrderMark)
		here := place{Position: next.Position, offset: next.offset + len(line) - len(bare)}
		next.Line, next.offset = next.Line+1, next.offset+len(line)

		rest, dashes := strings.CutPrefix(bare, "---")
		switch {
		case dashes && isBlank(rest):
			cut(next.offset - len(line))
		case dashes && (rest[0] == ' ' || rest[0] == '\t'):
			cut(next.offset - len(line))
			start, empty = here, false
		case empty && !isBlank(bare) && bare[0] != '%':
			start, empty = here, false
		}
	}
	cut(len(f.text))
	return chunks
}

// lines yields each line with its end, which is LF, CRLF or CR.
func lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			for {
				cr := strings.IndexByte(line, '\r')
				if cr < 0 || cr == len(line)-1 || line[cr+1] == '\n' {
					break
				}
				if !yield(line[:cr+1]) {
					return
				}
				line = line[cr+1:]
			}
			if !yield(line) {
				return
			}
		}
	}
}

// isBlank reports whether line holds at most a comment.
func isBlank(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

func (c chunk) parse() parsed {
	var asJSON parsed
	if first := strings.TrimSpace(c.text)[0]; first == '{' || first == '[' {
		if asJSON = c.parseJSON(); asJSON.err == nil {
			return asJSON
		}
	}
	result := c.parseYAML()
	if result.err == nil {
		return result
	}
	if at := templateAction().FindStringIndex(c.text); at != nil {
		return parsed{err: c.errorAt(c.lineOf(at[1]), errTemplate)}
	}
	if asJSON.err != nil && (len(asJSON.roots) > 0 || jsonStart().MatchString(c.text)) {
		return asJSON
	}
	return result
}

var errTemplate = errors.New("this is an unrendered Helm template; render it first: helm template CHART | flink-guard check -")

var (
	// The operator's own "{{name}}", in an ingress template, must not match.
	templateAction = lazy.Regexp(`\{\{(-\s|\s*[.$]|\s*/\*|\s*(if|range|with|include|template|tpl|toYaml|define|required|default|printf|quote)\s)`)
	jsonStart      = lazy.Regexp(`^[\s\[]*\{\s*["/]`)
)

func (c chunk) errorAt(line int, err error) *Error {
	return &Error{File: c.file.Name, Line: line, Err: err}
}

// lineOf turns an offset in the chunk into a line of the file.
func (c chunk) lineOf(offset int) int {
	return c.cursor().toOffset(offset).Line
}

func (c chunk) cursor() *cursor {
	return &cursor{chunk: c, place: c.start, yaml: Position{1, 1}}
}
