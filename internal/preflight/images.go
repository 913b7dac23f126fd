package preflight

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/flink-guard/flink-guard/internal/evidence/image"
	"github.com/flink-guard/flink-guard/pkg/flink/container"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// images implements container.Images.
type images struct {
	waits  *waits
	opened *opened
	read   memo[container.ImageKey, *dist.Image]

	// One image is read at a time, so that a base layer which several share is downloaded once.
	mutex  sync.Mutex
	reader *image.Reader
	update func(string)
	asked  []string
}

func (i *images) Image(ctx context.Context, key container.ImageKey) (*dist.Image, error) {
	return i.read.get(key, func() (*dist.Image, error) {
		i.mutex.Lock()
		defer i.mutex.Unlock()
		i.asked = append(i.asked, key.Reference)
		if key.NeverPulled && i.reader.LocalPath(key.Reference) == "" {
			return nil, fixable{errors.New("imagePullPolicy is Never, so no registry need have it"), "pass it with --image REF=PATH"}
		}
		i.update = i.waits.begin("reading the image " + redact.Plain(key.Reference))
		defer i.update("")
		found, err := i.reader.Read(ctx, key.Reference, key.Architecture)
		if err == nil {
			i.opened.add(openedImages, fmt.Sprintf("%s (%.19s)", redact.Plain(key.Reference), found.ID))
		} else if !errors.Is(err, lookup.ErrAbsent) {
			err = fixable{err, "put that right, or leave images out with --no-image"}
		}
		return found, err
	})
}

func (i *images) progress(reference string, done, total int) {
	i.update(fmt.Sprintf("reading the image %s: %d of %d layers", redact.Plain(reference), done, total))
}

// UnusedImages lists the references of Options.Images that no resource has asked for.
func (p *Preflight) UnusedImages() []string {
	p.images.mutex.Lock()
	defer p.images.mutex.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.options.Images)), func(given string) bool {
		return slices.ContainsFunc(p.images.asked, func(asked string) bool { return image.Same(given, asked) })
	})
}
