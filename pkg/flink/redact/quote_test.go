package redact_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

func TestQuoteKeepsTextHarmless(t *testing.T) {
	assert.Equal(t, `"a\n\x1b[31m"`, redact.Quote("a\n\x1b[31m"))
	assert.Less(t, len(redact.Quote(strings.Repeat("é", 1000))), 130)
	for text, shown := range map[string]string{
		"s3://id:se/cret@bucket/c":            "s3://***@bucket/c",
		"s3:/AK:pw@b":                         "s3:/***@b",
		"AK:pw@b/c":                           "***@b/c",
		"s3://AK:p?w@b":                       "s3://***",
		"https://host/a?to=a@b&x=secret":      "https://***",
		"https://host/a.jar?signature=secret": "https://host/a.jar?***",
		"https://token@host/a.jar":            "https://***@host/a.jar",
		"jdbc:sqlserver://db;pwd=x":           "jdbc:sqlserver://db;***",
		"s3.secret-key=hunter2":               "s3.secret-key=***",
		"abfs://container@account/c":          "abfs://container@account/c",
		"registry:5000/job:1@sha256:abc":      "registry:5000/job:1@sha256:abc",
		"s3.secret-key":                       "s3.secret-key",
	} {
		assert.Equal(t, shown, redact.Plain(text))
	}
}

func TestAPathThatIsToBeCopiedIsShownWhole(t *testing.T) {
	const path = "abfss://flink-state@examplecorpproduction.dfs.core.windows.net/payments/settlement-enrichment/checkpoints/1e0b0a39fd83a1c1d0432b2b7405a94c/chk-104233"
	assert.Equal(t, path, redact.Plain(path))
	assert.Len(t, redact.Plain(path+strings.Repeat("/x", 1000)), 515)
}
