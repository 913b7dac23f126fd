package main

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
)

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
