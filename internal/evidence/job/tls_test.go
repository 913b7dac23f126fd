package job

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"

	"github.com/flink-guard/flink-guard/test/job/flinkrest"
)

// selfSigned writes a certificate and its key. The certificate's file also holds its CA.
func selfSigned(t *testing.T, name string) TLS {
	certificate, key, err := cert.GenerateSelfSignedCertKey(name, nil, nil)
	require.NoError(t, err)
	files := TLS{CertFile: filepath.Join(t.TempDir(), "tls.crt"), KeyFile: filepath.Join(t.TempDir(), "tls.key")}
	require.NoError(t, errors.Join(os.WriteFile(files.CertFile, certificate, 0o600), os.WriteFile(files.KeyFile, key, 0o600)))
	return files
}

func TestAJobThatServesRESTOverTLS(t *testing.T) {
	served, own := selfSigned(t, "flink.rest"), selfSigned(t, "flink-guard")
	pair, err := tls.LoadX509KeyPair(served.CertFile, served.KeyFile)
	require.NoError(t, err)
	jobManager := httptest.NewUnstartedServer(flinkrest.Job{})
	jobManager.TLS = &tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAnyClientCert}
	jobManager.Config.ErrorLog = log.New(io.Discard, "", 0)
	jobManager.StartTLS()
	defer jobManager.Close()

	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { // as a Service, and as its EndpointSlices
		fmt.Fprint(w, `{"spec":{"selector":{"app":"orders","component":"jobmanager"}}, "items":[{"ports":[{"name":"rest","port":8081}],
			"endpoints":[{"addresses":["192.0.2.1"],"targetRef":{"kind":"Pod","namespace":"shop"}}]}]}`)
	}))
	defer api.Close()
	toLoopback := func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, jobManager.Listener.Addr().String())
	}

	key := orders
	key.TLS = true
	for files, want := range map[TLS][]error{
		{}:                        {errUnverified},
		{CAFile: own.CertFile}:    {errUnverified},
		{CAFile: served.CertFile}: {errNotAccepted, errUnreachable, errNotFlink}, // the refusal races with the request
		{CAFile: served.CertFile, CertFile: own.CertFile, KeyFile: own.KeyFile}: {nil},
	} {
		client, err := New(Options{Config: &rest.Config{Host: api.URL}, TLS: files, Dial: toLoopback})
		require.NoError(t, err)
		_, err = client.RunningJob(t.Context(), key)
		assert.Contains(t, want, err, files)
	}
}

func TestBadTLSFilesAreRefusedAtTheStart(t *testing.T) {
	for _, files := range []TLS{{CAFile: "absent.pem"}, {CertFile: "tls.crt"}} {
		_, err := New(Options{TLS: files})
		assert.Error(t, err, files)
	}
}
