// Package manifest turns files into Kubernetes objects as kubectl and kustomize would, remembers where each field was
// written, and adds or renames keys in a file without touching its other lines. It knows no rule. Of the project's
// public packages it may import only pkg/flink.
package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The limits lie above what an API server can store, which is 1.5 MiB an object unless etcd is tuned.
const (
	maxFileBytes  = 128 << 20 // also with its aliases written out
	maxAliasBytes = 8 << 20   // what aliases may add to one document
	maxValues     = 4_000_000 // keys and items in one file
	maxDocuments  = 100_000   // in one file
	maxDepth      = 10_000    // the API server's own
)

var (
	errFileSize  = fmt.Errorf("the file is larger than the limit of %d MiB; split it", maxFileBytes>>20)
	errExpanded  = fmt.Errorf("aliases expand the file past the limit of %d MiB", maxFileBytes>>20)
	errAliases   = fmt.Errorf("aliases expand this document by more than the limit of %d MiB", maxAliasBytes>>20)
	errValues    = fmt.Errorf("the file has more than the limit of %d keys and items; split it", maxValues)
	errDocuments = fmt.Errorf("the file has more than the limit of %d documents; split it", maxDocuments)
	errDepth     = fmt.Errorf("this document is nested deeper than the limit of %d levels", maxDepth)
)

var errFailedCommand = errors.New("this is an error message, not a manifest; did the command that wrote it fail?")

// File is what could be read of one input, and what could not.
type File struct {
	Name      string
	Documents []*Document
	Errors    []*Error
	// Unrendered is what the file would bring in that cannot be had, such as a Helm chart.
	Unrendered []*Error

	// path is its real path, and top that of the folder or file that was named to reach it.
	path, top string
	// source says that it counts only through kustomize. Its failures are the Errors that then remain.
	source   bool
	failures []*Error

	raw   string // the bytes as saved
	text  string // the same as UTF-8, without a byte order mark
	empty bool
	// hasKind says that it holds a Kubernetes object or a list of them, if only an empty one.
	hasKind bool
}

// Objects are the Documents that would be applied.
func (f *File) Objects() []*Document {
	if !f.source {
		return f.Documents
	}
	return slices.DeleteFunc(slices.Clone(f.Documents), func(doc *Document) bool { return doc.rendering == nil })
}

func (f *File) leaveOut(line int, why string) {
	if !slices.ContainsFunc(f.Unrendered, func(e *Error) bool { return e.Err.Error() == why }) {
		f.Unrendered = append(f.Unrendered, &Error{File: f.Name, Line: line, Err: errors.New(why)})
	}
}

// Document is one object. Each item of a List is a Document of its own.
type Document struct {
	File             *File
	APIVersion, Kind string

	root *node
	// borrowed says that a List around root is also used elsewhere, through an alias.
	borrowed bool
	// rendering is nil unless kustomize has made the object. root is then still what the file has.
	rendering *rendering
}

func (d *Document) object() *node {
	if d.rendering != nil {
		return d.rendering.object
	}
	return d.root
}

// JSON is the object as kubectl would send it.
func (d *Document) JSON() []byte {
	return d.object().appendJSON(make([]byte, 0, d.object().size))
}

// Metadata is the string at metadata.name, metadata.namespace or the like, or empty.
func (d *Document) Metadata(field string) string { return d.object().metadata(field) }

func (n *node) metadata(field string) string {
	if metadata := n.get("metadata"); metadata != nil {
		return metadata.value.stringAt(field)
	}
	return ""
}

// JSONIn is JSON as the API server sees it when namespace is the one that kubectl falls back on.
func (d *Document) JSONIn(namespace string) []byte {
	if metadata := d.object().get("metadata"); metadata != nil && metadata.value.kind == mappingNode {
		if own := metadata.value.get("namespace"); own == nil || own.value.isNull() || own.value.kind == stringNode && own.value.text == "" {
			root := d.object().with([]string{"metadata", "namespace"}, namespace)
			return root.appendJSON(make([]byte, 0, root.size))
		}
	}
	return d.JSON()
}

// Embeds reports whether the object has another within it, of an API version, as a template does.
func (d *Document) Embeds(apiVersion string) bool {
	var within func(e entry) bool
	within = func(e entry) bool {
		return (e.value.stringAt("apiVersion") == apiVersion && e.value.get("spec") != nil) || slices.ContainsFunc(e.value.entries, within)
	}
	return slices.ContainsFunc(d.object().entries, within)
}

// Position is where the object starts.
func (d *Document) Position() Position { return d.root.at.Position }

// Errorf makes an Error about the whole object.
func (d *Document) Errorf(format string, args ...any) *Error {
	return &Error{File: d.File.Name, Line: d.root.at.Line, Err: fmt.Errorf(format, args...)}
}

// Position is a place in a file. Both figures start at 1, and columns count characters.
type Position struct{ Line, Column int }

// Error is a file, or a part of one, that could not be read or edited.
type Error struct {
	File string
	Line int // 0 for the whole file
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// collect adds the objects in n. The items of a typed list, as the API server returns it, take their
// apiVersion and kind from the list.
func (f *File) collect(n *node, list Document) {
	doc := Document{File: f, root: n, borrowed: list.borrowed || n.shared}
	if n.kind == sequenceNode {
		list.borrowed, f.hasKind = doc.borrowed, f.hasKind || len(n.entries) == 0
		for _, item := range n.entries {
			f.collect(item.value, list)
		}
		return
	}
	if n.kind != mappingNode {
		return
	}
	doc.APIVersion, doc.Kind = n.stringAt("apiVersion"), n.stringAt("kind")
	if doc.APIVersion == "" && doc.Kind == "" && list.Kind != "" {
		doc.APIVersion, doc.Kind = list.APIVersion, list.Kind
		doc.root = n.with([]string{"apiVersion"}, doc.APIVersion).with([]string{"kind"}, doc.Kind)
	}
	f.hasKind = f.hasKind || doc.Kind != ""
	for _, word := range []string{"Error", "error", "fatal"} {
		if e := n.get(word); e != nil && e.at.Column == 1 && e.value.kind == stringNode {
			f.Errors = append(f.Errors, &Error{File: f.Name, Line: e.at.Line, Err: errFailedCommand})
		}
	}
	itemKind, isList := strings.CutSuffix(cmp.Or(doc.Kind, "List"), "List")
	if items := n.get("items"); isList && items != nil && items.value.kind == sequenceNode {
		doc.Kind = itemKind
		f.collect(items.value, doc)
		return
	}
	f.Documents = append(f.Documents, &doc)
}
