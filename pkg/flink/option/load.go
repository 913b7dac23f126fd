package option

import (
	_ "embed"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

var (
	//go:embed flink.tsv
	flinkRows string
	//go:embed operator.tsv
	operatorRows string
)

// tabledVersions reads the file's first line, oldest first.
func tabledVersions() (versions []release.Version) {
	heading, _, _ := strings.Cut(flinkRows, "\n")
	for word := range strings.FieldsSeq(heading) {
		if version, ok := release.Parse(word); ok {
			versions = append(versions, version)
		}
	}
	return versions
}

// row is an option as it stands from one version to another; a zero Version is an open end.
type row struct {
	Option
	since, until release.Version
}

func (r *row) comesAfter(v release.Version) bool { return r.since.Compare(v) > 0 }
func (r *row) endsBefore(v release.Version) bool { return r.until.Known() && r.until.Compare(v) < 0 }

// allRows are parsed once, and shared by the tables of all versions.
var allRows = sync.OnceValue(func() []row {
	rows := make([]row, 0, strings.Count(flinkRows, "\n")+strings.Count(operatorRows, "\n"))
	for line := range dataLines(flinkRows) {
		rows = append(rows, parseRow(line, false))
	}
	for line := range dataLines(operatorRows) {
		rows = append(rows, parseRow(line, true))
	}
	return rows
})

func dataLines(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(file) {
			if line[0] != '#' && !yield(strings.TrimRight(line, "\r\n")) {
				return
			}
		}
	}
}

func parseRow(line string, operator bool) row {
	column := func() (text string) {
		text, line, _ = strings.Cut(line, "\t")
		return text
	}
	r := row{Option: Option{Operator: operator}}
	r.Key, r.Deprecated = strings.CutPrefix(column(), "!")
	since, until, _ := strings.Cut(column(), "-")
	r.since, r.until = parseEnd(since), parseEnd(until)
	r.Type, r.Default, r.Spellings = Type(column()), column(), []string{r.Key}
	for fallback := range strings.FieldsSeq(column()) {
		spelling, deprecated := strings.CutPrefix(fallback, "!")
		r.Spellings = append(r.Spellings, spelling)
		if deprecated {
			r.deprecatedSpellings = append(r.deprecatedSpellings, spelling)
		}
	}
	if choices := column(); choices != "" {
		r.Enum = strings.Split(choices, ",")
	}
	return r
}

func parseEnd(text string) (version release.Version) {
	if text != "" {
		version, _ = release.Parse(text)
	}
	return version
}

func load(version release.Version) *Table {
	rows := allRows()
	t := &Table{version: version, options: make(map[string]*Option, len(rows)), elsewhere: map[string]Elsewhere{}}
	t.typos = sync.OnceValue(func() *typoIndex { return newTypoIndex(t.options) })
	var others []*row
	for i := range rows {
		r := &rows[i]
		if r.comesAfter(version) || r.endsBefore(version) {
			others = append(others, r)
			continue
		}
		t.options[r.Key] = &r.Option
		for _, spelling := range r.Spellings[1:] {
			if holder := t.options[spelling]; holder == nil || (holder.Deprecated && holder.Key != spelling) {
				t.options[spelling] = &r.Option
			}
		}
	}
	for _, r := range others {
		for _, spelling := range r.Spellings {
			if t.options[spelling] == nil {
				t.noteElsewhere(spelling, r)
			}
		}
	}
	return t
}

func (t *Table) noteElsewhere(key string, r *row) {
	e := t.elsewhere[key]
	if r.comesAfter(t.version) && (!e.Since.Known() || r.since.Compare(e.Since) < 0) {
		e.Since = r.since
	}
	if r.endsBefore(t.version) && r.until.Compare(e.Until) > 0 {
		e.Until = r.until
	}
	if i := slices.IndexFunc(r.Spellings, func(s string) bool { return t.options[s] != nil }); i >= 0 && e.Instead == "" {
		e.Instead = t.options[r.Spellings[i]].Key
	}
	t.elsewhere[key] = e
}
