package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
)

// Output is what a kustomization renders. Its paths are absolute.
type Output struct {
	Objects []Object
	// LeftOut are the entries that would only add objects, and cannot be had.
	LeftOut []LeftOut
}

// Object is one rendered object. Origin is the file that it first stood in, or "" if it was generated.
type Object struct {
	JSON   []byte
	Origin string
}

// LeftOut is an entry of a kustomization file. What says what it is, as in "a remote resource".
type LeftOut struct{ File, Entry, What string }

// Build renders the kustomization in dir, which must be absolute and free of links. Every file comes from read.
func Build(dir string, read func(path string) ([]byte, error)) (out Output, err error) {
	defer isolate()()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = plain(err, dir)
		}
	}()
	files := &disk{FileSystem: filesys.MakeFsOnDisk(), read: read, repository: repositoryOf(dir)}
	options := krusty.MakeDefaultOptions()
	if files.repository != "" { // as Flux does
		options.LoadRestrictions = types.LoadRestrictionsNone
	}
	resources, err := krusty.MakeKustomizer(options).Run(files, dir)
	if err != nil {
		// Kustomize words a kustomization that could not be read as one that is not there.
		return Output{LeftOut: files.leftOut}, cmp.Or(files.refused, err)
	}
	out.LeftOut = files.leftOut
	for _, resource := range resources.Resources() {
		var object Object
		if origin, _ := resource.GetOrigin(); origin != nil && origin.Path != "" {
			object.Origin = filepath.Join(dir, origin.Path)
		}
		if err := resource.SetOrigin(nil); err != nil {
			return out, err
		}
		if object.JSON, err = resource.MarshalJSON(); err != nil {
			return out, err
		}
		out.Objects = append(out.Objects, object)
	}
	return out, nil
}

var oneAtATime sync.Mutex

// isolate takes the network and standard error from the whole process until it is undone, as kustomize
// has no setting for either, and any field that takes a file also takes a URL. Files are read before
// a command starts anything else.
func isolate() (undo func()) {
	oneAtATime.Lock()
	transport, stderr, logged := http.DefaultTransport, os.Stderr, log.Writer()
	http.DefaultTransport, os.Stderr = offline{}, nil
	log.SetOutput(io.Discard)
	return func() {
		http.DefaultTransport, os.Stderr = transport, stderr
		log.SetOutput(logged)
		oneAtATime.Unlock()
	}
}

var errRemote = errors.New("nothing is fetched from the network")

type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) { return nil, errRemote }

// repositoryOf is the top of the Git work tree that holds a folder, or "".
func repositoryOf(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
}

// disk is the files as kustomize is to see them.
type disk struct {
	filesys.FileSystem
	read       func(path string) ([]byte, error)
	repository string

	leftOut []LeftOut
	refused error
}

func (d *disk) ReadFile(path string) ([]byte, error) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil || d.IsDir(target) {
		return nil, cmp.Or(err, errors.New("it is a folder"))
	}
	data, err := d.readInside(target)
	if err == nil && IsKustomization(path) {
		data, err = d.offline(target, filepath.Dir(path), data)
	}
	if err != nil {
		d.refused = cmp.Or(d.refused, fmt.Errorf("%s: %w", path, err))
	}
	return data, err
}

// readInside keeps a pull request from having a credential of the machine put into a resource, and so into a report.
func (d *disk) readInside(path string) ([]byte, error) {
	inside, err := filepath.Rel(d.repository, path)
	if (d.repository != "" && (err != nil || !filepath.IsLocal(inside))) || strings.Contains(filepath.ToSlash(path), "/.git/") {
		return nil, errors.New("it is no file of the repository")
	}
	return d.read(path)
}

// offline gives a kustomization without the entries that need the network or another program.
func (d *disk) offline(file, dir string, data []byte) ([]byte, error) {
	k, err := parse(data)
	if err = cmp.Or(err, k.CheckEmpty()); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(changers(k), isRemote) {
		return nil, fmt.Errorf("it has a remote component or transformer, and %w", errRemote)
	}
	leaveOut := func(entry, what string) bool {
		d.leftOut = append(d.leftOut, LeftOut{file, entry, what})
		return true
	}
	k.Resources = slices.DeleteFunc(k.Resources, func(entry string) bool { return isRemote(entry) && leaveOut(entry, "a remote resource") })
	k.Generators = slices.DeleteFunc(k.Generators, func(entry string) bool {
		return (isRemote(entry) || d.isPlugin(filepath.Join(dir, entry))) && leaveOut(entry, "a generator plugin")
	})
	for _, chart := range k.HelmCharts {
		leaveOut(chart.Name, "a Helm chart")
	}
	k.HelmCharts, k.HelmGlobals = nil, nil
	k.BuildMetadata = append(k.BuildMetadata, types.OriginAnnotations)
	return yaml.Marshal(k)
}

func (d *disk) isPlugin(file string) bool {
	var config types.TypeMeta
	data, err := d.readInside(file)
	return err == nil && yaml.Unmarshal(data, &config) == nil && (config.APIVersion != konfig.BuiltinPluginApiVersion || strings.HasPrefix(config.Kind, "Helm"))
}

// quoted matches the parts of kustomize's errors that repeat a file's content, which may be secret.
var quoted = lazy.Regexp(`(?s)` + "`.*`" + `|\{.*\}|map\[.*\]|\[patch: .*\]|"[^"]*\\n.*"|\n.*\n|[?=][^\s']+`)

// plain keeps the end of an error, which has the cause.
func plain(err error, dir string) error {
	const longest = 300
	text := quoted().ReplaceAllString(strings.ReplaceAll(err.Error(), dir+string(filepath.Separator), ""), "...")
	if len(text) > longest {
		text = "..." + strings.ToValidUTF8(text[len(text)-longest:], "")
	}
	return errors.New(strings.Join(strings.Fields(text), " "))
}
