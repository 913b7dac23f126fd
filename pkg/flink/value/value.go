// Package value reads configuration values exactly as Flink and its operator
// do, and writes them in spellings that both accept. Its errors never repeat
// the input, which may be a secret.
// Of the project it imports only pkg/flink/release.
package value

import (
	"errors"
	"strings"
	"unicode/utf8"
)

var errTooLarge = errors.New("the number is too large")

// trim is Java's String.trim, which drops control characters but no Unicode spaces.
func trim(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	for text != "" && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func cutDigits(text string) (digits, rest string) {
	end := 0
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

func cutSign(text string) (negative bool, rest string) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[0] == '-', text[1:]
	}
	return false, text
}

// unitBuffer has room for the longest unit's name.
type unitBuffer [16]byte

// lower is Java's toLowerCase as far as units can tell; nothing longer than a unit is kept whole.
func (b *unitBuffer) lower(unit string) []byte {
	const kelvinSign = '\u212a'
	lowered := b[:0]
	for _, r := range unit {
		switch {
		case len(lowered) > len(b)-utf8.UTFMax:
			return lowered
		case 'A' <= r && r <= 'Z':
			r += 'a' - 'A'
		case r == kelvinSign:
			r = 'k'
		}
		lowered = utf8.AppendRune(lowered, r)
	}
	return lowered
}

func withoutSpaces(text string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || ('\t' <= r && r <= '\r') {
			return -1
		}
		return r
	}, text)
}
