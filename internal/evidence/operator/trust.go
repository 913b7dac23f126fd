package operator

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/pflag"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/policy"
)

const (
	defaultOperatorAccount = "flink-operator"

	// TrustAnnotation is where the chart writes its Installed values, on the webhook configurations.
	TrustAnnotation = "flink-guard.io/operator"
)

// Trust says which operators are real. A tenant can create an account or a ConfigMap of any name,
// so a name alone proves nothing.
type Trust struct {
	// Users are the operators' exact user names.
	Users []string `json:"users"`
	// ServiceAccount counts if Users has no ServiceAccount. An account with this name is then trusted
	// if it may update the status of FlinkDeployments cluster-wide, which a tenant cannot grant.
	ServiceAccount string `json:"serviceAccount"`

	// partial is true if the webhook's own settings could not be read, so it may trust more.
	partial bool
}

// AddFlags binds t to flags.
func (t *Trust) AddFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&t.Users, "operator-user", nil,
		"exact user name of a trusted Flink operator: its writes are not checked, and the ConfigMap in its namespace counts; repeatable")
	flags.StringVar(&t.ServiceAccount, "operator-service-account", defaultOperatorAccount,
		"without --operator-user, a namespace's operator ConfigMap counts if this account in it may update Flink statuses cluster-wide")
}

// namespaces are those of the named operators.
func (t Trust) namespaces() (namespaces []string) {
	for _, user := range t.Users {
		if account, ok := strings.CutPrefix(user, namespace.AccountPrefix); ok {
			in, _, _ := strings.Cut(account, ":")
			namespaces = append(namespaces, in)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(namespaces)))
}

// Installed is what an installed webhook has been told about operators.
type Installed struct {
	Trust
	ConfigMap string `json:"configMap"`
	ConfigKey string `json:"configKey"`
}

// ParseInstalled reads the TrustAnnotation. Without one, the defaults hold.
func ParseInstalled(annotation string) (installed Installed) {
	if json.Unmarshal([]byte(annotation), &installed) != nil {
		return Installed{}
	}
	return installed
}

// ReadInstalled gives what the installed webhook has been told, or else the defaults.
func ReadInstalled(ctx context.Context, c *kube.Client) Installed {
	installation, err := kube.FindInstallation(ctx, c)
	installed := ParseInstalled(installation.Annotations[TrustAnnotation])
	installed.partial = err != nil
	return installed
}

func trustsConfigMap(ctx context.Context, c *kube.Client, settings policy.Operator, trust Trust, namespace string) truth.Value {
	if settings.ConfigMap != "" { // Only the named one is ever looked at.
		return truth.Yes
	}
	return TrustedIn(ctx, c, trust, namespace)
}

// TrustedIn reports whether a trusted operator runs in a namespace.
func TrustedIn(ctx context.Context, c *kube.Client, trust Trust, namespace string) truth.Value {
	if named := trust.namespaces(); len(named) > 0 {
		return truth.Of(slices.Contains(named, namespace))
	}
	allowed, err := c.May(ctx, namespace, cmp.Or(trust.ServiceAccount, defaultOperatorAccount), kube.Action{
		Verb: "update", Group: api.Group, Resource: api.KindDeployment.Plural(), Subresource: "status",
	})
	if err != nil || (!allowed && trust.partial) {
		return truth.Maybe
	}
	return truth.Of(allowed)
}
