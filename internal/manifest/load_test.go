package manifest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

func kinds(file *File) []string {
	var kinds []string
	for _, doc := range file.Documents {
		kinds = append(kinds, fmt.Sprintf("%s:%d", doc.Kind, doc.Position().Line))
	}
	return kinds
}

func utf16(t testing.TB, order unicode.Endianness, text string) string {
	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

func TestLoadReadsFoldersFilesAndStdinOnceEach(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"jobs/b.yml", "jobs/a/x.JSON", "jobs/notes.txt", "jobs/.git/c.yaml", "jobs/.d.yaml", "plain"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(`{"kind": "A"}`), 0o600))
	}

	var got []string
	for _, file := range Load([]string{"jobs", "./jobs/b.yml", "missing.yaml", "plain", "-"}, strings.NewReader("kind: B")) {
		got = append(got, fmt.Sprint(file.Name, kinds(file), file.Errors))
	}

	assert.Equal(t, []string{
		"jobs/a/x.JSON[A:1] []", "jobs/b.yml[A:1] []", "missing.yaml[] [missing.yaml: no such file or directory]",
		"plain[A:1] []", "<stdin>[B:1] []",
	}, got)
}

func TestEveryWayOfSavingGivesTheSameObjects(t *testing.T) {
	const text = "# é\nkind: A\n---\nkind: B\n"
	for name, saved := range map[string]string{
		"BOM":          byteOrderMark + text,
		"CRLF":         strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":           strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16 LE":    utf16(t, unicode.LittleEndian, text),
		"UTF-16 BE":    utf16(t, unicode.BigEndian, text),
		"Latin-1":      strings.ReplaceAll(text, "é", "\xe9"),
		"joined files": strings.ReplaceAll(text, "kind: B", byteOrderMark+"kind: B"),
	} {
		file := Parse(name, []byte(saved))
		assert.Empty(t, file.Errors, name)
		assert.Equal(t, []string{"A:2", "B:4"}, kinds(file), name)
	}
}

func TestListsGiveTheirItems(t *testing.T) {
	file := Parse("test", []byte(`kind: List
items:
- kind: A
- {apiVersion: x/v1, kind: BList, items: [{metadata: {name: b}}]}
---
[{"kind": "C"}]
---
kind: NotAListAtAll
items: [{kind: D}]
`))
	assert.Equal(t, []string{"A:3", "B:4", "C:6", "NotAListAtAll:8"}, kinds(file))
	assert.JSONEq(t, `{"apiVersion":"x/v1","kind":"B","metadata":{"name":"b"}}`, string(file.Documents[1].JSON()))
}

func TestABrokenDocumentIsNamedAndHidesNoOther(t *testing.T) {
	for broken, want := range map[string]string{
		"a:\n  b: 1\n  c: 2\n d: 3":        "test:6: not valid YAML: did not find expected key",
		"a:\n  b: 1\n\tc: 2":               "test:5: not valid YAML: this line is indented with a tab",
		"a:\u00a01\nb: 2":                  "test:3: not valid YAML: this line has a non-breaking space",
		"```yaml\na: 1\n```":               "test:3: not valid YAML: this is a Markdown fence",
		"// job\n{\n\"a\": 1}":             "test:3: not valid YAML: neither YAML nor JSON has // comments",
		"  kind: X\nspec: {}":              "test:4: not valid YAML",
		"a: 1\npassword: *hunter2":         "test:4: not valid YAML: no anchor for this alias",
		"a: 1\nb: .inf":                    "test:4: JSON has no infinity",
		"a\x00:\x00":                       "test:3: not valid YAML: it holds NUL bytes",
		"{\n\"a\": 1\n\"b\": 2}":           "test:5: not valid JSON",
		"a: 1\nname: {{ .Values.name }}":   "test:4: this is an unrendered Helm template",
		"{{- if .Values.on }}\na: 1":       "test:3: this is an unrendered Helm template",
		"a: '{{name}}.example.com'\n b: 1": "test:4: not valid YAML",
	} {
		file := Parse("test", []byte("kind: A\n---\n"+broken+"\n---\nkind: B\n"))
		require.Len(t, file.Errors, 1, broken)
		assert.Contains(t, file.Errors[0].Error(), want)
		assert.NotContains(t, file.Errors[0].Error(), "hunter2")
		assert.Len(t, file.Documents, 2, broken)
	}
}

