package cli

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/flink-guard/flink-guard/internal/buildinfo"
	"github.com/flink-guard/flink-guard/internal/evidence/job"
)

// kubeFlags choose a cluster and an identity as kubectl's flags do. What --namespace means is each
// command's own business.
type kubeFlags struct {
	kubeconfig string
	overrides  clientcmd.ConfigOverrides
	timeout    time.Duration
	restURL    job.URL
	restTLS    job.TLS
}

func (f *kubeFlags) register(flags *pflag.FlagSet) {
	f.registerConnection(flags)
	f.restURL.AddFlag(flags, "the API server's service proxy")
	f.restTLS.AddFlags(flags)
}

// registerConnection is for a command that says for itself how jobs are asked.
func (f *kubeFlags) registerConnection(flags *pflag.FlagSet) {
	flags.StringVar(&f.kubeconfig, "kubeconfig", "", "kubeconfig `FILE` (default $KUBECONFIG, else ~/.kube/config)")
	flags.StringVar(&f.overrides.CurrentContext, "context", "", "`NAME` of the kubeconfig context to use")
	flags.StringVar(&f.overrides.AuthInfo.Impersonate, "as", "", "`USER` to impersonate")
	flags.StringArrayVar(&f.overrides.AuthInfo.ImpersonateGroups, "as-group", nil, "`GROUP` to impersonate; may be repeated")
	flags.DurationVar(&f.timeout, "request-timeout", time.Minute, "how long to wait for one answer from the API server")
}

// load returns the connection and the namespace of its context.
func (f *kubeFlags) load() (config *rest.Config, namespace string, err error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = f.kubeconfig
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &f.overrides)

	config, err = loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errors.New("no cluster is configured: pass --kubeconfig or set KUBECONFIG")
	}
	namespace, _, namespaceErr := loader.Namespace()
	if err := cmp.Or(err, namespaceErr); err != nil {
		return nil, "", fmt.Errorf("reading the kubeconfig: %w", err)
	}
	config.Timeout = f.timeout
	config.UserAgent = "flink-guard/" + buildinfo.Version()
	config.QPS = -1 // a command makes few requests, and the API server has its own fairness
	return config, namespace, nil
}

// jobs is the source that asks running jobs, from outside their cluster.
func (f *kubeFlags) jobs(config *rest.Config) (*job.Client, error) {
	return job.New(job.Options{URL: f.restURL, TLS: f.restTLS, Config: config, Proxy: true})
}
