package storage

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"time"
)

// Metadata is the file that makes a directory a checkpoint or savepoint.
const Metadata = "_metadata"

// ErrNoMetadata says that there is no snapshot at a path.
var ErrNoMetadata error = absence("there is no " + Metadata + " file there")

// FindSnapshot takes what Flink takes: a snapshot's directory, or its metadata file under any name.
// It gives that file's path.
func (s *Storage) FindSnapshot(ctx context.Context, path string) (string, Entry, error) {
	path = strings.TrimRight(strings.TrimSpace(path), "/")
	dir := strings.TrimSuffix(path, "/"+Metadata)
	file := dir + "/" + Metadata
	entry, err := s.Stat(ctx, file)
	if err == nil || !(errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrElsewhere)) {
		return file, entry, err
	}
	// Some stores mark a directory with an empty object.
	entry, err = s.Stat(ctx, dir)
	if errors.Is(err, errNoFile) || (err == nil && (entry.Dir || (entry.Size == 0 && !IsLocal(dir)))) {
		err = ErrNoMetadata
	}
	return dir, entry, err
}

// SnapshotFile is an open _metadata.
type SnapshotFile struct {
	io.ReadSeekCloser
	Path    string
	Written time.Time
}

// OpenSnapshot opens the file that FindSnapshot finds.
func (s *Storage) OpenSnapshot(ctx context.Context, path string) (SnapshotFile, error) {
	name, entry, err := s.FindSnapshot(ctx, path)
	if err != nil {
		return SnapshotFile{}, err
	}
	file, err := s.openEntry(ctx, name, entry)
	return SnapshotFile{file, name, entry.Modified}, err
}
