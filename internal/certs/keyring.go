package certs

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

const (
	caCertKey = "ca.crt" // every trusted CA, newest first
	caKeyKey  = "ca.key" // the newest CA's key

	// Certificates are backdated, for an API server whose clock is behind ours.
	clockSkew = time.Hour
)

// keyring is the data of the self-managed Secret. An entry that cannot be read counts as absent.
type keyring map[string][]byte

// advance returns the keyring as it should be now. A CA is replaced in three steps: trust the new
// one too, serve a certificate from it, drop the old one. The second and third wait until the
// keyring has settled, which means that the API server and every replica have had time to see it.
func (k keyring) advance(o *Options, now time.Time, settled bool) (keyring, error) {
	ca, err := tls.X509KeyPair(k[caCertKey], k[caKeyKey])
	if err != nil || now.After(renewalTime(ca.Leaf, o.CAValidity)) {
		withCA, err := k.withNewCA(o, now)
		if err != nil {
			return nil, err
		}
		return withCA.advance(o, now, false)
	}
	serving, err := k.serving()
	switch {
	case err != nil || slices.ContainsFunc(o.DNSNames, func(name string) bool { return !k.trusts(serving.Leaf, name, now) }):
		return k.withNewServing(o, now, ca)
	case serving.Leaf.CheckSignatureFrom(ca.Leaf) != nil:
		if settled {
			return k.withNewServing(o, now, ca)
		}
	case now.After(renewalTime(serving.Leaf, o.Validity)):
		return k.withNewServing(o, now, ca)
	case settled:
		return k.withAuthorities(ca.Leaf)
	}
	return k, nil
}

func renewalTime(certificate *x509.Certificate, validity time.Duration) time.Time {
	return certificate.NotAfter.Add(-validity / 3)
}

func (k keyring) serving() (tls.Certificate, error) {
	return tls.X509KeyPair(k[corev1.TLSCertKey], k[corev1.TLSPrivateKeyKey])
}

func (k keyring) trusts(certificate *x509.Certificate, dnsName string, now time.Time) bool {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(k[caCertKey])
	_, err := certificate.Verify(x509.VerifyOptions{Roots: roots, DNSName: dnsName, CurrentTime: now})
	return err == nil
}

func (k keyring) equal(other keyring) bool {
	return maps.EqualFunc(k, other, slices.Equal)
}

func (k keyring) with(name string, value []byte) keyring {
	next := keyring{}
	maps.Copy(next, k)
	next[name] = value
	return next
}

func (k keyring) withAuthorities(authorities ...*x509.Certificate) (keyring, error) {
	bundle, err := cert.EncodeCertificates(authorities...)
	return k.with(caCertKey, bundle), err
}

func (k keyring) withNewCA(o *Options, now time.Time) (keyring, error) {
	ca, key, err := issue(&x509.Certificate{
		Subject:   pkix.Name{CommonName: "flink-guard CA " + now.UTC().Format(time.RFC3339)},
		NotBefore: now.Add(-clockSkew), NotAfter: now.Add(o.CAValidity),
		IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true,
		KeyUsage: x509.KeyUsageCertSign,
	}, nil)
	if err != nil {
		return nil, err
	}
	trusted, _ := cert.ParseCertsPEM(k[caCertKey])
	return k.with(caKeyKey, key).withAuthorities(append([]*x509.Certificate{ca}, trusted...)...)
}

func (k keyring) withNewServing(o *Options, now time.Time, ca tls.Certificate) (keyring, error) {
	serving, key, err := issue(&x509.Certificate{
		DNSNames:  o.DNSNames,
		NotBefore: now.Add(-clockSkew), NotAfter: slices.MinFunc([]time.Time{now.Add(o.Validity), ca.Leaf.NotAfter}, time.Time.Compare),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, &ca)
	if err != nil {
		return nil, err
	}
	encoded, err := cert.EncodeCertificates(serving)
	return k.with(corev1.TLSCertKey, encoded).with(corev1.TLSPrivateKeyKey, key), err
}

// issue makes a key, in PEM, and a certificate for it that ca signs, or the key itself if ca is nil.
func issue(template *x509.Certificate, ca *tls.Certificate) (*x509.Certificate, []byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	if ca == nil {
		ca = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, ca.Leaf, key.Public(), ca.PrivateKey)
	if err != nil {
		return nil, nil, fmt.Errorf("issuing a certificate: %w", err)
	}
	certificate, parseErr := x509.ParseCertificate(der)
	encodedKey, encodeErr := keyutil.MarshalPrivateKeyToPEM(key)
	return certificate, encodedKey, errors.Join(parseErr, encodeErr)
}
