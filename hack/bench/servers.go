package main

import (
	"context"
	"crypto/tls"
	_ "embed"
	"net"
	"path/filepath"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

//go:embed peer.rego
var peerPolicy []byte

const peerPath = "/v0/data/peer/review"

func (b *bench) handshake(address string) func() error {
	return func() error {
		conn, err := tls.Dial("tcp", address, b.tls.ClientConfig())
		if err != nil {
			return err
		}
		return conn.Close()
	}
}

// startWebhook runs the webhook with every rule on and its default logging.
func (b *bench) startWebhook(ctx context.Context, args ...string) (*server, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	probes, err := freeAddress()
	if err != nil {
		return nil, err
	}
	ready := func() error {
		_, err := controlplane.ReadURL(ctx, "http://"+probes+"/readyz")
		return err
	}
	host, port, _ := net.SplitHostPort(address)
	return b.serve(ctx, address, ready, b.programs["webhook"], append(args, "--host", host, "--port", port,
		"--cert-dir", b.tls.Dir, "--metrics-bind-address", "0", "--health-probe-bind-address", probes)...)
}

func (b *bench) startOPA(ctx context.Context) (*server, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	policy, err := b.file("peer.rego", peerPolicy)
	if err != nil {
		return nil, err
	}
	return b.serve(ctx, address, b.handshake(address), b.programs["opa"], "run", "--server", "--skip-version-check",
		"--log-level", "error", "--addr", "https://"+address, "--tls-cert-file", filepath.Join(b.tls.Dir, "tls.crt"),
		"--tls-private-key-file", filepath.Join(b.tls.Dir, "tls.key"), policy)
}
