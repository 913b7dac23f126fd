package main

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

// relister is a proxy to the API server that can make its clients list everything again.
type relister struct {
	*httptest.Server
	kubeconfig string

	mu sync.Mutex
	// watched has the paths of the Flink resources that are watched, and expired those whose next watch is refused.
	watched, expired map[string]bool
}

func (b *bench) startRelister(ctx context.Context, cp *controlplane.ControlPlane) (*relister, error) {
	proxy, err := cp.Proxy()
	if err != nil {
		return nil, err
	}
	r := &relister{watched: map[string]bool{}, expired: map[string]bool{}, kubeconfig: filepath.Join(b.dir, "relister")}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Query().Has("watch") && strings.Contains(request.URL.Path, "flink.apache.org") && !r.admitWatch(request.URL.Path) {
			http.Error(w, "too old resource version", http.StatusGone)
			return
		}
		proxy.ServeHTTP(w, request)
	}))
	context.AfterFunc(ctx, r.Close)
	return r, controlplane.WriteKubeconfig(r.kubeconfig, &rest.Config{Host: r.URL})
}

func (r *relister) admitWatch(path string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watched[path] = !r.expired[path]
	delete(r.expired, path)
	return r.watched[path]
}

// relist returns once the clients have listed again, and are watching.
func (r *relister) relist(ctx context.Context) error {
	r.mu.Lock()
	for path := range r.watched {
		r.watched[path], r.expired[path] = false, true
	}
	r.mu.Unlock()
	r.CloseClientConnections()
	return controlplane.Until(ctx, func() error {
		r.mu.Lock()
		defer r.mu.Unlock()
		if slices.Contains(slices.Collect(maps.Values(r.watched)), false) {
			return errors.New("the relist has not ended")
		}
		return nil
	})
}