func aliasBomb(levels int) string {
	text := []byte("l0: &l0 [xxxxxxxx]\n")
	for i := range levels {
		text = fmt.Appendf(text, "l%d: &l%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*l%d,", i), 10))
	}
	return string(text)
}

func TestInputPastALimitIsRefused(t *testing.T) {
	half := maxDepth/2 + 1
	for name, test := range map[string]struct {
		text string
		want error
	}{
		"aliases":             {aliasBomb(30), errAliases},
		"aliases of the file": {strings.Repeat(aliasBomb(5)+"---\n", 200), errExpanded},
		"values":              {"a: [" + strings.Repeat("1,", maxValues) + "]", errValues},
		"documents":           {strings.Repeat("a: 1\n---\n", maxDocuments+2), errDocuments},
		"YAML nesting":        {"a: " + strings.Repeat("[", maxDepth+1), errDepth},
		"JSON nesting":        {strings.Repeat(`{"a":`, maxDepth+1), errDepth},
		"nesting by alias": {
			"a: &a " + strings.Repeat("[", half) + strings.Repeat("]", half) + "\nb: " + strings.Repeat("[", half) + "*a" + strings.Repeat("]", half),
			errDepth,
		},
	} {
		file := Parse("test", []byte(test.text))
		require.Len(t, file.Errors, 1, name)
		assert.ErrorIs(t, file.Errors[0], test.want, name)
	}
}

func TestAnOversizedFileIsRefusedUnread(t *testing.T) {
	name := filepath.Join(t.TempDir(), "sparse.yaml")
	require.NoError(t, os.WriteFile(name, nil, 0o600))
	require.NoError(t, os.Truncate(name, maxFileBytes+1))

	assert.ErrorIs(t, Load([]string{name}, nil)[0].Errors[0], errFileSize)
}

func TestLocateFindsAKeyHoweverItIsNested(t *testing.T) {
	doc := Parse("test", []byte(`---
kind: A
note: "a`+"\u2028"+`b"
base: &base
  merged.key: 1
spec:
  config:
    <<: *base
    state.backend: rocksdb # why
    state:
      backend.incremental: "true"
      checkpoints: {é: 1, dir: 's3://x'}
  containers:
  - name: a
  - name: b
    args: [x]
`)).Documents[0]

	for _, test := range []struct {
		path, key string
		want      Location
	}{
		{"spec.config", "state.backend", Location{"test", Position{9, 5}, true, "    ", false, "state.backend", "rocksdb"}},
		{"spec.config", "state.backend.incremental", Location{"test", Position{11, 7}, true, "      ", false, "backend.incremental", `"true"`}},
		{"spec.config", "state.checkpoints.dir", Location{"test", Position{12, 27}, true, "", true, "dir", "'s3://x'"}},
		{"spec.config", "merged.key", Location{"test", Position{5, 3}, true, "  ", false, "merged.key", ""}},
		{"spec.config", "absent", Location{"test", Position{7, 3}, false, "  ", false, "config", ""}},
		{"spec.config", "state.backend.absent", Location{"test", Position{10, 5}, false, "    ", false, "state", ""}},
		{"spec.containers[1].image", "", Location{"test", Position{15, 5}, false, "  - ", false, "name", "b"}},
		{"spec.containers[1].args[0]", "", Location{"test", Position{16, 12}, true, "", true, "", "x"}},
		{"spec.containers[2]", "", Location{"test", Position{13, 3}, false, "  ", false, "containers", ""}},
		{"metadata.name", "", Location{"test", Position{2, 1}, false, "", false, "kind", "A"}},
	} {
		assert.Equal(t, test.want, doc.Locate(api.Field{Path: test.path, Key: test.key}), "%s %s", test.path, test.key)
	}
}

func TestLocateInJSON(t *testing.T) {
	doc := Parse("test", []byte("{\r\n\t\"spec\": {\r\n\t\t\"é\": 1, \"a.b\": 1.10\r\n}}")).Documents[0]

	assert.Equal(t, Location{"test", Position{3, 11}, true, "", true, `"a.b"`, "1.10"}, doc.Locate(api.Field{Path: "spec", Key: "a.b"}))
}
