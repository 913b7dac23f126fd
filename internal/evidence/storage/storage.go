// Package storage reads from S3, Google Cloud Storage, Azure and the local disk, by the paths that
// Flink uses. It cannot write. Of the project it imports only internal/evidence/{reach,jar} and the packages under pkg/flink.
//
// A path chooses a bucket and a key, and nothing else. Endpoints and credentials come from the
// caller's environment alone, so a manifest cannot send those credentials anywhere. Only AsJob differs.
//
// An error that is fs.ErrNotExist says that the store answered and has no such thing.
// Any other error, a refusal among them, leaves that open.
package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"time"

	"github.com/flink-guard/flink-guard/internal/evidence/reach"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
)

// maxListed bounds one directory's listing.
const maxListed = 200_000

// absence is a kind of fs.ErrNotExist.
type absence string

func (a absence) Error() string      { return string(a) }
func (absence) Is(target error) bool { return target == fs.ErrNotExist }

// ErrNoBucket says that the whole bucket or container is absent.
var ErrNoBucket error = absence("the bucket does not exist")

// ErrArchived is for a file that is there, and cannot be read.
var ErrArchived = errors.New("it is in an archive storage class")

var (
	errNoFile  error = absence("it does not exist")
	errTooMany       = fmt.Errorf("the directory has more than %d entries", maxListed)
)

// Entry is a file or a directory.
type Entry struct {
	Name string
	Dir  bool
	// Size and Modified are those of a file.
	Size     int64
	Modified time.Time
	// Archived says that the file cannot be read until it is restored from an archive storage class.
	// Only Stat can be sure of that, so a listing may say Maybe.
	Archived truth.Value
}

// bucket is all that is asked of a store.
type bucket interface {
	stat(ctx context.Context, key string) (Entry, error)
	// open is given the size that stat gave.
	open(ctx context.Context, key string, size int64) (io.ReadSeekCloser, error)
	// list gives a directory's entries until yield returns false. An absent directory is an empty one.
	list(ctx context.Context, dir string, yield func(Entry) bool) error
}

// Storage is safe for concurrent use.
type Storage struct {
	mutex   sync.Mutex
	buckets map[place]func() (bucket, error)
	s3      s3Account
	gcs     gcsAccount
	azure   azureAccount
	// job is nil unless storage is read as a job does.
	job *Job
}

// New looks for a store's credentials only once a path leads there.
func New() *Storage { return &Storage{buckets: map[place]func() (bucket, error){}} }

func (s *Storage) locate(ctx context.Context, path string) (bucket, string, error) {
	if s.job != nil && !IsLocal(path) {
		return s.locateAsJob(ctx, path)
	}
	where, key, err := parse(path)
	if err != nil {
		return nil, "", err
	}
	b, err := s.once(where, func() (bucket, error) { return s.open(context.WithoutCancel(ctx), where) })
	return b, key, err
}

func (s *Storage) once(where place, open func() (bucket, error)) (bucket, error) {
	s.mutex.Lock()
	if s.buckets[where] == nil {
		s.buckets[where] = sync.OnceValues(open)
	}
	open = s.buckets[where]
	s.mutex.Unlock()
	return open()
}

// unanswered marks any error but those which settle that a path is absent, or is not to be had here.
func unanswered(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrElsewhere) {
		return err
	}
	return reach.Unanswered(err)
}

func (s *Storage) open(ctx context.Context, where place) (bucket, error) {
	switch where.store {
	case storeS3:
		return s.s3.bucket(ctx, where.bucket)
	case storeGCS:
		return s.gcs.bucket(ctx, where.bucket)
	case storeAzure:
		return s.azure.bucket(ctx, where.host, where.bucket)
	}
	return disk{}, nil
}

// Stat describes a file. A directory in a bucket is no object, and so is absent.
func (s *Storage) Stat(ctx context.Context, path string) (Entry, error) {
	b, key, err := s.locate(ctx, path)
	if err != nil {
		return Entry{}, err
	}
	if key == "" {
		return Entry{}, errNoFile
	}
	entry, err := b.stat(ctx, key)
	return entry, unanswered(err)
}

// List gives what is directly in a directory. One that does not exist is empty, unless its bucket is absent too.
func (s *Storage) List(ctx context.Context, dir string) ([]Entry, error) {
	var entries []Entry
	err := s.walk(ctx, dir, func(entry Entry) bool {
		entries = append(entries, entry)
		return len(entries) <= maxListed
	})
	if len(entries) > maxListed {
		return nil, errTooMany
	}
	return entries, err
}

// Reach lists only the start of a directory, to learn whether its bucket is there.
func (s *Storage) Reach(ctx context.Context, dir string) error {
	return s.walk(ctx, dir, func(Entry) bool { return false })
}

func (s *Storage) walk(ctx context.Context, dir string, yield func(Entry) bool) error {
	b, key, err := s.locate(ctx, dir)
	if err != nil {
		return err
	}
	return unanswered(b.list(ctx, key, yield))
}

// Open reads a file. Seeking far ahead skips the download of what lies between.
func (s *Storage) Open(ctx context.Context, path string) (io.ReadSeekCloser, error) {
	entry, err := s.Stat(ctx, path)
	if err != nil {
		return nil, err
	}
	return s.openEntry(ctx, path, entry)
}

func (s *Storage) openEntry(ctx context.Context, path string, entry Entry) (io.ReadSeekCloser, error) {
	if entry.Dir {
		return nil, errors.New("it is a directory")
	}
	if entry.Archived == truth.Yes {
		return nil, ErrArchived
	}
	b, key, err := s.locate(ctx, path)
	if err != nil {
		return nil, err
	}
	file, err := b.open(ctx, key, entry.Size)
	return file, unanswered(err)
}
