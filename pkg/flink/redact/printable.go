package redact

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Printable spells out whatever in text could move the cursor, start a line or reorder what is shown. It also
// breaks the markers by which CI runners take a log line for a command.
func Printable(text string) string {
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

// PrintableJSON is Printable for encoded JSON. It escapes within strings, so the value stays the same.
func PrintableJSON(data []byte) []byte {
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
