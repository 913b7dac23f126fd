package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const connections = 8

// What an answer must hold for its request to count.
const (
	admitted = `"allowed":true`
	refused  = `"code":403`
	patched  = `"patchType":"JSONPatch"`
)

// A call is a review to send, and the answer to expect.
type call struct {
	path   string
	body   []byte
	answer string
}

// cpuPerRequest samples the CPU time that s spends on one call, while kept busy
// over keep-alive HTTP/1.1 connections. The first sample follows a warm-up.
func (b *bench) cpuPerRequest(ctx context.Context, name string, s *server, c call) contender {
	client, warm := b.client(), false
	return contender{name, func() (time.Duration, error) {
		if !warm {
			warm = true
			if _, err := b.saturate(ctx, client, s, c); err != nil {
				return 0, err
			}
		}
		before, err := s.cpu()
		if err != nil {
			return 0, err
		}
		requests, err := b.saturate(ctx, client, s, c)
		if err != nil {
			return 0, err
		}
		after, err := s.cpu()
		return (after - before) / time.Duration(requests), err
	}}
}

func (b *bench) saturate(ctx context.Context, client *http.Client, s *server, c call) (int64, error) {
	var requests atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	end := time.Now().Add(b.slice)
	for range connections {
		group.Go(func() error {
			c, next := c.sequence()
			for more := true; more; more = time.Now().Before(end) {
				next()
				if err := c.send(ctx, client, s); err != nil {
					return err
				}
				requests.Add(1)
			}
			return nil
		})
	}
	err := group.Wait()
	return requests.Load(), err
}

func (c call) send(ctx context.Context, client *http.Client, s *server) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url+c.path+"?timeout=10s", bytes.NewReader(c.body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if !bytes.Contains(answer, []byte(c.answer)) {
		return fmt.Errorf("expected %s, got %s: %.600s", c.answer, response.Status, answer)
	}
	return nil
}

// client speaks HTTP/1.1: a transport with its own TLS configuration does not try HTTP/2.
func (b *bench) client() *http.Client {
	return &http.Client{Transport: &http.Transport{TLSClientConfig: b.tls.ClientConfig(), MaxIdleConnsPerHost: connections}}
}

func (b *bench) sendAtOnce(ctx context.Context, s *server, c call, n int) error {
	group, ctx := errgroup.WithContext(ctx)
	for range n {
		group.Go(func() error { return c.send(ctx, b.client(), s) })
	}
	return group.Wait()
}
