// Package redact keeps credentials out of what the CLI shows of a user's own text.
// Of the project it imports only pkg/flink.
package redact

import (
	"strconv"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

// Value is text, the value of key, cut to a readable length and without anything that may be a credential.
func Value(key, text string) string {
	if flink.IsSecretKey(key) || flink.HoldsSecret(text) {
		return flink.Hidden
	}
	shown, _ := strconv.Unquote(flink.Quote(text)) // Quote always gives a valid literal
	return shown
}

// Credentials is Value for programs: text that holds no credential stays whole, however long.
func Credentials(key, text string) string {
	if shown := Value(key, text); strings.Contains(shown, flink.Hidden) {
		return shown
	}
	return text
}
