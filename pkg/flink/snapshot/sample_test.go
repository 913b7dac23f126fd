package snapshot_test

import (
	"bytes"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
)

// endless is a file of any length, whose byte at each offset is that offset's lowest. It counts what is read.
type endless struct {
	at   int64
	read *atomic.Int64
}

func (f *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(f.at + int64(i))
	}
	f.at += int64(len(p))
	f.read.Add(int64(len(p)))
	return len(p), nil
}

func (f *endless) Seek(offset int64, _ int) (int64, error) { f.at = offset; return offset, nil }
func (*endless) Close() error                              { return nil }

func cut(t *testing.T, metadata []byte) (samples []snapshot.Sample, read int64) {
	t.Helper()
	var count atomic.Int64
	samples, err := snapshot.Cut(bytes.NewReader(metadata), func(snapshot.File) (io.ReadSeekCloser, error) { return &endless{read: &count}, nil })
	require.NoError(t, err)
	return samples, count.Load()
}

func relativeFile(size int64) []byte { return encode(byte(6), "file", size) }

func TestEveryRealHeaderStartsAsFlinkWritesIt(t *testing.T) {
	var headers int
	for name, data := range realFiles(t) {
		samples, read := cut(t, data)
		for _, sample := range samples {
			assert.True(t, !sample.Partial || strings.Contains(name, "changelog"), name)
			for _, s := range sample.Subtasks {
				if s.Keyed != nil && read == 0 {
					headers++
					assert.Equal(t, []byte{0, 0, 0, 6}, s.Keyed[:4], name)
				}
				for _, list := range s.Lists {
					assert.True(t, read > 0 || bytes.Contains(s.Operator, encode(list.Name)), "%s: %s", name, list.Name)
				}
			}
		}
	}
	assert.Greater(t, headers, 10)
}

func TestWhatIsReadDoesNotGrowWithTheState(t *testing.T) {
	for _, size := range []int64{1 << 24, 1 << 40} {
		samples, read := cut(t, withKeyedState(byte(7), 5, 3, int64(0), int64(100), size/2, relativeFile(size)))
		assert.EqualValues(t, 100+1<<20, read)
		s := samples[0].Subtasks[0]
		assert.Equal(t, []int64{0, 100}, s.KeyGroups)
		assert.True(t, s.CutOff)
		assert.Equal(t, 5, s.FirstKeyGroup)
	}
}

func TestOnlyASmallDatabaseIsRead(t *testing.T) {
	for size, want := range map[int64]int64{1000: 1050, 1 << 30: 50} {
		samples, read := cut(t, withKeyedState(byte(5), int64(1), "backend", 0, 1, relativeFile(50), 1, "7.sst", relativeFile(size), 0))
		assert.Equal(t, want, read)
		assert.Len(t, samples[0].Subtasks[0].Files["7.sst"], int(want-50))
	}
}

func TestTheFirstElementsOfEachListAreJoined(t *testing.T) {
	const huge = 1 << 30
	many := encode(100)
	for i := range int64(100) {
		many = append(many, encode(10+2*i)...)
	}
	lists := encode(byte(4), 4, "many", byte(0), many, "empty", byte(1), 0, "huge", byte(2), 1, int64(210), "last", byte(0), 1, int64(huge), relativeFile(huge+3))
	samples, _ := cut(t, encode(header(4), 0, 1, snapshot.IDOf("a"), 1, 128, byte(0), 1, 0, 1, lists, 0, byte(0), afterKeyedState))
	s := samples[0].Subtasks[0]
	assert.Len(t, s.Lists[0].Offsets, 32)
	assert.Equal(t, []snapshot.List{{Name: "empty", Mode: 1}, {Name: "huge", Mode: 2, Unread: true}, {Name: "last", Offsets: []int64{74}}}, s.Lists[1:])
	assert.Equal(t, []byte{72, 73, 0, 1, 2}, s.Operator[72:])
}

func TestSubtasksAreSampledOnlyWhereTheyDiffer(t *testing.T) {
	withHeaders := func(sizes ...int64) []byte {
		data := encode(header(4), 0, 1, snapshot.IDOf("a"), len(sizes), 128, byte(0), len(sizes))
		for i, size := range sizes {
			data = slices.Concat(data, encode(i, 0, 0, byte(7), i, 1, size, relativeFile(size+10), byte(0), 0, 0))
		}
		return append(data, noProperties...)
	}
	samples, _ := cut(t, withHeaders(50, 50, 90, 50))
	assert.Len(t, samples[0].Subtasks, 2)
	assert.False(t, samples[0].Partial)
	samples, _ = cut(t, withHeaders(10, 20, 30, 40, 50))
	assert.True(t, samples[0].Partial)
}

func TestAMissingFileFailsTheCut(t *testing.T) {
	_, err := snapshot.Cut(bytes.NewReader(withKeyedState(byte(7), 0, 1, int64(9), relativeFile(20))), func(snapshot.File) (io.ReadSeekCloser, error) {
		return nil, fs.ErrNotExist
	})
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func FuzzCut(f *testing.F) {
	for _, data := range realFiles(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var count atomic.Int64
		samples, _ := snapshot.Cut(bytes.NewReader(data), func(snapshot.File) (io.ReadSeekCloser, error) { return &endless{read: &count}, nil })
		assert.LessOrEqual(t, count.Load(), int64(128<<20))
		for _, sample := range samples {
			for _, s := range sample.Subtasks {
				assert.True(t, len(s.KeyGroups) == 0 || slices.Max(s.KeyGroups) < int64(len(s.Keyed)))
			}
		}
	})
}
