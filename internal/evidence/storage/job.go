package storage

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/flink-guard/flink-guard/internal/evidence/jar"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

const (
	// directTimeout is how long S3 has to show that it can be read without Flink.
	directTimeout = 3 * time.Second
	// firstRead is where the reads through Flink start. Each is twice the last, as a sample is small and a _metadata may be large.
	firstRead = 64 << 10
)

// Job is how a job reads storage. It is for a process in the job's own pod, whose credentials are the job's anyway.
type Job struct {
	// S3 gives a bucket's settings. It is false if the job has any that only Flink understands.
	S3 func(bucket string) (S3Settings, bool)
	// Flink starts the job's own file systems.
	Flink func() (*jar.FileSystem, error)
}

// S3Settings are those in a job's configuration. What is empty comes from the environment.
type S3Settings struct{ Endpoint, Region, AccessKey, SecretKey string }

// AsJob reads every store that the job can.
func AsJob(job Job) *Storage {
	s := New()
	s.job = &job
	return s
}

// locateAsJob asks Flink, which finds credentials wherever the job keeps them. But its JVM takes seconds to start,
// so a bucket that answers to the job's plain S3 settings is read without it.
func (s *Storage) locateAsJob(ctx context.Context, text string) (bucket, string, error) {
	l := workload.ParseLocation(text)
	key := path.Clean("/" + l.Path)[1:]
	b, err := s.once(place{host: l.Scheme, bucket: l.Authority}, func() (bucket, error) {
		ctx := context.WithoutCancel(ctx)
		if kind, _ := storeOf(l.Scheme); kind == storeS3 && bucketName().MatchString(l.Authority) {
			if direct := s.direct(ctx, l.Authority, key); direct != nil {
				return direct, nil
			}
		}
		files, err := s.job.Flink()
		return flinkBucket{files: files, root: l.Scheme + "://" + l.Authority + "/"}, err
	})
	return b, key, err
}

// direct is nil unless the bucket lists. Whatever else it answers may be due to a setting that is not understood here.
func (s *Storage) direct(ctx context.Context, name, key string) bucket {
	settings, plain := s.job.S3(name)
	if !plain {
		return nil
	}
	base, err := s.s3.load(ctx)
	if err != nil {
		return nil
	}
	b := &s3Bucket{name: name, client: s3.New(base.Options(), func(o *s3.Options) {
		if settings.Endpoint != "" {
			address := addressOf(settings.Endpoint)
			o.BaseEndpoint = aws.String((&url.URL{Scheme: address.Scheme, Host: address.Host}).String())
			o.UsePathStyle = !strings.HasSuffix(address.Hostname(), ".amazonaws.com")
		}
		if settings.Region != "" {
			o.Region = settings.Region
		}
		if settings.AccessKey != "" {
			o.Credentials = credentials.NewStaticCredentialsProvider(settings.AccessKey, settings.SecretKey, "")
		}
	})}
	ctx, cancel := context.WithTimeout(ctx, directTimeout)
	defer cancel()
	if b.list(ctx, key, func(Entry) bool { return false }) != nil {
		return nil
	}
	return b
}

// flinkBucket is a bucket, or any other file system, as the job's Flink shows it.
type flinkBucket struct {
	files *jar.FileSystem
	root  string
}

func flinkError(err error) error {
	switch {
	case errors.Is(err, jar.ErrNoBucket):
		return ErrNoBucket
	case errors.Is(err, fs.ErrNotExist):
		return errNoFile
	}
	return err
}

func entryOfFile(file jar.File) Entry {
	return Entry{Name: file.Name, Dir: file.Dir, Size: file.Size, Modified: file.Modified}
}

func (b flinkBucket) stat(_ context.Context, key string) (Entry, error) {
	file, err := b.files.Stat(b.root + key)
	return entryOfFile(file), flinkError(err)
}

func (b flinkBucket) list(_ context.Context, dir string, yield func(Entry) bool) error {
	files, err := b.files.List(b.root + dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, file := range files {
		if !yield(entryOfFile(file)) {
			break
		}
	}
	return flinkError(err)
}

func (b flinkBucket) open(ctx context.Context, key string, size int64) (io.ReadSeekCloser, error) {
	return &object{ctx: ctx, size: size, from: func(offset int64) (io.ReadCloser, error) {
		return io.NopCloser(&parts{bucket: b, key: key, at: offset, size: size, next: firstRead}), nil
	}}, nil
}

// parts reads a file from an offset to its end.
type parts struct {
	bucket         flinkBucket
	key            string
	at, size, next int64
	part           bytes.Reader
}

func (p *parts) Read(into []byte) (int, error) {
	if p.part.Len() == 0 && p.at < p.size {
		part, err := p.bucket.files.Read(p.bucket.root+p.key, p.at, int(min(p.next, p.size-p.at)))
		if err != nil {
			return 0, flinkError(err)
		}
		p.part.Reset(part)
		p.at, p.next = p.at+int64(len(part)), min(2*p.next, jar.MaxRead)
	}
	return p.part.Read(into)
}
