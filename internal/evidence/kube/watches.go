package kube

import (
	"context"
	"slices"
	"sync"

	"go.uber.org/zap"
)

// Watches runs the feeds of one process.
type Watches struct {
	Client *Client
	Log    *zap.Logger

	feeds []Runner
}

// Runner is a Feed, or something that runs one.
type Runner interface {
	Run(ctx context.Context)
	HasAnswer() bool
}

// NewWatches has no feeds yet.
func NewWatches(client *Client, log *zap.Logger) *Watches { return &Watches{Client: client, Log: log} }

// Add must be called before Run.
func (w *Watches) Add(feeds ...Runner) { w.feeds = append(w.feeds, feeds...) }

// Run watches until ctx ends.
func (w *Watches) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, f := range w.feeds {
		running.Go(func() { f.Run(ctx) })
	}
	running.Wait()
}

// Synced reports whether every first list has been answered, if only with "no such CRD" or
// "forbidden". Once true, it stays true.
func (w *Watches) Synced() bool {
	return !slices.ContainsFunc(w.feeds, func(f Runner) bool { return !f.HasAnswer() })
}
