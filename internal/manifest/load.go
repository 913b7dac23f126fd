package manifest

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flink-guard/flink-guard/internal/parallel"
)

// Stdin is the Name of the File that the path "-" gives.
const Stdin = "<stdin>"

// Load reads files, folders and "-". Of a folder it reads the YAML and JSON files at any depth, except
// hidden ones, and follows symbolic links. A file that is reached twice is read once, and one that
// cannot be read has only Errors.
func Load(paths []string, stdin io.Reader) []*File {
	found := finder{seen: map[string]bool{}}
	for _, path := range paths {
		found.add(path)
	}
	files := found.files
	parse(slices.Concat(parallel.Map(files, func(f *File) []chunk {
		if len(f.Errors) > 0 {
			return nil
		}
		data, err := read(f.Name, stdin)
		if err != nil {
			f.fail(err)
			return nil
		}
		return f.split(data)
	})...))
	return files
}

// Parse reads one file from memory.
func Parse(name string, data []byte) *File {
	file := &File{Name: name}
	parse(file.split(data))
	return file
}

// Text is the whole file as UTF-8.
func (f *File) Text() string { return f.text }

// Empty reports whether the file was read and holds nothing but comments and separators.
func (f *File) Empty() bool { return f.empty }

// HoldsNoObject reports whether the file was read, and has neither a Kubernetes object nor a list of them.
func (f *File) HoldsNoObject() bool { return !f.hasKind && !f.source && len(f.Errors) == 0 }

func read(name string, stdin io.Reader) ([]byte, error) {
	if name == Stdin {
		return io.ReadAll(io.LimitReader(stdin, maxFileBytes+1))
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > maxFileBytes {
		return nil, errFileSize
	}
	return io.ReadAll(io.LimitReader(file, maxFileBytes+1))
}

func (f *File) fail(err error) {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err // Error names the file
	}
	f.Errors = append(f.Errors, &Error{File: f.Name, Err: err})
}

// split decodes data as kubectl does, and cuts it into chunks.
func (f *File) split(data []byte) []chunk {
	if len(data) > maxFileBytes {
		f.fail(errFileSize)
		return nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		f.fail(err)
		return nil
	}
	f.raw = string(data)
	if f.text = f.raw; !bytes.Equal(text, data) {
		f.text = string(text)
	}
	if len(f.text) > maxValues && mostValues(f.text) > maxValues {
		f.fail(errValues)
		return nil
	}
	chunks := f.chunks()
	f.empty = len(chunks) == 0
	if len(chunks) > maxDocuments {
		f.fail(errDocuments)
		return nil
	}
	return chunks
}

// mostValues bounds the keys and items from above, before a parser spends memory on them.
func mostValues(text string) int {
	count := strings.Count(text, "- -") + strings.Count(text, "? ")
	for line := range lines(text) {
		count += max(1, strings.Count(line, ",")+strings.Count(line, "[")+strings.Count(line, "{"))
	}
	return count
}

func parse(chunks []chunk) {
	expanded := map[*File]int{}
	for i, result := range parallel.Map(chunks, chunk.parse) {
		file := chunks[i].file
		if result.err != nil {
			file.Errors = append(file.Errors, result.err)
		}
		for _, root := range result.roots {
			if expanded[file] > maxFileBytes {
				break
			}
			if expanded[file] += root.size; expanded[file] > maxFileBytes {
				file.Errors = append(file.Errors, &Error{File: file.Name, Line: root.at.Line, Err: errExpanded})
				break
			}
			file.collect(root, Document{})
		}
	}
}
