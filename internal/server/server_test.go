package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

// fixture is a Server on loopback whose one webhook, /review, is handle.
type fixture struct {
	Server
	client         *http.Client
	review, readyz string
}

func newFixture(t *testing.T, handle http.HandlerFunc) *fixture {
	t.Helper()
	ports, err := controlplane.FreePorts(2)
	require.NoError(t, err)
	port, err := strconv.Atoi(ports[0])
	require.NoError(t, err)
	certificate, err := controlplane.NewCertificate(t.TempDir())
	require.NoError(t, err)
	pair, err := tls.LoadX509KeyPair(filepath.Join(certificate.Dir, "tls.crt"), filepath.Join(certificate.Dir, "tls.key"))
	require.NoError(t, err)
	return &fixture{
		Server: Server{
			Options:     Options{Host: "127.0.0.1", Port: port, ProbeAddress: "127.0.0.1:" + ports[1], MetricsAddress: off},
			Webhooks:    map[string]http.HandlerFunc{"/review": handle},
			Certificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return &pair, nil },
			Metrics:     prometheus.NewRegistry(), Log: zap.NewNop(),
		},
		client: &http.Client{Transport: &http.Transport{TLSClientConfig: certificate.ClientConfig()}},
		review: "https://127.0.0.1:" + ports[0] + "/review", readyz: "http://127.0.0.1:" + ports[1] + "/readyz",
	}
}

// start runs the server until stop, or else until the test ends.
func (f *fixture) start(t *testing.T) (stop func(), exited <-chan error) {
	signalled, stop := context.WithCancel(t.Context())
	f.Tasks = append(f.Tasks, func(ctx context.Context) error {
		select {
		case <-ctx.Done():
			return nil
		case <-t.Context().Done():
			return t.Context().Err()
		}
	})
	result := make(chan error, 1)
	go func() { result <- f.Run(signalled) }()
	return stop, result
}

// post reports whether the server ended the connection after its answer.
func (f *fixture) post() (closed bool, err error) {
	response, err := f.client.Post(f.review, "application/json", nil)
	if err != nil {
		return false, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return false, errors.New(response.Status)
	}
	return response.Close, nil
}

func (f *fixture) awaitProbe(t *testing.T, want string) {
	t.Helper()
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		response, err := f.client.Get(f.readyz)
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		assert.Contains(t, fmt.Sprintf("%d %s", response.StatusCode, body), want)
	}, time.Minute, 10*time.Millisecond)
}

func answerNothing(http.ResponseWriter, *http.Request) {}

func TestReadinessWaitsForEveryCheckAndAWorkingHandshake(t *testing.T) {
	f := newFixture(t, answerNothing)
	var filled, issued atomic.Bool
	certificate := f.Certificate
	f.Certificate = func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		if !issued.Load() {
			return nil, assert.AnError
		}
		return certificate(hello)
	}
	f.Ready = []func() error{func() error {
		if !filled.Load() {
			return errors.New("still filling")
		}
		return nil
	}}
	f.start(t)

	f.awaitProbe(t, "503 still filling")
	filled.Store(true)
	f.awaitProbe(t, "503 webhook server is not reachable")
	issued.Store(true)
	f.awaitProbe(t, "200 ok")
}

func TestADrainingServerIsUnreadyButAnswersAndShedsItsConnections(t *testing.T) {
	f := newFixture(t, answerNothing)
	f.DrainPeriod = time.Hour
	stop, _ := f.start(t)
	f.awaitProbe(t, "200 ok")
	closed, err := f.post()
	require.NoError(t, err)
	assert.False(t, closed)

	stop()

	f.awaitProbe(t, "503 draining")
	for range 2 { // on the old connection, then on a new one
		closed, err := f.post()
		require.NoError(t, err)
		assert.True(t, closed)
	}
}

func TestAReviewInFlightIsAnsweredBeforeTheTasksEnd(t *testing.T) {
	arrived, finish := make(chan struct{}), make(chan struct{})
	f := newFixture(t, func(http.ResponseWriter, *http.Request) { close(arrived); <-finish })
	var tasksEnded atomic.Bool
	f.Tasks = append(f.Tasks, func(ctx context.Context) error { <-ctx.Done(); tasksEnded.Store(true); return nil })
	stop, exited := f.start(t)
	f.awaitProbe(t, "200 ok")
	answered := make(chan error)
	go func() { _, err := f.post(); answered <- err }()
	<-arrived

	stop()
	require.Eventually(t, func() bool { // until the listener has closed
		response, err := f.client.Get(f.review)
		return err != nil || response.Body.Close() != nil
	}, time.Minute, 10*time.Millisecond)

	assert.False(t, tasksEnded.Load())
	close(finish)
	assert.NoError(t, <-answered)
	assert.NoError(t, <-exited)
}

func TestAPortInUseEndsTheServerWithTheReason(t *testing.T) {
	f := newFixture(t, answerNothing)
	f.MetricsAddress = f.ProbeAddress
	_, exited := f.start(t)
	assert.ErrorContains(t, <-exited, "address already in use")
}
