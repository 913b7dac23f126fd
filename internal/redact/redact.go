// Package redact keeps credentials out of what the CLI shows of a user's own text.
// Of the project it imports only pkg/flink.
package redact

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

// Hidden stands in for a value that is not shown.
const Hidden = "***"

// Value is text, the value of key, cut to a readable length and without anything that may be a credential.
func Value(key, text string) string {
	if flink.IsSecretKey(key) || holdsSecret(text) {
		return Hidden
	}
	shown, _ := strconv.Unquote(flink.Quote(text)) // Quote always gives a valid literal
	return shown
}

// Credentials is Value for programs: text that holds no credential stays whole, however long.
func Credentials(key, text string) string {
	if shown := Value(key, text); strings.Contains(shown, Hidden) {
		return shown
	}
	return text
}

// holdsSecret finds the likes of "-Dtrust.password=x", "token: x" and "https://x@host".
func holdsSecret(text string) bool {
	if _, address, isWeb := strings.Cut(text, "http"); isWeb && strings.Contains(address, "@") {
		return true
	}
	words := strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-/", r)
	})
	return len(words) > 1 && slices.ContainsFunc(words[:len(words)-1], flink.IsSecretKey)
}
