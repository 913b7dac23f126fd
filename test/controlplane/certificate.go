package controlplane

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"os"
	"path/filepath"

	"k8s.io/client-go/util/cert"
)

// Certificate is a serving certificate for loopback.
type Certificate struct {
	Dir string // holds tls.crt and tls.key
	CA  []byte // in PEM
}

// Certificate makes a new certificate, in a directory that Stop removes.
func (cp *ControlPlane) Certificate() (Certificate, error) {
	dir, err := os.MkdirTemp(cp.dir, "tls-")
	if err != nil {
		return Certificate{}, err
	}
	return NewCertificate(dir)
}

// NewCertificate writes a certificate for 127.0.0.1, localhost and any further names into dir.
func NewCertificate(dir string, names ...string) (Certificate, error) {
	chain, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, append([]string{"localhost"}, names...))
	if err != nil {
		return Certificate{}, err
	}
	return Certificate{Dir: dir, CA: chain}, errors.Join(
		os.WriteFile(filepath.Join(dir, "tls.crt"), chain, 0o600),
		os.WriteFile(filepath.Join(dir, "tls.key"), key, 0o600))
}

// ClientConfig trusts this certificate and no other.
func (c Certificate) ClientConfig() *tls.Config {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(c.CA)
	return &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
}
