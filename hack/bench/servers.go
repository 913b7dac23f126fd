package main

import (
	"bytes"
	"context"
	"crypto/tls"
	_ "embed"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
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

// startBare runs this program again, as serveBare.
func (b *bench) startBare(ctx context.Context) (*server, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return b.serve(ctx, address, b.handshake(address), self, "--serve-bare", address+","+b.tls.Dir)
}

// Under pinningPath the bare server gives a job without a pin the patch that
// flink-guard would, which shows what a patch costs the API server.
const pinningPath = "/pinning"

var pinPatch = `,"patchType":"JSONPatch","patch":"` + base64.StdEncoding.EncodeToString([]byte(`[
	{"op":"add","path":"/spec/flinkConfiguration/`+pin+`","value":"128"},
	{"op":"add","path":"/metadata/annotations","value":{}},
	{"op":"add","path":"/metadata/annotations/flink-guard.io~1defaulted","value":"`+pin+`"}]`)) + `"`

// serveBare does the least that a webhook can: it reads each review without
// parsing it, and admits it. The uid to echo is among the first bytes.
func serveBare(ctx context.Context, address, certDir string) error {
	srv := &http.Server{Addr: address, Protocols: new(http.Protocols), Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		head := make([]byte, 128)
		_, _ = io.ReadFull(r.Body, head)
		patch := ""
		if r.URL.Path == pinningPath+"/mutate" {
			if body, _ := io.ReadAll(r.Body); !bytes.Contains(body, []byte(pin)) {
				patch = pinPatch
			}
		}
		_, _ = io.Copy(io.Discard, r.Body)
		_, rest, _ := bytes.Cut(head, []byte(`"uid":"`))
		uid, _, _ := bytes.Cut(rest, []byte(`"`))
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"kind":"AdmissionReview","apiVersion":"admission.k8s.io/v1","response":{"uid":"%s","allowed":true%s}}`, uid, patch)
	})}
	srv.Protocols.SetHTTP1(true)
	context.AfterFunc(ctx, func() { _ = srv.Close() })
	return srv.ListenAndServeTLS(filepath.Join(certDir, "tls.crt"), filepath.Join(certDir, "tls.key"))
}
