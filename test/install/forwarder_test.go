package install_test

import (
	"io"
	"net"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// forwarder spreads TCP connections over its endpoints, as kube-proxy does for a Service:
// it never retries, and a connection outlives its endpoint's removal.
type forwarder struct {
	listener *net.TCPListener

	mu          sync.Mutex
	endpoints   []string
	connections []net.Conn
}

func forward(t *testing.T) *forwarder {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	f := &forwarder{listener: listener}
	t.Cleanup(f.cut)
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go f.serve(client)
		}
	}()
	return f
}

func (f *forwarder) address() string { return f.listener.Addr().String() }

func (f *forwarder) port() string { return strconv.Itoa(f.listener.Addr().(*net.TCPAddr).Port) }

func (f *forwarder) add(endpoint string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.endpoints = append(f.endpoints, endpoint)
}

func (f *forwarder) remove(endpoint string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.endpoints = slices.DeleteFunc(f.endpoints, func(e string) bool { return e == endpoint })
}

// cut stops listening and breaks every connection.
func (f *forwarder) cut() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.listener.Close()
	for _, connection := range f.connections {
		connection.Close()
	}
}

func (f *forwarder) assign(client net.Conn) (endpoint string, ok bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.endpoints) == 0 {
		return "", false
	}
	f.connections = append(f.connections, client)
	return f.endpoints[len(f.connections)%len(f.endpoints)], true
}

func (f *forwarder) serve(client net.Conn) {
	defer client.Close()
	endpoint, ok := f.assign(client)
	if !ok {
		return
	}
	server, err := net.Dial("tcp", endpoint)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(client, server)
}
