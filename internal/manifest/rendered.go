package manifest

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/internal/manifest/kustomize"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

// rendering is what kustomize has made of a Document.
type rendering struct {
	object        *node
	kustomization *File
	// patches are the other files that may have changed it, the last to be applied first.
	patches []*File
}

// documents ties each rendered object to the place where it first stood.
func (r *renderer) documents(k *File, objects []kustomize.Object, inputs []*File) (docs []*Document) {
	patches := slices.Clone(inputs)
	slices.Reverse(patches)
	for _, object := range objects {
		home := k
		if object.Origin != "" {
			home = r.file(object.Origin, k)
			patches = slices.DeleteFunc(patches, func(f *File) bool { return f == home })
		}
		for _, parsed := range Parse(k.Name, object.JSON).Documents {
			doc := Document{File: home, root: &node{at: place{Position: Position{1, 1}}}}
			if source := home.sourceOf(parsed); source != nil {
				doc = *source
			}
			doc.APIVersion, doc.Kind, doc.rendering = parsed.APIVersion, parsed.Kind, &rendering{object: parsed.root, kustomization: k}
			docs = append(docs, &doc)
		}
	}
	for _, doc := range docs {
		doc.rendering.patches = patches
	}
	return docs
}

// sourceOf allows for a prefix or a suffix that the object's name has been given.
func (f *File) sourceOf(rendered *Document) (best *Document) {
	most := -1
	for _, doc := range f.Documents {
		if doc.Kind != rendered.Kind {
			continue
		}
		fit := 0
		if name := doc.Metadata("name"); strings.Contains(rendered.Metadata("name"), name) {
			fit = 2 * len(name)
		}
		if doc.Metadata("namespace") == rendered.Metadata("namespace") {
			fit++
		}
		if fit > most {
			best, most = doc, fit
		}
	}
	return best
}

// Overlay names the kustomization that rendered the object by its folder, from the path that was given. It is "" if none did.
func (d *Document) Overlay() string {
	if d.rendering == nil {
		return ""
	}
	k := d.rendering.kustomization
	if below, err := filepath.Rel(k.top, filepath.Dir(k.path)); err == nil && below != "." && filepath.IsLocal(below) {
		return below
	}
	return filepath.Base(filepath.Dir(k.path))
}

// specIsAsWritten passes over the image, which no edit touches.
func (d *Document) specIsAsWritten() bool {
	written, rendered := d.root.get("spec"), d.rendering.object.get("spec")
	return written != nil && rendered != nil && written.value.with([]string{"image"}, "").equal(rendered.value.with([]string{"image"}, ""))
}

var errRendered = errors.New("kustomize changes or shares this resource, so its file is left alone; " +
	"to see what a patch needs, pipe kubectl kustomize into flink-guard fix --diff -")

// locateRendered finds the file that gave a field its value, or else the nearest place in the object's own.
func (d *Document) locateRendered(field api.Field) Location {
	want, exact := (&Document{root: d.rendering.object}).find(field)
	if !exact {
		return d.locate(field).inexact()
	}
	// A patch under another name may be meant for this object through a selector, but more likely for another.
	var named, others []*Document
	for _, f := range d.rendering.patches {
		for _, patch := range f.Documents {
			switch name := patch.Metadata("name"); {
			case patch.rendering != nil || patch.Kind != d.Kind:
			case name == d.Metadata("name") || name == d.root.metadata("name"):
				named = append(named, patch)
			default:
				others = append(others, patch)
			}
		}
	}
	for _, source := range slices.Concat(named, []*Document{d}, others) {
		if got, exact := source.find(field); exact && got.value.equal(want.value) {
			return source.locate(field)
		}
	}
	// What is left are JSON patches, patches within a kustomization, and its images.
	key := cmp.Or(want.key, field.Path)
	for _, f := range d.rendering.patches {
		if line := f.lineWith(key); line > 0 && want.value.text != "" && (key == "image" || strings.Contains(f.text, want.value.text)) {
			return Location{File: f.Name, Position: Position{line, 1}}
		}
	}
	for _, patch := range named {
		if _, exact := patch.find(field); exact {
			return patch.locate(field).inexact()
		}
	}
	return d.locate(field).inexact()
}

// inexact keeps a value from being shown that is not the one that counts.
func (l Location) inexact() Location { return Location{File: l.File, Position: l.Position} }

// lineWith is the first line that holds a text, or 0.
func (f *File) lineWith(text string) int {
	before, _, found := strings.Cut(f.text, text)
	if !found {
		return 0
	}
	return strings.Count(before, "\n") + 1
}
