// Package terminal makes text safe to print, and colours it where a person is watching.
// It imports nothing else of the project.
package terminal

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/term"
)

// Line spells out whatever in text could move the cursor, start a line or reorder what is shown. It also
// breaks the markers by which CI runners take a log line for a command.
func Line(text string) string {
	if strings.ContainsFunc(text, unprintable) {
		var safe strings.Builder
		for _, r := range text {
			if unprintable(r) {
				safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
			} else {
				safe.WriteRune(r)
			}
		}
		text = safe.String()
	}
	// "::" counts only at the start of a line; "##[" and "##vso[" count anywhere.
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, "::", `\x3a:`, 1)
	}
	text = strings.ReplaceAll(text, "##[", `##\x5b`)
	return strings.ReplaceAll(text, "##vso[", `##vso\x5b`)
}

// Lines is Line for a message that has line breaks of its own. It indents all lines but the first.
func Lines(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n  ")
}

// JSON is Line for encoded JSON. It escapes within strings, so the value stays the same.
func JSON(data []byte) []byte {
	if slices.ContainsFunc(data, func(b byte) bool { return b > '~' }) {
		var safe []byte
		for _, r := range string(data) {
			if r <= '~' || !unprintable(r) {
				safe = utf8.AppendRune(safe, r)
				continue
			}
			for _, unit := range utf16.AppendRune(nil, r) {
				safe = fmt.Appendf(safe, `\u%04x`, unit)
			}
		}
		data = safe
	}
	if bytes.Contains(data, []byte("##")) {
		data = bytes.ReplaceAll(data, []byte("##"), []byte(`\u0023\u0023`))
	}
	return data
}

func unprintable(r rune) bool {
	return (r < ' ' || r > '~') && (r == utf8.RuneError || !strconv.IsGraphic(r))
}

// Is reports whether stream is a terminal.
func Is(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Style is an ANSI rendition.
type Style string

// The styles in use.
const (
	Bold    Style = "1"
	Faint   Style = "2"
	Red     Style = "1;31"
	Green   Style = "32"
	Yellow  Style = "1;33"
	Blue    Style = "34"
	Magenta Style = "35"
	Cyan    Style = "36"
)

// Palette paints text, or leaves it plain if false.
type Palette bool

// PaletteFor paints only on a terminal, and honours NO_COLOR.
func PaletteFor(w io.Writer) Palette {
	return Palette(Is(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
}

// Paint makes text safe as Line does, and styles it.
func (p Palette) Paint(style Style, text string) string {
	if !p {
		return Line(text)
	}
	return "\x1b[" + string(style) + "m" + Line(text) + "\x1b[0m"
}
