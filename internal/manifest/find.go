package manifest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/internal/manifest/kustomize"
)

var errNotRegular = errors.New("this is not a regular file; to read a pipe, name it on the command line")

// finder lists the files that paths stand for, each once.
type finder struct {
	files []*File
	// seen holds real paths, so that a link back up the tree ends the walk.
	seen map[string]bool
	// top is the real path of the one that is being added.
	top string
}

// add takes a path from the command line, which may be a pipe, as in <(helm template ...).
func (f *finder) add(path string) {
	if f.top = realPath(path); path == "-" {
		f.keep(&File{Name: Stdin}, Stdin)
	} else if info, err := os.Stat(path); err == nil && info.IsDir() {
		f.walk(path, f.top)
	} else {
		f.keep(&File{Name: path}, f.top)
	}
}

func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func (f *finder) keep(file *File, resolved string) {
	if !f.seen[resolved] {
		f.seen[resolved], file.path, file.top = true, resolved, f.top
		f.files = append(f.files, file)
	}
}

func (f *finder) refuse(path, resolved string, err error) {
	file := &File{Name: path}
	file.fail(err)
	f.keep(file, resolved)
}

func (f *finder) walk(folder, resolved string) {
	if f.seen[resolved] {
		return
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		f.refuse(folder, resolved, err)
	}
	f.seen[resolved] = true
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path, target, mode := filepath.Join(folder, entry.Name()), filepath.Join(resolved, entry.Name()), entry.Type()
		extension := strings.ToLower(filepath.Ext(path))
		isManifest := slices.Contains([]string{".yaml", ".yml", ".json"}, extension) || kustomize.IsKustomization(path)
		if mode&fs.ModeSymlink != 0 {
			info, err := os.Stat(path)
			if err != nil {
				if isManifest || extension == "" { // it may have been meant to lead to a folder
					f.refuse(path, target, err)
				}
				continue
			}
			target, mode = realPath(path), info.Mode()
		}
		switch {
		case mode.IsDir():
			f.walk(path, target)
		case !isManifest:
		case mode.IsRegular():
			f.keep(&File{Name: path}, target)
		default: // opening a FIFO would wait for a writer
			f.refuse(path, target, errNotRegular)
		}
	}
}
