package cli

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// snapshots were written by real Flink, and answers.jsonl has what its own loader finds in them.
var snapshots, _ = filepath.Abs("../../pkg/flink/snapshot/testdata")

func TestStateJSONAgreesWithFlinksLoader(t *testing.T) {
	t.Chdir(snapshots)
	for line := range strings.Lines(mustRead("answers.jsonl")) {
		var want, got map[string]any
		require.NoError(t, json.Unmarshal([]byte(line), &want))
		out := run(t, "", "state -o json "+want["file"].(string))
		require.NoError(t, json.Unmarshal([]byte(out.stdout), &got), out.stderr)
		for _, operator := range want["operators"].([]any) {
			delete(operator.(map[string]any), "keyedHandles")
		}
		for _, field := range []string{"format", "checkpointId", "type", "masterStates", "operators"} {
			assert.Equal(t, want[field], got[field], "%s of %s", field, want["file"])
		}
	}
}

func TestStateShowsATable(t *testing.T) {
	t.Chdir(snapshots)
	var all strings.Builder
	for _, args := range []string{
		"2.3.0-canonical-hashmap", "2.1.0-unaligned-rocksdb/", "1.18.1-incremental-rocksdb --uid count,source,typo", "1.20.1-finished-hashmap/_metadata",
	} {
		out := run(t, "", "state "+args)
		assert.Zero(t, out.code)
		fmt.Fprintf(&all, "$ flink-guard state %s\n%s%s\n", args, out.stderr, out.stdout)
	}
	// The time is that of the checkout.
	assertGolden(t, "state.txt", regexp.MustCompile(`20\d\d-\S+Z`).ReplaceAllString(all.String(), "TIME"))
}

func TestStateKeepsNamesText(t *testing.T) {
	// The new name is as long as the old one, so that the file stays sound.
	hostile := edited(mustRead(filepath.Join(snapshots, "2.3.0-canonical-hashmap/_metadata")), "Source: source", "\x1b[2J\n\t##[a]\u202e")
	for _, format := range []string{"text", "json"} {
		out := files{"sp/_metadata": hostile}.run(t, "state sp -o "+format)
		require.Zero(t, out.code, out.stderr)
		assert.Contains(t, out.stdout, `[2J\n\t`)
		assert.False(t, strings.ContainsAny(out.stdout, "\x1b\t\u202e") || strings.Contains(out.stdout, "##["), out.stdout)
	}
}

func TestStateExitsWith2OnWhatItCannotRead(t *testing.T) {
	sound := mustRead(filepath.Join(snapshots, "2.3.0-canonical-hashmap/_metadata"))
	all := files{"cut/_metadata": sound[:len(sound)-1], "new/_metadata": sound[:7] + "\x07" + sound[8:], "job.yaml": orders, "empty/_metadata": "", "dir/x": ""}
	for args, want := range map[string]string{
		"cut":         "cut: the file is cut off",
		"empty":       "empty: the file is cut off",
		"new":         "format 7 is newer",
		"job.yaml":    "does not start as the _metadata",
		"dir":         "there is no _metadata file there",
		"":            "takes one path",
		"cut -o yaml": "--output is text or json",
	} {
		out := all.run(t, "state "+args)
		assert.Equal(t, 2, out.code, args)
		assert.Contains(t, out.stderr, want)
		assert.Empty(t, out.stdout)
	}
}
