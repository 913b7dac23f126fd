package jar

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
)

const maxScript = 1 << 20

var (
	parsePlace    = lazy.Regexp(`(?:(?:Encountered|keyword) ["'](\S+?)(?:["']| ).*?)?at line (\d+), column (\d+)`)
	validatePlace = lazy.Regexp(`(?:From|At) line (\d+), column (\d+)[^:]*: (?:[^']*signature (\w+)|[^']*'([^']+)')?`)
)

// sqlPlace is where a SQL statement is at fault.
type sqlPlace struct {
	line, column int
	// script is the file that line counts in. If it is not known, line counts in the statement.
	script string
	// before is the statement up to the end of that line.
	before string
}

func (s sqlPlace) String() string {
	if s.script == "" {
		return fmt.Sprintf("line %d, column %d of the statement", s.line, s.column)
	}
	return fmt.Sprintf("line %d, column %d of %s", s.line, s.column, s.script)
}

var (
	quotedSQL   = lazy.Regexp(`'[^']*'`)
	placeholder = lazy.Regexp(`[${%@]`)
)

// isLiteral reports whether the statement is in a script, with nothing outside its strings that a runner might fill in.
func (s sqlPlace) isLiteral() bool {
	return s.script != "" && !placeholder().MatchString(quotedSQL().ReplaceAllString(s.before, ""))
}

// placeInSQL finds the place in a script that an argument names. Flink counts from the start of
// the statement, and does not say which that is. So this looks for the word that it stopped at.
func (p *probe) placeInSQL(chain []thrown) (place sqlPlace, found bool) {
	var word string
	for _, t := range chain {
		var line, column string
		if m := validatePlace().FindStringSubmatch(t.Message); m != nil {
			line, column, word = m[1], m[2], m[3]+m[4]
		} else if m := parsePlace().FindStringSubmatch(t.Message); m != nil && parseError().MatchString(t.Class+": ") {
			word, line, column = m[1], m[2], m[3]
		} else {
			continue
		}
		place.line, _ = strconv.Atoi(line)
		place.column, _ = strconv.Atoi(column)
		break
	}
	if place.line < 1 || place.column < 1 {
		return place, false
	}
	var matches []sqlPlace
	for _, arg := range p.Args {
		path := strings.TrimPrefix(arg[strings.LastIndexByte(arg, '=')+1:], "file://")
		if info, err := os.Stat(path); word != "" && err == nil && info.Mode().IsRegular() && info.Size() <= maxScript {
			text, _ := os.ReadFile(path)
			matches = append(matches, place.within(filepath.Base(path), string(text), word)...)
		}
	}
	if len(matches) == 1 {
		return matches[0], true
	}
	return place, true
}

// within lists the places in a script that have the word at this column, and at this line of some statement.
// A runner may or may not keep the blank lines and comments before a statement.
func (s sqlPlace) within(script, text, word string) (places []sqlPlace) {
	lines := strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n")
	hasWord := regexp.MustCompile(`(?i)^(\x60?\w+\x60?\.)*\x60?` + regexp.QuoteMeta(strings.ToValidUTF8(word[strings.LastIndexByte(strings.TrimRight(word, "."), '.')+1:], "")))
	for first := 0; first+s.line <= len(lines); first++ {
		line := []rune(lines[first+s.line-1])
		if s.column > len(line) || !hasWord.MatchString(string(line[s.column-1:])) {
			continue
		}
		// What is left of the line that ends one statement may be the first line of the next.
		if first == 0 || isBetweenStatements(lines[first-1]) || strings.HasSuffix(strings.TrimSpace(lines[first]), ";") {
			places = append(places, sqlPlace{first + s.line, s.column, script, strings.Join(lines[first:first+s.line], "\n")})
		}
	}
	return places
}

func isBetweenStatements(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || strings.HasPrefix(line, "--") || strings.HasSuffix(line, ";")
}
