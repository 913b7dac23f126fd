// Package cli_test runs the real flink-guard against a real API server.
package cli_test

import (
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

var cp *controlplane.ControlPlane

func TestMain(m *testing.M) { controlplane.Main(m, &cp) }

const haLine = "    high-availability.type: kubernetes\n"

// orders is a sound application that lacks all three defaults, with each old text replaced by the next.
func orders(t *testing.T, namespace string, oldNew ...string) string {
	data, err := os.ReadFile(controlplane.Path("internal", "cli", "testdata", "orders.yaml"))
	require.NoError(t, err)
	return strings.NewReplacer(append(oldNew, "namespace: shop", "namespace: "+namespace)...).Replace(string(data))
}

func deploy(t *testing.T, namespace, manifest string) *controlplane.Object {
	object := cp.Put(t.Context(), controlplane.Manifest(t, namespace, manifest)).Must(t)
	require.NoError(t, cp.MarkStable(t.Context(), object))
	return object
}

// reader is a user who may only read Flink resources: in one namespace or, with namespaces and the
// operator's ConfigMap, in all.
func reader(t *testing.T, name, namespace string) *controlplane.Client {
	resources := "--resource=flinkdeployments,flinksessionjobs,flinkstatesnapshots,flinkbluegreendeployments"
	if namespace == "" {
		resources += ",namespaces,configmaps"
	}
	user := cp.Grant(t, name, namespace, "--verb=list", resources)
	controlplane.Eventually(t, func() error {
		return user.Kubectl("", "auth", "can-i", "list", "flinkdeployments", "-n", namespace).Err()
	})
	return user
}

// denials gives the rules that deny each resource of a namespace, by name.
func denials(t *testing.T, result controlplane.Result, namespace string) map[string][]string {
	var report struct {
		Results []struct {
			Namespace, Name string
			Findings        []struct{ Rule, Action string }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &report, json.MatchCaseInsensitiveNames(true)), result.Stderr)
	byName := map[string][]string{}
	for _, r := range report.Results {
		if r.Namespace != namespace {
			continue
		}
		byName[r.Name] = nil
		for _, f := range r.Findings {
			if f.Action == "deny" {
				byName[r.Name] = append(byName[r.Name], f.Rule)
			}
		}
	}
	return byName
}
