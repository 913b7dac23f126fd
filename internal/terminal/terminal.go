// Package terminal makes text safe to print, and colours it where a person is watching.
// Of the project it imports only redact.
package terminal

import (
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// Lines is redact.Printable for a message that has line breaks of its own. It indents all lines but the first.
func Lines(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = redact.Printable(line)
	}
	return strings.Join(lines, "\n  ")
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

// Paint makes text printable, and styles it.
func (p Palette) Paint(style Style, text string) string {
	if !p {
		return redact.Printable(text)
	}
	return "\x1b[" + string(style) + "m" + redact.Printable(text) + "\x1b[0m"
}
