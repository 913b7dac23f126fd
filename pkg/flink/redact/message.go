package redact

import "strings"

// Message renders what a job or the operator has said, such as an exception: on one line, of bounded
// length, and without anything that looks like a credential. Any of its words may be a URI.
func Message(text string) string {
	if start, found := findAssigned(text); found {
		text = text[:start] + Hidden
	}
	var shown strings.Builder
	for word := range strings.FieldsSeq(text) {
		// A URI is known by its start, so it must not begin with a quote or with "url=".
		start := 0
		if colon := strings.Index(word, ":/"); colon > 0 {
			start = strings.LastIndexAny(word[:colon], `"'([{<=,`) + 1
		}
		shown.WriteString(" " + withoutCredentials(word[:start]) + withoutCredentials(word[start:]))
		if shown.Len() > longestPath {
			return Printable(strings.ToValidUTF8(shown.String()[1:longestPath], "") + "...")
		}
	}
	return Printable(strings.TrimSpace(shown.String()))
}
