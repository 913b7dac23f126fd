package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"
)

const (
	// The API server opens one connection for each review in flight.
	maxReviewConnections = 512
	maxPlainConnections  = 64
	// net/http reads 4 KiB beyond this. The API server sends a few hundred bytes, and perhaps a token.
	maxHeaderBytes = 1 << 10
	// Many tiny headers take twenty times their bytes, for as long as their request waits.
	maxHeaders = 50
	// The API server's longest timeoutSeconds. A review sets shorter deadlines of its own.
	requestTimeout = 30 * time.Second

	// off is the address that turns a listener off.
	off = "0"
)

// boundedServer limits the number of connections, and the memory and time that each can take.
func boundedServer(address string, handler http.Handler, maxConnections int) *http.Server {
	fewHeaders := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if len(r.Header) <= maxHeaders {
			handler.ServeHTTP(w, r)
			return
		}
		// Otherwise the server would wait for the body before it closed the connection.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now())
		w.Header().Set("Connection", "close")
		http.Error(w, "too many headers", http.StatusRequestHeaderFieldsTooLarge)
	})
	return &http.Server{
		Addr: address, Handler: fewHeaders, MaxHeaderBytes: maxHeaderBytes, ConnState: newConnections(maxConnections).track,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: requestTimeout, WriteTimeout: requestTimeout,
		// Longer than the API server's 90 seconds, so that we never close a connection as it is reused.
		IdleTimeout: 2 * time.Minute,
	}
}

func (o *Options) reviewAddress() string { return net.JoinHostPort(o.Host, strconv.Itoa(o.Port)) }

// serveReviews serves HTTPS until accepting ends, and then waits for the reviews in flight.
func (s *Server) serveReviews(accepting, stop context.Context) error {
	mux := http.NewServeMux()
	for path, handle := range s.Webhooks {
		mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
			if stop.Err() != nil {
				// Otherwise the API server would keep this connection until it broke during a request.
				w.Header().Set("Connection", "close")
			}
			handle(w, r)
		})
	}
	srv := boundedServer(s.reviewAddress(), mux, maxReviewConnections)
	srv.TLSConfig = &tls.Config{GetCertificate: s.Certificate, MinVersion: tls.VersionTLS12}
	// The API server speaks HTTP/1.1 to a Service. HTTP/2 would only add ways to be flooded.
	srv.Protocols = new(http.Protocols)
	srv.Protocols.SetHTTP1(true)

	failed := make(chan error, 1)
	go func() { failed <- srv.ListenAndServeTLS("", "") }()
	select {
	case err := <-failed:
		return fmt.Errorf("serving admission reviews: %w", err)
	case <-accepting.Done():
	}
	patience, cancel := context.WithTimeout(context.WithoutCancel(accepting), requestTimeout/2)
	defer cancel()
	if srv.Shutdown(patience) != nil {
		return srv.Close() // only stalled clients are left
	}
	return nil
}

// ServePlain serves HTTP until ctx ends. The address 0 serves nothing.
func ServePlain(ctx context.Context, what, address string, handler http.Handler) error {
	if address == off {
		return nil
	}
	srv := boundedServer(address, handler, maxPlainConnections)
	context.AfterFunc(ctx, func() { _ = srv.Close() })
	if err := srv.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("serving %s: %w", what, err)
	}
	return nil
}
