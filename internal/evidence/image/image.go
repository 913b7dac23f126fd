// Package image reads container images from a registry, a `docker save` archive or an OCI layout,
// and keeps what it read of each layer in a cache on disk. It never writes to a registry.
// Of the project it imports only pkg/flink/{dist,lookup} and internal/evidence/reach.
package image

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-containerregistry/pkg/name"
	"golang.org/x/sync/errgroup"

	"github.com/flink-guard/flink-guard/internal/evidence/reach"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
)

// layersAtOnce is how many layers are downloaded at the same time.
const layersAtOnce = 4

// Options configure a Reader.
type Options struct {
	// CacheDir is where layers are kept. If it is "" or cannot be written, they are kept only until Close.
	CacheDir string
	// Local gives, by reference, the archive or layout that stands in for the registry.
	Local map[string]string
	// Progress, if set, is told how many of an image's layers have been read. Calls do not overlap.
	Progress func(reference string, done, total int)
}

// Reader reads images. It is not safe for concurrent use, but the images are.
type Reader struct {
	options Options
	limits  limits
	cache   cache
}

// NewReader touches neither disk nor network.
func NewReader(options Options) *Reader {
	return &Reader{options: options, limits: defaultLimits, cache: cache{dir: options.CacheDir}}
}

// Close ends the use of every image that was read.
func (r *Reader) Close() error { return r.cache.close() }

// Same reports whether two references name the same image, as "flink:2.1" and "docker.io/library/flink:2.1" do.
func Same(a, b string) bool {
	first, errFirst := name.ParseReference(a)
	second, errSecond := name.ParseReference(b)
	return a == b || (errFirst == nil && errSecond == nil && first.Name() == second.Name())
}

// LocalPath gives the archive or layout that stands in for a reference, or "".
func (r *Reader) LocalPath(reference string) string {
	for given, path := range r.options.Local {
		if Same(given, reference) {
			return path
		}
	}
	return ""
}

// Read gives the image's variant for the first of the architectures that it has, or else its first
// Linux variant. A tag is looked up afresh each time, so the cache never changes the answer.
// The error is lookup.ErrAbsent only if the registry has said that it has no such image.
func (r *Reader) Read(ctx context.Context, reference string, architectures ...string) (image *dist.Image, err error) {
	read := func() error {
		image, err = r.read(ctx, reference, architectures)
		if _, final := errors.AsType[refusedError](err); final || errors.Is(err, lookup.ErrAbsent) {
			return err
		}
		return reach.Unanswered(withoutAnswer(err))
	}
	if r.LocalPath(reference) != "" {
		err = read()
	} else {
		err = reach.Retry(ctx, read)
	}
	return image, err
}

func (r *Reader) read(ctx context.Context, reference string, architectures []string) (*dist.Image, error) {
	var variants []variant
	var err error
	local := r.LocalPath(reference)
	if local != "" {
		variants, err = localVariants(local, reference)
	} else {
		variants, err = registryVariants(ctx, reference)
	}
	if err != nil {
		return nil, err
	}
	source, err := openBest(variants, architectures)
	if err != nil {
		return nil, err
	}
	config, err := source.ConfigFile()
	if err != nil {
		return nil, err
	}
	id, err := source.ConfigName()
	if err != nil {
		return nil, err
	}
	image := &dist.Image{ID: id.String(), Env: map[string]string{}, User: config.Config.User, Volumes: slices.Sorted(maps.Keys(config.Config.Volumes))}
	for _, v := range variants {
		if !slices.Contains(image.Platforms, v.platform) {
			image.Platforms = append(image.Platforms, v.platform)
		}
	}
	for _, variable := range config.Config.Env {
		key, value, _ := strings.Cut(variable, "=")
		image.Env[key] = value
	}
	layers, err := layerSources(source, config, local != "")
	if err != nil {
		return nil, err
	}
	if image.Files, err = r.readLayers(ctx, reference, layers); err != nil {
		return nil, err
	}
	return image, nil
}

func (r *Reader) readLayers(ctx context.Context, reference string, sources []layerSource) (*tree, error) {
	if len(sources) > r.limits.layers {
		return nil, refuse("it has more than %d layers", r.limits.layers)
	}
	layers, left, done := make([]*layer, len(sources)), newBudget(r.limits), 0
	var progress sync.Mutex
	advance := func(by int) {
		progress.Lock()
		defer progress.Unlock()
		if done += by; r.options.Progress != nil {
			r.options.Progress(reference, done, len(sources))
		}
	}
	advance(0)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(layersAtOnce)
	for i, source := range sources {
		group.Go(func() (err error) {
			defer advance(1)
			if layers[i], err = r.cache.layer(ctx, source, left); err != nil {
				return fmt.Errorf("layer %d: %w", i+1, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return newTree(layers, &r.cache, r.limits.entries)
}
