package preflight

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

func TestMissingFilesOfAnIncrementalCheckpoint(t *testing.T) {
	dir := t.TempDir()
	var files []snapshot.File
	for i := range 2 * worthListing {
		name := filepath.Join(dir, fmt.Sprint(i))
		require.NoError(t, os.WriteFile(name, []byte("abc"), 0o600))
		files = append(files, snapshot.File{Path: "file:" + name, Size: 3})
	}
	missing := func(metadata string, s snapshot.Snapshot) ([]string, error) {
		stored := &store.Snapshot{Dir: dir, File: dir + "/" + metadata, Snapshot: &s}
		gaps, err := New(Options{}).stores.Gaps(t.Context(), store.SnapshotOf{Job: flinktest.Resolved(t, flinktest.Application), Stored: stored})
		return gaps.Missing, err
	}
	got, err := missing("0", snapshot.Snapshot{Files: files})
	require.NoError(t, err)
	assert.Empty(t, got)

	_, err = missing("0", snapshot.Snapshot{Files: files, MoreFiles: true})
	assert.ErrorContains(t, err, "only the first 100")
	_, err = missing("0", snapshot.Snapshot{Files: []snapshot.File{{Path: "file:" + dir + "/on/a/volume"}}})
	assert.ErrorIs(t, err, storage.ErrElsewhere)

	require.NoError(t, os.Remove(dir+"/7"))
	require.NoError(t, os.Truncate(dir+"/8", 2))
	got, err = missing("0", snapshot.Snapshot{Files: files})
	require.NoError(t, err)
	assert.Equal(t, []string{"file:" + dir + "/7", "file:" + dir + "/8"}, got)

	_, err = missing("deleted", snapshot.Snapshot{Files: files})
	require.ErrorContains(t, err, "deleted while it was being checked")
	assert.NotErrorIs(t, err, lookup.ErrAbsent)
}

func TestProgressShowsTheLatestWaitAndEndsClear(t *testing.T) {
	var shown []string
	w := &waits{show: func(text string) { shown = append(shown, text) }}
	image := w.begin("image")
	bucket := w.begin("bucket")
	bucket("")
	image("layer 2")
	image("")
	assert.Equal(t, []string{"image", "bucket", "image", "layer 2", ""}, shown)
}
