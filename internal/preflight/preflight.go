// Package preflight answers the rules' questions about images, storage, snapshots and job graphs.
// It joins the adapters in internal/evidence to the model, and remembers each answer for one run of the command.
// It may import those adapters, pkg/guard and the packages under pkg/flink.
package preflight

import (
	"sync"

	"github.com/flink-guard/flink-guard/internal/evidence/image"
	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

// Options say what may be read.
type Options struct {
	NoImage, NoStorage bool
	// Images gives, by reference, the archive or layout that stands in for the registry.
	Images   map[string]string
	CacheDir string
	// RunJob, if not nil, allows jobs' main methods to be run.
	RunJob *RunOptions
	// Progress is told what is being waited for, and "" when nothing is.
	Progress func(string)
}

// Preflight is safe for concurrent use.
type Preflight struct {
	options   Options
	images    *images
	stores    *stores
	snapshots *snapshots
	graphs    *graphs
}

// New reads nothing yet.
func New(options Options) *Preflight {
	waits, opened := &waits{show: options.Progress}, &opened{}
	p := &Preflight{options: options, stores: &stores{storage: storage.New(), waits: waits, opened: opened}, images: &images{waits: waits, opened: opened}}
	p.images.reader = image.NewReader(image.Options{CacheDir: options.CacheDir, Local: options.Images, Progress: p.images.progress})
	p.snapshots = &snapshots{stores: p.stores, searches: !options.NoStorage}
	if options.RunJob != nil {
		p.graphs = &graphs{options: *options.RunJob, stores: p.stores, noStorage: options.NoStorage, cacheDir: options.CacheDir}
	}
	return p
}

// Provide adds the sources that the options allow.
func (p *Preflight) Provide(to *guard.Sources) {
	to.Snapshots = p.snapshots
	if !p.options.NoImage {
		to.Images = p.images
	}
	if !p.options.NoStorage {
		to.Stores = p.stores
	}
	if p.graphs != nil {
		to.Graphs = p.graphs
	}
}

// Close removes what was not worth caching.
func (p *Preflight) Close() error { return p.images.reader.Close() }

// memo works out the value for each key once, however many ask at a time.
type memo[K comparable, V any] struct{ answers sync.Map }

func (m *memo[K, V]) get(key K, find func() (V, error)) (V, error) {
	once, _ := m.answers.LoadOrStore(key, sync.OnceValues(find))
	return once.(func() (V, error))()
}

// fixable is a failed look-up with the advice that the report gives for it.
type fixable struct {
	error
	fix string
}

func (f fixable) Fix() string   { return f.fix }
func (f fixable) Unwrap() error { return f.error }
