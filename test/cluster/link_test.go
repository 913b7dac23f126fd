package cluster_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

// link is a proxy to the API server whose watches can go stale, and which can go down.
type link struct {
	*httptest.Server
	stale, down atomic.Bool
	// refused, if set, holds a part of the paths that are forbidden.
	refused  atomic.Pointer[string]
	reads    atomic.Int64 // requests other than watches
	jobReads atomic.Int64 // those for one session job
}

func newLink(t *testing.T) *link {
	proxy, err := cp.Proxy()
	require.NoError(t, err)
	l := &link{}
	l.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case l.down.Load():
			http.Error(w, "away", http.StatusServiceUnavailable)
		case l.refused.Load() != nil && strings.Contains(r.URL.Path, *l.refused.Load()):
			http.Error(w, "forbidden", http.StatusForbidden)
		case r.URL.Query().Has("watch"):
			proxy.ServeHTTP(lossyWriter{w, &l.stale}, r)
		default:
			if l.reads.Add(1); strings.Contains(r.URL.Path, "/flinksessionjobs/") {
				l.jobReads.Add(1)
			}
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(func() { l.goDown(); l.Close() })
	return l
}

func (l *link) goDown() {
	l.down.Store(true)
	l.CloseClientConnections()
}

func (l *link) config() *rest.Config { return &rest.Config{Host: l.URL} }

func (l *link) kubeconfig(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, controlplane.WriteKubeconfig(path, l.config()))
	return path
}

// lossyWriter drops what is written while lose is set.
type lossyWriter struct {
	http.ResponseWriter
	lose *atomic.Bool
}

func (w lossyWriter) Write(data []byte) (int, error) {
	if w.lose.Load() {
		return len(data), nil
	}
	return w.ResponseWriter.Write(data)
}

func (w lossyWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
