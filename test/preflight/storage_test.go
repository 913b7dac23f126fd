package preflight

import (
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
)

// testStore is what every store must do. root is its bucket, and nowhere one that does not exist.
func testStore(t *testing.T, root, nowhere string, put func(key, content string)) {
	t.Helper()
	const odd, many = "store/a b+c%20?d#é", 1005 // more than a page
	content := strings.Repeat("0123456789", 500_000)
	put(odd+"/_metadata", content)
	put(odd+"/sub/file", "x")
	for i := range many {
		put(fmt.Sprint("store/many/", i), "x")
	}
	s, ctx := storage.New(), t.Context()

	file, err := s.OpenSnapshot(ctx, root+"/"+odd)
	require.NoError(t, err)
	assert.Equal(t, root+"/"+odd+"/_metadata", file.Path)
	start := make([]byte, 3)
	_, err = io.ReadFull(file, start)
	require.NoError(t, err)
	_, err = file.Seek(-4, io.SeekEnd)
	require.NoError(t, err)
	end, err := io.ReadAll(file)
	require.NoError(t, err)
	assert.Equal(t, "012 6789", string(start)+" "+string(end))
	require.NoError(t, file.Close())

	entries, err := s.List(ctx, storage.Dir(file.Path))
	require.NoError(t, err)
	require.Len(t, entries, 2)
	assert.Equal(t, storage.Entry{Name: "sub", Dir: true}, entries[0])
	assert.EqualValues(t, len(content), entries[1].Size)
	assert.WithinDuration(t, time.Now(), entries[1].Modified, time.Hour)
	entries, err = s.List(ctx, root+"/store/many")
	require.NoError(t, err)
	assert.Len(t, entries, many)

	for _, path := range []string{root + "/store/gone", root + "/store/many", root, nowhere + "/sp"} {
		_, err = s.OpenSnapshot(ctx, path)
		assert.ErrorIs(t, err, fs.ErrNotExist, path)
	}
	assert.NoError(t, s.Reach(ctx, root+"/store/gone"))
	assert.ErrorIs(t, s.Reach(ctx, nowhere+"/dir"), storage.ErrNoBucket)
}

func TestS3(t *testing.T) {
	testStore(t, "s3a://state", "s3://nowhere", bucket(t))

	for _, id := range []string{"stranger", "unknown"} {
		t.Setenv("AWS_ACCESS_KEY_ID", id)
		_, err := storage.New().OpenSnapshot(t.Context(), "s3://state/store/gone")
		require.ErrorContains(t, err, "refused access")
		assert.NotErrorIs(t, err, fs.ErrNotExist)
	}
}
