package image

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/flink-guard/flink-guard/pkg/flink/dist"
)

const (
	whiteout = ".wh."
	opaque   = ".wh..wh..opq"
	// maxSteps bounds the names that are looked up for one path, and so ends loops of links.
	maxSteps = 255
)

// node is a directory if it has children, a symbolic link if it has a link, and otherwise a file.
type node struct {
	children map[string]*node
	link     string
	size     int64
	owner    dist.Owner
	// content is nil if it was not kept.
	content *io.SectionReader
	layer   *layer
}

func newDirectory() *node { return &node{children: map[string]*node{}, owner: dist.Owner{Mode: 0o755}} }

// tree is an image's layers laid over each other. It implements dist.Files.
type tree struct {
	root  *node
	cache *cache
	// room is how many more directories may be made that no layer lists.
	room int64
	// jars holds, by node, a function that opens it once.
	jars sync.Map
}

func newTree(layers []*layer, c *cache, room int64) (*tree, error) {
	t := &tree{root: newDirectory(), cache: c, room: room}
	for _, l := range layers {
		// A whiteout hides only what lower layers have, wherever it stands in its own.
		for _, e := range l.Entries {
			t.hide(e.Path)
		}
		for _, e := range l.Entries {
			if t.add(l, e); t.room < 0 {
				return nil, refuse("the image has more than %d directories", room)
			}
		}
	}
	return t, nil
}

func (t *tree) hide(file string) {
	dir, name := path.Split(file)
	if !strings.HasPrefix(name, whiteout) {
		return
	}
	// A layer that puts a directory in the place of a link leaves the link's target alone.
	switch parent, resolved := t.find(dir); {
	case parent == nil || resolved != path.Clean(dir):
	case name == opaque:
		clear(parent.children)
	default:
		delete(parent.children, name[len(whiteout):])
	}
}

func (t *tree) add(l *layer, e entry) {
	dir, name := path.Split(e.Path)
	if name == "" || strings.HasPrefix(name, whiteout) || e.Type == tar.TypeXGlobalHeader {
		return
	}
	parent := t.directory(dir)
	added := &node{size: e.Size, owner: e.Owner, layer: l}
	switch e.Type {
	case tar.TypeDir:
		if existing := parent.children[name]; existing != nil && existing.children != nil {
			existing.owner = e.Owner
			return
		}
		added.children = map[string]*node{}
	case tar.TypeSymlink:
		added.link = e.Link
	case tar.TypeLink:
		if added, _ = t.find(path.Clean("/" + e.Link)); added == nil || added.children != nil {
			return
		}
	case tar.TypeReg:
		if e.Offset >= 0 {
			added.content = io.NewSectionReader(l.content, e.Offset, e.Size)
		}
	}
	parent.children[name] = added
}

// directory finds or makes one. A layer need not list the directories above its files.
func (t *tree) directory(dir string) *node {
	found, resolved := t.find(dir)
	if found != nil && found.children != nil {
		return found
	}
	at := t.root
	for name := range strings.FieldsFuncSeq(resolved, func(r rune) bool { return r == '/' }) {
		if next := at.children[name]; next == nil || next.children == nil {
			at.children[name] = newDirectory()
			t.room--
		}
		at = at.children[name]
	}
	return at
}

// find follows links as the kernel does in a container: none leads above the root.
// The node is nil if nothing is there.
func (t *tree) find(file string) (found *node, resolved string) {
	nodes, names := []*node{t.root}, []string{"/"}
	for rest, steps := file, 0; rest != ""; steps++ {
		if steps == maxSteps {
			return nil, path.Clean("/" + file)
		}
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		switch next := nodes[len(nodes)-1].children[name]; {
		case name == "" || name == ".":
		case name == "..":
			above := max(1, len(nodes)-1)
			nodes, names = nodes[:above], names[:above]
		case next == nil:
			return nil, path.Join(append(names, name, rest)...)
		case next.link == "":
			nodes, names = append(nodes, next), append(names, name)
		case path.IsAbs(next.link):
			nodes, names, rest = nodes[:1], names[:1], next.link+"/"+rest
		default:
			rest = next.link + "/" + rest
		}
	}
	return nodes[len(nodes)-1], path.Join(names...)
}

func (t *tree) Resolve(file string) string {
	_, resolved := t.find(file)
	return resolved
}

func (t *tree) Kind(file string) dist.Kind {
	switch found, _ := t.find(file); {
	case found == nil:
		return dist.Missing
	case found.children != nil:
		return dist.Directory
	}
	return dist.File
}

func (t *tree) Owner(file string) dist.Owner {
	if found, _ := t.find(file); found != nil {
		return found.owner
	}
	return dist.Owner{}
}

func (t *tree) List(dir string) []string {
	found, _ := t.find(dir)
	if found == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(found.children))
}

var errNotKept = errors.New("it is neither a jar nor a small file")

func (t *tree) open(file string) (*io.SectionReader, error) {
	switch found, _ := t.find(file); {
	case found == nil:
		return nil, fmt.Errorf("%s: %w", file, fs.ErrNotExist)
	case found.content == nil:
		return nil, fmt.Errorf("%s: %w", file, errNotKept)
	default:
		return io.NewSectionReader(found.content, 0, found.size), nil
	}
}

func (t *tree) Text(file string) (string, error) {
	content, err := t.open(file)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(content, smallFile))
	return string(text), err
}
