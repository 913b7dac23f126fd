package jar

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// The calls that Files.java answers, and how each can end.
const (
	callStat, callList, callRead    = 0, 1, 2
	found, noFile, noBucket, failed = 0, 1, 2, 3
)

// MaxRead is the most that one Read may ask for.
const MaxRead = 4 << 20

// ErrNoBucket says that a store has no such bucket.
var ErrNoBucket = errors.New("the bucket does not exist")

// FileSystem reads through the file systems that a job's Flink has, with the job's settings. It runs none of the job's code,
// and only on Linux. It is safe for concurrent use, and answers one call at a time.
type FileSystem struct {
	mutex   sync.Mutex
	cmd     *exec.Cmd
	dir     string
	calls   io.WriteCloser
	answers *bufio.Reader
	broken  error
}

// File is a file or a directory.
type File struct {
	Name     string
	Dir      bool
	Size     int64
	Modified time.Time
}

// StartFileSystem starts a JVM, which lasts until Close or the end of ctx.
func StartFileSystem(ctx context.Context, job Job) (_ *FileSystem, err error) {
	f := &FileSystem{}
	if f.dir, err = os.MkdirTemp("", "flink-guard-files-"); err != nil {
		return nil, err
	}
	job.EntryClass, job.Jar, job.State = "", "", nil
	p, err := prepare(ctx, &job, f.dir)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(f.dir))
	}
	answers, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	f.cmd, f.answers = p.command(ctx, p.commandLine("--files")), bufio.NewReader(answers)
	f.cmd.ExtraFiles = []*os.File{theirs}
	if f.calls, err = f.cmd.StdinPipe(); err == nil {
		err = f.cmd.Start()
	}
	if err == nil {
		_, err = f.calls.Write(p.question())
	}
	return f, err
}

// Close ends the JVM.
func (f *FileSystem) Close() error {
	_ = killProcessGroup(f.cmd)
	_ = f.cmd.Wait() // It says only that it was killed.
	return os.RemoveAll(f.dir)
}

// Stat describes one path.
func (f *FileSystem) Stat(path string) (File, error) {
	files, err := f.files(callStat, path)
	if err != nil {
		return File{}, err
	}
	return files[0], nil
}

// List gives what is directly in a directory.
func (f *FileSystem) List(dir string) ([]File, error) { return f.files(callList, dir) }

func (f *FileSystem) files(call byte, path string) (files []File, err error) {
	err = f.call(call, path, 0, 0, func() {
		var count int32
		for f.read(&count); count > 0 && f.broken == nil; count-- {
			file, modified := File{Name: string(f.readBytes())}, int64(0)
			f.read(&file.Dir, &file.Size, &modified)
			file.Modified = time.UnixMilli(modified)
			files = append(files, file)
		}
	})
	return files, err
}

// Read gives a part of a file, all of which must be there.
func (f *FileSystem) Read(path string, offset int64, length int) (part []byte, err error) {
	err = f.call(callRead, path, offset, length, func() { part = f.readBytes() })
	return part, err
}

func (f *FileSystem) call(call byte, path string, offset int64, length int, readAnswer func()) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	request := encoder{call}
	request.string(path)
	request.fixed(offset)
	request.int(length)
	if f.broken == nil {
		_, f.broken = f.calls.Write(request)
	}
	var ending byte
	var class []byte
	if f.read(&ending); ending == found {
		readAnswer()
	} else {
		class = f.readBytes()
	}
	switch {
	case f.broken != nil:
		return errors.New("the job's file system did not start, or has ended")
	case ending == noFile:
		return fs.ErrNotExist
	case ending == noBucket:
		return ErrNoBucket
	case ending == failed:
		return fmt.Errorf("the job's file system threw %s", redact.Plain(string(class)))
	}
	return nil
}

func (f *FileSystem) read(values ...any) {
	for _, value := range values {
		if f.broken == nil {
			f.broken = binary.Read(f.answers, binary.BigEndian, value)
		}
	}
}

func (f *FileSystem) readBytes() []byte {
	var length uint32
	f.read(&length)
	data := make([]byte, min(length, MaxRead))
	f.read(data)
	return data
}
