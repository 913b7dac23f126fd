package image

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/flink-guard/flink-guard/pkg/flink/dist"
)

// Live is the container that this process runs in. unseen are the pod's volumes that it does not have as the job would.
func Live(unseen []string) *dist.Image {
	image := &dist.Image{
		Platforms: []string{"linux/unknown"}, User: fmt.Sprint(os.Getuid(), ":", os.Getgid()), Env: map[string]string{},
		Files: &liveFiles{}, Live: &dist.Live{Unseen: unseen},
	}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		image.Env[name] = value
	}
	return image
}

// liveFiles implements dist.Files with this machine's own.
type liveFiles struct{ jars sync.Map }

func (f *liveFiles) Resolve(file string) string {
	file = path.Join("/", file)
	if resolved, err := filepath.EvalSymlinks(file); err == nil || file == "/" {
		return filepath.ToSlash(resolved)
	}
	return path.Join(f.Resolve(path.Dir(file)), path.Base(file))
}

// Kind takes what lies in a closed directory for a file, so that the directory is blamed.
func (*liveFiles) Kind(file string) dist.Kind {
	switch info, err := os.Stat(file); {
	case err == nil && info.IsDir():
		return dist.Directory
	case err == nil || errors.Is(err, fs.ErrPermission):
		return dist.File
	}
	return dist.Missing
}

func (*liveFiles) Owner(file string) dist.Owner { return ownerOf(file) }

func (*liveFiles) List(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// open leaves the file open, as the process ends with its one job.
func (*liveFiles) open(file string) (*io.SectionReader, error) {
	info, err := os.Stat(file)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() { // opening a pipe could wait for ever
		return nil, fmt.Errorf("%s: %w", file, dist.ErrNotJar)
	}
	opened, err := os.Open(file)
	return io.NewSectionReader(opened, 0, info.Size()), err
}

func (f *liveFiles) Text(file string) (string, error) {
	content, err := f.open(file)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(content, smallFile))
	return string(text), err
}

func (f *liveFiles) Jar(file string) (dist.Jar, error) {
	open, _ := f.jars.LoadOrStore(file, sync.OnceValues(func() (dist.Jar, error) {
		content, err := f.open(file)
		if err != nil {
			return nil, err
		}
		return openJar(content, func(summarize func() (summary, error)) (summary, error) { return summarize() })
	}))
	return open.(func() (dist.Jar, error))()
}
