package redact

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAMessageKeepsItsWordsAndLosesItsCredentials(t *testing.T) {
	for text, want := range map[string]string{
		"Back-off pulling image \"example.com/orders:2\"":     `Back-off pulling image "example.com/orders:2"`,
		"no driver for jdbc:mysql://root:hunter2@db/x at all": "no driver for jdbc:mysql://***@db/x at all",
		"cannot get 'https://example.com/a.jar?sig=hunter2'":  "cannot get 'https://example.com/a.jar?***",
		"bad config, password: hunter2 and more":              "bad config, password: ***",
		"one\n\ttwo \x1b[2J":                                  `one two \x1b[2J`,
		strings.Repeat("x", 1<<20):                            strings.Repeat("x", longestPath-1) + "...",
	} {
		assert.Equal(t, want, Message(text))
	}
}
