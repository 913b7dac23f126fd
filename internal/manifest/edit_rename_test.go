package manifest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var renaming = Renaming{Path: []string{"config"}, Keys: map[string]string{
	"state.backend": "state.backend.type", "state.checkpoints.dir": "execution.dir", "dead": "",
}}

func renameAll(text string, additions ...Addition) Edit {
	return changeAll(text, Changes{Rename: renaming, Add: additions})
}

func TestKeysAreRenamedWhereTheyStandHoweverTheFileWasSaved(t *testing.T) {
	for name, test := range map[string]struct{ before, after string }{
		"flat": {
			"config:\n  # why\n  state.backend:   rocksdb # caf\n  z: 1\n  'state.checkpoints.dir': a\n",
			"config:\n  # why\n  state.backend.type:   rocksdb # caf\n  z: 1\n  'execution.dir': a\n",
		},
		"under the same parent": {"config:\n  state:\n    backend: rocksdb\n", "config:\n  state:\n    backend.type: rocksdb\n"},
		"out of its parents": {
			"config:\n  state: # all state\n    # where\n    checkpoints:\n      dir: a\n      kept: |\n        text\n\n    other:\n      x: 1\n    backend: rocksdb\n  # next\n  z: 1\n",
			"config:\n  # all state\n  # where\n  execution.dir: a\n  state.checkpoints.kept: |\n    text\n\n  state.other:\n    x: 1\n  state.backend.type: rocksdb\n  # next\n  z: 1\n",
		},
		"beside an untouched parent": {
			"config:\n  state:\n    x: 1\n  state.checkpoints.dir: a\n", "config:\n  state:\n    x: 1\n  execution.dir: a\n",
		},
		"removed":                  {"config:\n  dead: x\n  a: 1\n", "config:\n  a: 1\n"},
		"removed, with a comment":  {"config:\n  dead: \"x\"  # why\n  a: 1\n", "config:\n  # why\n  a: 1\n"},
		"a value with an anchor":   {"config:\n  state.backend: &b x\n  a: *b\n", "config:\n  state.backend.type: &b x\n  a: *b\n"},
		"on one line":              {"config: {dead: 1, state.backend: x, state.checkpoints.dir: a}\n", "config: {state.backend.type: x, execution.dir: a}\n"},
		"JSON":                     {"{\"config\": {\n \"state.backend\": \"x\",\n \"dead\": 1\n}}\n", "{\"config\": {\n \"state.backend.type\": \"x\"\n}}\n"},
		"beside a broken document": {"a: [\n---\nconfig:\n  state.backend: x\n", "a: [\n---\nconfig:\n  state.backend.type: x\n"},
	} {
		for way, save := range waysToSave(t) {
			edit := renameAll(save(test.before))

			assert.Empty(t, edit.Refusals, "%s, %s", name, way)
			assert.Equal(t, save(test.after), string(edit.Content), "%s, %s", name, way)
		}
	}
}

func TestARenamingAndAnAdditionShareAHunk(t *testing.T) {
	edit := renameAll("config:\n  state:\n    checkpoints:\n      dir: a\n  z: 1\n", Addition{Path: []string{"config", "max"}, Value: "128"})

	require.Len(t, edit.Hunks, 1)
	assert.Equal(t, 2, edit.Hunks[0].Line)
	assert.Equal(t, []string{"  state:", "    checkpoints:", "      dir: a"}, edit.Hunks[0].Old)
	assert.Equal(t, []string{`  max: "128"`, "  execution.dir: a"}, edit.Hunks[0].New)
}

func TestARenamingThatCouldChangeMoreIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"config: &c\n  state.backend: x\nother: *c\n":               "shared through a YAML anchor",
		"base: &b {state.backend: x}\nconfig:\n  <<: *b\n":          "shared through a YAML anchor",
		"config:\n  state: {checkpoints: {dir: a}}\n":               "in braces",
		"config:\n  state.backend: x\n  state.backend: y\n":         "given twice",
		"config:\n  state.checkpoints.dir: a\n  execution.dir: b\n": "there twice",
		"config:\n  dead: |\n    text\n  a: 1\n":                    "delete it by hand",
	} {
		edit := renameAll(text)

		require.Len(t, edit.Refusals, 1, text)
		assert.ErrorContains(t, edit.Refusals[0], want)
		assert.Equal(t, text, string(edit.Content))
	}
}
