package certs

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// Options picks one of three modes: Dir alone, Dir with Certificate, or Secret.
type Options struct {
	// Dir holds tls.crt and tls.key, which something else renews.
	Dir string
	// Certificate is the cert-manager Certificate whose Secret is mounted at Dir.
	Certificate Name

	// Secret is where the replicas keep a CA and a certificate of their own. It must exist, and may be empty.
	Secret Name
	// WebhookConfiguration names the validating and the mutating configuration that are to trust that CA.
	WebhookConfiguration string
	DNSNames             []string
	Validity, CAValidity time.Duration
	// Overlap is how long two CAs are trusted together, before and after the switch from one to the other.
	Overlap time.Duration
}

// AddFlags binds the options to flags.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	const day = 24 * time.Hour
	flags.StringVar(&o.Dir, "cert-dir", "", "directory that holds tls.crt and tls.key; they are reloaded when they change")
	flags.Var(&o.Certificate, "cert-manager-certificate", "cert-manager Certificate that fills --cert-dir, whose status is then reported")
	flags.Var(&o.Secret, "cert-secret", "Secret in which the replicas keep their own CA and certificate, instead of --cert-dir")
	flags.StringVar(&o.WebhookConfiguration, "webhook-configuration", "", "with --cert-secret, the webhook configurations whose caBundle is kept current")
	flags.StringArrayVar(&o.DNSNames, "cert-dns-name", nil, "with --cert-secret, a name to certify: SERVICE.NAMESPACE.svc; may be repeated")
	flags.DurationVar(&o.Validity, "cert-validity", 90*day, "with --cert-secret, the life of a serving certificate")
	flags.DurationVar(&o.CAValidity, "ca-validity", 5*365*day, "with --cert-secret, the life of a CA")
	flags.DurationVar(&o.Overlap, "ca-overlap", 10*time.Minute, "with --cert-secret, how long two CAs are trusted before and after the switch")
}

func (o *Options) validate(hasCluster bool) error {
	selfManaged := o.Secret.Name != ""
	switch {
	case selfManaged == (o.Dir != ""):
		return errors.New("give either --cert-dir or --cert-secret")
	case !hasCluster && (selfManaged || o.Certificate.Name != ""):
		return errors.New("--cert-secret and --cert-manager-certificate need a cluster")
	case !selfManaged:
		return nil
	case o.Certificate.Name != "":
		return errors.New("--cert-manager-certificate goes with --cert-dir, not --cert-secret")
	case len(o.DNSNames) == 0 || o.WebhookConfiguration == "":
		return errors.New("--cert-secret needs --cert-dns-name and --webhook-configuration")
	case o.CAValidity < o.Validity:
		return errors.New("--ca-validity must be at least --cert-validity")
	case o.Overlap < time.Second || o.Overlap >= o.Validity/3:
		return errors.New("--ca-overlap must be at least 1s and less than a third of --cert-validity")
	}
	return nil
}

// Name names a namespaced object. As a flag it is written NAMESPACE/NAME.
type Name struct{ Namespace, Name string }

// Set implements pflag.Value.
func (n *Name) Set(text string) error {
	n.Namespace, n.Name, _ = strings.Cut(text, "/")
	if n.Namespace == "" || n.Name == "" {
		return errors.New("write it as NAMESPACE/NAME")
	}
	return nil
}

// Type implements pflag.Value.
func (*Name) Type() string { return "namespace/name" }

func (n *Name) String() string {
	return strings.TrimPrefix(n.Namespace+"/"+n.Name, "/")
}
