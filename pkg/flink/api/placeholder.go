package api

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
)

var placeholderPattern = lazy.Regexp(`\$\{[^}]+\}|\$\([A-Za-z_]\w*\)|\$[A-Z_][A-Z0-9_]*\b|<[^<>]+>|\{\{.+\}\}`)

// HasPlaceholder reports whether text holds something like ${X}, $X, <x> or {{x}}.
func HasPlaceholder(text string) bool {
	return strings.ContainsAny(text, "$<{") && placeholderPattern().MatchString(text)
}

// Unresolved reports whether text, a value of r, is still to be filled in. Only a
// file can hold placeholders: in a cluster the same text is what Flink gets.
func (r *Resource) Unresolved(text string) bool { return r.fromFile && HasPlaceholder(text) }
