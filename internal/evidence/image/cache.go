package image

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

const (
	cacheMark = ".layer"
	// cacheSuffix changes with the file's format.
	cacheSuffix = cacheMark + "2"
	// unusedFor is how long a layer stays in the cache after its last use.
	unusedFor = 7 * 24 * time.Hour
)

// cache has one file for each layer, named after its digest, so that images share their base layers.
// A file holds the content that was kept, then the layer's index, then where that index begins.
// It appears by a rename, so other processes may use the cache at the same time.
type cache struct {
	dir string

	mutex     sync.Mutex
	open      []*os.File
	temporary []string
	grown     bool
}

func (c *cache) layer(ctx context.Context, source layerSource, left *budget) (*layer, error) {
	name := source.key.Algorithm + "-" + source.key.Hex + cacheSuffix
	if cached, err := c.load(name); err == nil {
		return cached, left.spend(cached.Usage)
	}
	file, lasting, err := c.create(name)
	if err != nil {
		return nil, err
	}
	out := bufio.NewWriterSize(file, bufferSize)
	// Hiding ReadFrom makes small files go through the buffer.
	scanned, err := source.scan(ctx, struct{ io.Writer }{out}, left)
	if err != nil {
		return nil, err
	}
	scanned.name, scanned.content = name, file
	if err := errors.Join(gob.NewEncoder(out).Encode(scanned), binary.Write(out, binary.BigEndian, scanned.Usage.Kept), out.Flush()); err != nil {
		return nil, err
	}
	if lasting {
		_ = os.Rename(file.Name(), filepath.Join(c.dir, name)) // if this fails, the layer is only read again next time
	}
	return scanned, nil
}

// summary keeps a jar's summary beside its layer, as the names, the manifest and a NUL after each.
func (c *cache) summary(jar *node, summarize func() (summary, error)) (summary, error) {
	if c.dir == "" {
		return summarize()
	}
	_, offset, size := jar.content.Outer()
	name := filepath.Join(c.dir, fmt.Sprintf("%s-%d-%d", jar.layer.name, offset, size))
	cached, _ := os.ReadFile(name)
	if parts := strings.Split(string(cached), "\x00"); len(parts) == 3 {
		_ = os.Chtimes(name, time.Time{}, time.Now())
		return summary{names: parts[0], manifest: parts[1]}, nil
	}
	s, err := summarize()
	if err == nil && !strings.Contains(s.names+s.manifest, "\x00") {
		// It is never rewritten in place. One that is still being written lacks its last NUL, and is not believed.
		_ = os.Remove(name)
		if file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			_, _ = file.WriteString(s.names + "\x00" + s.manifest + "\x00")
			_ = file.Close()
		}
	}
	return s, err
}

// load fails for a file that is cut off or damaged, which is then replaced.
func (c *cache) load(name string) (*layer, error) {
	if c.dir == "" {
		return nil, os.ErrNotExist
	}
	file, err := os.Open(filepath.Join(c.dir, name))
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	c.open = append(c.open, file)
	c.mutex.Unlock()

	var start int64
	end, err := file.Seek(-8, io.SeekEnd)
	if err == nil {
		err = binary.Read(file, binary.BigEndian, &start)
	}
	if err != nil || start < 0 || start > end {
		return nil, errors.New("damaged")
	}
	cached := &layer{name: name, content: file}
	if err := gob.NewDecoder(io.NewSectionReader(file, start, end-start)).Decode(cached); err != nil || cached.Usage.Kept != start {
		return nil, errors.New("damaged")
	}
	_ = os.Chtimes(file.Name(), time.Time{}, time.Now()) // a read-only cache is still of use
	return cached, nil
}

// create makes a file in the cache, or else among the system's temporary files.
func (c *cache) create(name string) (file *os.File, lasting bool, err error) {
	if c.dir != "" && os.MkdirAll(c.dir, 0o700) == nil {
		file, err = os.CreateTemp(c.dir, name+".*")
		lasting = err == nil
	}
	if !lasting {
		if file, err = os.CreateTemp("", "flink-guard-layer-*"); err != nil {
			return nil, false, err
		}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.open, c.temporary, c.grown = append(c.open, file), append(c.temporary, file.Name()), c.grown || lasting
	return file, lasting, nil
}

func (c *cache) close() error {
	var errs []error
	for _, file := range c.open {
		errs = append(errs, file.Close())
	}
	for _, name := range c.temporary {
		_ = os.Remove(name) // most have been renamed
	}
	if c.grown {
		c.prune()
	}
	c.open, c.temporary, c.grown = nil, nil, false
	return errors.Join(errs...)
}

func (c *cache) prune() {
	files, _ := os.ReadDir(c.dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && strings.Contains(file.Name(), cacheMark) && time.Since(info.ModTime()) > unusedFor {
			_ = os.Remove(filepath.Join(c.dir, file.Name()))
		}
	}
}
