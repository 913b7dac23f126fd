package job

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"

	"github.com/spf13/pflag"
	"k8s.io/client-go/transport"
)

// TLS names the PEM files for jobs that serve REST over TLS. They are read at each use, so they may be renewed.
type TLS struct{ CAFile, CertFile, KeyFile string }

// AddFlags binds t to flags.
func (t *TLS) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&t.CAFile, "flink-rest-ca", "", "PEM `FILE` of the CA that signs the jobs' REST certificates (default: the system's CAs)")
	flags.StringVar(&t.CertFile, "flink-rest-cert", "", "PEM `FILE` of a client certificate, for jobs that ask for one")
	flags.StringVar(&t.KeyFile, "flink-rest-key", "", "PEM `FILE` of that certificate's key")
}

func (t TLS) config() (*tls.Config, error) {
	if (t.CertFile == "") != (t.KeyFile == "") {
		return nil, errors.New("--flink-rest-cert and --flink-rest-key go together")
	}
	config, err := transport.TLSConfigFor(&transport.Config{TLS: transport.TLSConfig{CAFile: t.CAFile, CertFile: t.CertFile, KeyFile: t.KeyFile}})
	return cmp.Or(config, &tls.Config{}), err
}

// forPod is for a JobManager that Kubernetes has named by its address. With a CA of the platform's own, any
// certificate that it signed will do: Flink's own clients check no name, so certificates seldom have the right one.
func (t TLS) forPod(serverName string) (*tls.Config, error) {
	config, err := t.config()
	if config.ServerName = serverName; t.CAFile == "" {
		return config, err
	}
	config.InsecureSkipVerify = true
	config.VerifyConnection = func(state tls.ConnectionState) error {
		options := x509.VerifyOptions{Roots: config.RootCAs, Intermediates: x509.NewCertPool()}
		for _, certificate := range state.PeerCertificates[1:] {
			options.Intermediates.AddCert(certificate)
		}
		if _, err := state.PeerCertificates[0].Verify(options); err != nil {
			return &tls.CertificateVerificationError{Err: err}
		}
		return nil
	}
	return config, err
}
