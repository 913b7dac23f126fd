package redact

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPrintableKeepsTextAsText(t *testing.T) {
	for text, want := range map[string]string{
		"naïve 订单 arn:aws:iam::1": "naïve 订单 arn:aws:iam::1",
		"a\nb\rc":                 `a\nb\rc`,
		"\x1b[2J\u009b":           `\x1b[2J\u009b`,
		"a\u202eb\u2028":          `a\u202eb\u2028`,
		"\x9b":                    `\ufffd`,
		"  ::error::x":            `  \x3a:error::x`,
		"a ##[error]b ##vso[c":    `a ##\x5berror]b ##vso\x5bc`,
	} {
		assert.Equal(t, want, Printable(text))
	}
}

func TestJSONKeepsItsValue(t *testing.T) {
	const data = "{\n\"a\": \"é \u009b \U000e0001 ###[error]\"}"

	safe := string(PrintableJSON([]byte(data)))

	assert.JSONEq(t, data, safe)
	assert.Contains(t, safe, `é \u009b \udb40\udc01 \u0023\u0023#[error]`)
}
