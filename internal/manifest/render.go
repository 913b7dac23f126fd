package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/internal/manifest/kustomize"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// patchDepth is how many folders above a patch its kustomization is looked for.
const patchDepth = 2

// Render carries out the kustomizations among files that Load gave. Their Objects are then what would be
// applied: a base or a patch counts only through the overlays that use it. A patch that was named on its
// own brings its kustomization along.
func Render(files []*File) []*File {
	r := renderer{files: files, byPath: map[string]*File{}, used: map[*File]bool{}}
	for _, f := range files {
		r.byPath[f.path] = f
	}
	kustomizations := r.kustomizations()
	if len(kustomizations) == 0 {
		return files
	}
	included := map[string]bool{}
	for _, k := range kustomizations {
		for _, part := range outline(k).Parts {
			included[beside(k, part)] = true
		}
	}
	for _, k := range kustomizations {
		if !included[beside(k, ".")] {
			r.render(k)
		}
	}
	for _, k := range kustomizations {
		if !r.used[k] && !r.failed { // it is part of a cycle
			r.render(k)
		}
	}
	r.setAside(kustomizations)
	r.handOver()
	return r.files
}

type renderer struct {
	files  []*File
	byPath map[string]*File
	// used are the files that kustomize has read.
	used     map[*File]bool
	rendered []*Document
	failed   bool
}

func outline(k *File) kustomize.Outline { return kustomize.OutlineOf(k.text) }

// beside is the real path of what a kustomization names.
func beside(k *File, entry string) string {
	return realPath(filepath.Join(realPath(filepath.Dir(k.Name)), entry))
}

// kustomizations are those among the files, and those that one of the files is a patch of.
func (r *renderer) kustomizations() (found []*File) {
	owners, searched := map[string]string{}, map[string]bool{}
	for _, f := range r.files {
		dir := filepath.Dir(f.path)
		for up := 0; up <= patchDepth && f.Name != Stdin; up, dir = up+1, filepath.Dir(dir) {
			if searched[dir] {
				continue
			}
			searched[dir] = true
			if name := kustomize.In(dir); name != "" {
				text, _ := read(name, nil)
				for _, patch := range kustomize.OutlineOf(string(text)).Patches {
					owners[realPath(filepath.Join(dir, patch))] = name
				}
			}
		}
	}
	for _, f := range r.files {
		k := f
		if owner := owners[f.path]; owner != "" {
			k, f.source = r.file(owner, f), true
		}
		if kustomize.IsKustomization(k.Name) && !slices.Contains(found, k) {
			found = append(found, k)
		}
	}
	return found
}

// file reads a file once. One that was not loaded is named in the manner of another.
func (r *renderer) file(path string, like *File) *File {
	if path = realPath(path); r.byPath[path] != nil {
		return r.byPath[path]
	}
	f := &File{Name: path, path: path, top: like.top, source: true}
	if relative, err := filepath.Rel(realPath("."), path); err == nil && !filepath.IsAbs(like.Name) {
		f.Name = relative
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		f.fail(cmp.Or(err, errNotRegular))
	} else if data, err := read(path, nil); err != nil {
		f.fail(err)
	} else {
		parse(f.split(data))
	}
	r.byPath[path], r.files = f, append(r.files, f)
	return f
}

func (r *renderer) render(k *File) {
	r.used[k] = true
	if outline(k).Component {
		k.leaveOut(0, "this component is used by none of the kustomizations that were given")
		return
	}
	var inputs []*File
	out, err := kustomize.Build(beside(k, "."), func(path string) ([]byte, error) {
		f := r.file(path, k)
		r.used[f], inputs = true, append(inputs, f)
		for _, err := range f.Errors {
			// Kustomize has no limits of its own. Other errors are no matter in a file for a ConfigMap.
			if err.Line == 0 || errors.Is(err, errAliases) || errors.Is(err, errExpanded) || errors.Is(err, errDepth) {
				return nil, err.Err
			}
		}
		return []byte(f.raw), nil
	})
	for _, left := range out.LeftOut {
		in := r.file(left.File, k)
		in.leaveOut(in.lineWith(left.Entry), fmt.Sprintf("%s is %s", redact.Quote(left.Entry), left.What))
	}
	switch r.failed = r.failed || err != nil; {
	case err == nil:
		r.rendered = append(r.rendered, r.documents(k, out.Objects, inputs)...)
	case !r.mayHoldFlink(k, map[*File]bool{}):
		k.leaveOut(0, "kustomize cannot render this, in which no Flink resource is to be seen: "+err.Error())
	default:
		for _, f := range inputs { // our own parser names the line
			f.failures = f.Errors
		}
		k.failures = append(slices.Clone(k.Errors), &Error{File: k.Name, Err: fmt.Errorf("kustomize cannot render this: %w", err)})
	}
}

func (r *renderer) mayHoldFlink(f *File, seen map[*File]bool) bool {
	if seen[f] {
		return false
	}
	seen[f] = true
	if !kustomize.IsKustomization(f.Name) {
		return len(f.Errors) > 0 || strings.Contains(f.text, api.Group)
	}
	o := outline(f)
	return len(o.Parts) == 0 || slices.ContainsFunc(slices.Concat(o.Parts, o.Patches), func(part string) bool {
		path := beside(f, part)
		return part != "" && !strings.Contains(part, "\n") && r.mayHoldFlink(r.file(cmp.Or(kustomize.In(path), path), f), seen)
	})
}

// setAside keeps the files of a kustomization from being taken as they stand. That goes for
// one that it does not list too, as a job that is taken off the list is deleted.
func (r *renderer) setAside(kustomizations []*File) {
	folders := map[string]bool{}
	for _, k := range kustomizations {
		folders[beside(k, ".")] = true
	}
	for _, f := range r.files {
		below := false
		for dir := f.path; dir != filepath.Dir(dir) && !below; dir = filepath.Dir(dir) {
			below = folders[filepath.Dir(dir)]
		}
		if !r.used[f] && !f.source && !kustomize.IsKustomization(f.Name) {
			if named, opened := f.top == f.path, f.text != ""; !below || named || !opened {
				continue
			}
			if !r.failed && strings.Contains(f.text, api.APIVersion) {
				f.leaveOut(0, "no kustomization lists this file; name it on the command line to check it")
			}
		}
		f.source, f.Errors = true, f.failures
	}
}

// handOver gives each rendered object to a file. It is the one that the object stands in only if an
// edit there is sure to reach that object, and no other.
func (r *renderer) handOver() {
	uses := map[*node]int{}
	for _, doc := range r.rendered {
		uses[doc.root]++
	}
	for _, doc := range r.rendered {
		k, home := doc.rendering.kustomization, doc.File
		i := slices.IndexFunc(home.Documents, func(source *Document) bool { return source.root == doc.root })
		own := home != k && filepath.Dir(home.path) == beside(k, ".")
		if own && i >= 0 && uses[doc.root] == 1 && doc.specIsAsWritten() {
			home.Documents[i] = doc
		} else {
			k.Documents = append(k.Documents, doc)
		}
	}
}
