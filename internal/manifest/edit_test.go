package manifest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

var pin = Addition{Path: []string{"spec", "config", "max"}, Value: "128"}

// changeAll makes the same changes to every document.
func changeAll(text string, changes Changes) Edit {
	file := Parse("test", []byte(text))
	wanted := map[*Document]Changes{}
	for _, doc := range file.Documents {
		wanted[doc] = changes
	}
	return file.Edit(wanted)
}

func editAll(text string, additions ...Addition) Edit {
	return changeAll(text, Changes{Add: additions})
}

func waysToSave(t *testing.T) map[string]func(string) string {
	return map[string]func(string) string{
		"plain":       func(s string) string { return s },
		"BOM, CRLF":   func(s string) string { return byteOrderMark + strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16 LE":   func(s string) string { return utf16(t, unicode.LittleEndian, "# 😀\n"+s) },
		"UTF-16 BE":   func(s string) string { return utf16(t, unicode.BigEndian, s) },
		"Latin-1":     func(s string) string { return strings.ReplaceAll("# caf\n"+s, "caf", "caf\xe9") },
		"no last end": strings.TrimSpace,
	}
}

// Lines that start with + are those that adding pin must add.
var edits = map[string]string{
	"block style":                "spec:\n  config: # why\n+    max: \"128\"\n    # about a\n    a: 1\n  job: {}\n",
	"no config, four spaces":     "spec:\n+    config:\n+        max: \"128\"\n    job: {}\n",
	"empty config":               "spec:\n  config:\n+    max: \"128\"\n    # a: 1\n  job: {}\n",
	"an anchor that nobody uses": "spec:\n  config: &c\n+    max: \"128\"\n    a: 1\n",
	"a merge and a key":          "base: &b {a: 1}\nspec:\n  config:\n    <<: *b\n+    max: \"128\"\n    c: 1\n",
	"only a merge":               "base: &b {a: 1}\nspec:\n  config:\n+    max: \"128\"\n    <<: *b\n",
	"an alias as a value":        "a: &a 1\nspec:\n  config: &c\n+    max: \"128\"\n    b: *a\n",
	"flow style":                 "spec:\n  config: {\n+    \"max\": \"128\",\n    a: 1\n  }\n",
	"JSON":                       "{\n\t\"spec\": {\n+\t\t\"config\": {\n+\t\t\t\"max\": \"128\"\n+\t\t},\n\t\t\"job\": {}\n\t}\n}\n",
	"empty JSON object":          "{\n  \"spec\": {\n    \"config\": {\n+      \"max\": \"128\"\n    }\n  }\n}\n",
	"a list":                     "kind: List\nitems:\n- spec:\n    config:\n+      max: \"128\"\n      a: 1\n",
	"beside a broken document":   "a: [\n---\nspec:\n  config:\n+    max: \"128\"\n    a: |\n      # text\n",
	"a repeated key":             "spec:\n  config: {a: 1}\n  config:\n+    max: \"128\"\n    b: 1\n",
}

func beforeAndAfter(marked string) (before, after string) {
	for line := range strings.Lines(marked) {
		bare, added := strings.CutPrefix(line, "+")
		if after += bare; !added {
			before += bare
		}
	}
	return before, after
}

func TestEditOnlyAddsLinesHoweverTheFileWasSaved(t *testing.T) {
	for name, marked := range edits {
		before, after := beforeAndAfter(marked)
		for way, save := range waysToSave(t) {
			edit := editAll(save(before), pin)
			assert.Empty(t, edit.Refusals, "%s, %s", name, way)
			assert.Equal(t, save(after), string(edit.Content), "%s, %s", name, way)
		}
	}
}

func TestEditExtendsALastLineWithoutAnEnd(t *testing.T) {
	assert.Equal(t, "spec:\r\n  config:\r\n    max: \"128\"", string(editAll("spec:\r\n  config:", pin).Content))
}

func TestEditQuotesOnlyWhatNeedsIt(t *testing.T) {
	edit := editAll("spec:\n  a: 1\n", pin,
		Addition{Path: []string{"spec", "config", "dir"}, Value: "s3://b/ha"},
		Addition{Path: []string{"spec", "config", "odd"}, Value: "a #b"},
		Addition{Path: []string{"spec", "account"}, Value: "no"})

	assert.Equal(t, "spec:\n  config:\n    max: \"128\"\n    dir: s3://b/ha\n    odd: \"a #b\"\n  account: \"no\"\n  a: 1\n", string(edit.Content))
}

func TestEditRefusesWhatAddedLinesCannotDo(t *testing.T) {
	for text, want := range map[string]string{
		"spec:\n  config: {a: 1}\n":                    "test:2: cannot add max: config is written on one line",
		"spec:\n  config: {}\n":                        "test:2: cannot add max: config is written on one line",
		`{"spec": {"job": {}}}`:                        "test:1: cannot add max: spec is written on one line",
		"spec:\n  config: null\n":                      "test:2: cannot add max: config is null",
		"spec:\n  config: text\n":                      "test:2: cannot add max: config is not a mapping",
		"spec:\n  config:\n    max:\n":                 "test:3: cannot add max: max is already there",
		"c: &c\n  a: 1\nspec:\n  config: *c\n":         "test:4: cannot add max: config is shared through a YAML anchor",
		"spec:\n  config: &c\n    a: 1\nother: *c\n":   "test:2: cannot add max: config is shared through a YAML anchor",
		"s: &s\n  config:\n    a: 1\nspec: {<<: *s}\n": "test:2: cannot add max: config is shared through a YAML anchor",
		"spec:\n  config: {a:\n    b, c: d}\n":         "test:2: cannot add max: config is written on one line",
		"spec: {\n  config:\n}\n":                      "would change the meaning of other lines",
	} {
		edit := editAll(text, pin)
		require.Len(t, edit.Refusals, 1, text)
		assert.Contains(t, edit.Refusals[0].Error(), want)
		assert.Equal(t, text, string(edit.Content))
	}
}

func TestARefusedObjectDoesNotHoldUpTheOthers(t *testing.T) {
	edit := editAll("spec: {}\n---\nspec:\n  config:\n", pin)

	assert.Len(t, edit.Refusals, 1)
	assert.Equal(t, "spec: {}\n---\nspec:\n  config:\n    max: \"128\"\n", string(edit.Content))
}

func TestOverwriteChangesValuesAndSingleLines(t *testing.T) {
	nonce := Addition{Path: []string{"job", "nonce"}, Value: "2", Number: true}
	for before, after := range map[string]string{
		"job:\n  nonce: 1 # é\n":           "job:\n  nonce: 2 # é\n",
		"job:\n  nonce: '1'\n":             "job:\n  nonce: 2\n",
		"job:\n  nonce:\n  a: 1\n":         "job:\n  nonce: 2\n  a: 1\n",
		"job: {é: 1, nonce: 1}\n":          "job: {é: 1, nonce: 2}\n",
		"job: {a: 1}\n":                    "job: {\"nonce\": 2, a: 1}\n",
		"job: {}\n":                        "job: {\"nonce\": 2}\n",
		"job: null\n":                      "job: {\"nonce\": 2}\n",
		`{"a":"é","job":{"nonce":1}}`:      `{"a":"é","job":{"nonce":2}}`,
		`{"a":1}`:                          `{"job": {"nonce": 2}, "a":1}`,
		"a: &n 1\njob:\n  nonce: *n\n":     "",
		"job:\n  nonce: >\n    a\n    b\n": "",
	} {
		for way, save := range waysToSave(t) {
			file := Parse("test", []byte(save(before)))
			edit := file.Edit(map[*Document]Changes{file.Documents[0]: {Add: []Addition{nonce}, Overwrite: true}})
			if after == "" {
				assert.Len(t, edit.Refusals, 1, "%s, %s", before, way)
			} else {
				assert.Equal(t, save(after), string(edit.Content), "%s, %s: %v", before, way, edit.Refusals)
			}
		}
	}
}
