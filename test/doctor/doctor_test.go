package doctor_test

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/doctor"
	"github.com/flink-guard/flink-guard/test/controlplane"
)

// diagnosis waits for the doctor to exit with a code and to print, apart from lines of "ok",
// exactly one line matching each pattern. It waits because changes reach the API server's admission late.
func diagnosis(t *testing.T, as *controlplane.Client, exitCode int, patterns ...string) string {
	t.Helper()
	var result controlplane.Result
	controlplane.Eventually(t, func() error {
		result = as.CLI("", "doctor")
		lines := regexp.MustCompile(`(?m)^(warning|unchecked|broken) .*`).FindAllString(result.Stdout, -1)
		matches := func(line, pattern string) bool {
			return regexp.MustCompile(pattern).MatchString(strings.Join(strings.Fields(line), " "))
		}
		if result.ExitCode != exitCode || !slices.EqualFunc(lines, patterns, matches) {
			return fmt.Errorf("want exit %d and %q, got exit %d:\n%s%s", exitCode, patterns, result.ExitCode, result.Stdout, result.Stderr)
		}
		return nil
	})
	return result.Stdout
}

const soundReport = `ok         webhooks      flink-guard validates and flink-guard fills defaults
ok         service       flink-guard/flink-guard is an ExternalName for localhost
ok         CA bundle     all 6 webhooks have one
ok         certificate   Secret flink-guard/tls is valid until DATE
ok         policy        ConfigMap flink-guard/flink-guard gives namespace default profile standard and mode enforce
ok         permissions   ServiceAccount flink-guard/flink-guard may read all that the rules need
ok         operator      defaults come from flink-conf.yaml in ConfigMap default/flink-operator-config
ok         operator      its version is 1.15
ok         probe         a dry run of a broken FlinkDeployment in namespace default was refused

The installation is sound.
`

func TestDoctor(t *testing.T) {
	in := install(t)
	admin := in.Client

	t.Run("names a Service without pods", func(t *testing.T) {
		// The probe stays unsent: the API server would dial the Service's cluster IP, where nothing of ours is.
		in.replace(t, validator, "/webhooks/0/namespaceSelector", `{"matchLabels":{"flink":"yes"}}`)
		diagnosis(t, admin, 1, "^broken service .* has no ready pod", `^unchecked probe .*\(flink=yes\) leaves out namespace default`)
	})
	in.connect(t)

	t.Run("finds a sound installation sound, and stores nothing", func(t *testing.T) {
		report := diagnosis(t, admin, 0)
		assert.Equal(t, soundReport, regexp.MustCompile(`\d{4}-\d\d-\d\d`).ReplaceAllString(report, "DATE"))
		assert.Empty(t, in.kubectl(t, "get", "flinkdeployments", "-A", "-o", "name"))
	})

	t.Run("says when mode is warn", func(t *testing.T) {
		in.usePolicy(t, "mode: warn")
		diagnosis(t, admin, 0, "^warning probe .*mode is warn in namespace default")
	})

	t.Run("is refused under the mildest profile, with a rule lifted", func(t *testing.T) {
		in.usePolicy(t, "{profile: minimal, rules: {memory-budget: ignore}}")
		assert.Contains(t, diagnosis(t, admin, 0), "profile minimal")
	})

	t.Run("names a policy that does not parse", func(t *testing.T) {
		in.usePolicy(t, "profil: strict")
		diagnosis(t, admin, 1, `^broken policy .*line 1: profil: .*the nearest is "profile"`)
	})

	t.Run("names an expired exemption and an operator ConfigMap that is not there", func(t *testing.T) {
		in.usePolicy(t, "{operator: {configMap: a/b}, exemptions: [{namespace: shop, rules: [image], expires: 2020-01-01}, {namespace: shpo, rules: [image]}]}")
		diagnosis(t, admin, 1, "^warning policy .*shop.* has expired", "^warning policy .*shpo.* matches no resource",
			"^broken permissions .*may not get a/configmaps/b$", "^broken operator .*ConfigMap a/b, which does not exist")
	})

	t.Run("says when an operator must be named", func(t *testing.T) {
		in.kubectl(t, "create", "configmap", "flink-operator-config", "--from-literal=flink-conf.yaml=kubernetes.operator.watched.namespaces: shop")
		t.Cleanup(func() { in.kubectl(t, "delete", "configmap", "flink-operator-config") })
		assert.Contains(t, diagnosis(t, admin, 0, "^warning operator ConfigMap flink-guard/flink-operator-config is ignored"), "operator.namespace")

		in.replace(t, validator, "/metadata/annotations/flink-guard.io~1operator", `"{\"users\":[\"system:serviceaccount:flink-guard:op\"]}"`)
		report := diagnosis(t, admin, 0, "^warning operator ConfigMap default/.* is ignored", "^warning operator its version is unknown")
		assert.Contains(t, report, "defaults for shop come from")
	})

	t.Run("says which entry of the operator's ConfigMap is mounted", func(t *testing.T) {
		in.Kubectl(operatorWithTwoEntries, "apply", "-f", "-").Must(t)
		t.Cleanup(func() {
			in.Kubectl("", "patch", "configmap", "flink-operator-config", "--type=merge", "-p", `{"data":{"config.yaml":null}}`).Must(t)
		})
		assert.Contains(t, diagnosis(t, admin, 0, "^warning operator flink-conf.yaml and config.yaml .* differ"), "configKey in the policy to config.yaml")
	})

	t.Run("names the CA bundle of another certificate", func(t *testing.T) {
		other, err := controlplane.NewCertificate(t.TempDir(), dnsName)
		require.NoError(t, err)
		in.replace(t, validator, "/webhooks/0/clientConfig/caBundle", fmt.Sprintf("%q", base64.StdEncoding.EncodeToString(other.CA)))
		diagnosis(t, admin, 1, "^broken certificate the CA bundle of validate.flink-guard.io does not trust", "^broken probe .*cannot call.*x509")
	})

	t.Run("names a CA bundle that was never injected", func(t *testing.T) {
		in.replace(t, "mutatingwebhookconfiguration/"+release, "/webhooks/0/clientConfig/caBundle", "null")
		diagnosis(t, admin, 1, "^broken CA bundle .*mutate.flink-guard.io", "^broken probe .*cannot call")
	})

	t.Run("names an expired certificate", func(t *testing.T) {
		results, err := doctor.Examine(t.Context(), in.Config, doctor.Options{Namespace: "default", Now: time.Now().AddDate(100, 0, 0)})
		require.NoError(t, err)
		results = slices.DeleteFunc(results, func(r doctor.Result) bool { return r.Status == doctor.OK })
		require.Len(t, results, 1)
		assert.Contains(t, results[0].Message, "the certificate in Secret flink-guard/tls expired on")
	})

	t.Run("passes on what cert-manager says", func(t *testing.T) {
		in.Kubectl(certificateCRD, "create", "-f", "-").Must(t)
		controlplane.Eventually(t, func() error { return in.Kubectl(unissuedCertificate, "create", "-f", "-").Err() })
		in.replace(t, validator, "/metadata/annotations/flink-guard.io~1certificate", `"default/serving"`)
		diagnosis(t, admin, 1, "^broken cert-manager Certificate default/serving is not ready: DoesNotExist: no such issuer")
	})

	t.Run("names a webhook that is not sent what it should judge", func(t *testing.T) {
		in.replace(t, validator, "/webhooks/0/rules/0/resources", `["flinksessionjobs","flinkbluegreendeployments"]`)
		diagnosis(t, admin, 1, "^broken webhooks .*CREATE of flinkdeployments", "^broken webhooks .*UPDATE", "^broken probe .*was admitted")
	})

	t.Run("does not take its own lack of rights for a fault", func(t *testing.T) {
		guest := in.Grant(t, "guest", "", "--verb=list", "--resource=validatingwebhookconfigurations,mutatingwebhookconfigurations")
		diagnosis(t, guest, 2, "^unchecked service", "^unchecked certificate", "^unchecked policy",
			"^unchecked permissions", "^unchecked operator", "^unchecked probe", "^unchecked jobs")
	})

	t.Run("names a webhook that is down", func(t *testing.T) {
		in.webhook.Kill()
		diagnosis(t, admin, 1, "^broken probe .*cannot call.*connection refused")
	})

	t.Run("names a missing installation", func(t *testing.T) {
		in.Helm("", "uninstall", release, "-n", release).Must(t)
		diagnosis(t, admin, 1, "^broken webhooks no ValidatingWebhookConfiguration")
	})
}

const operatorWithTwoEntries = `
apiVersion: v1
kind: ConfigMap
metadata: {name: flink-operator-config}
data: {config.yaml: "parallelism.default: 2"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: operator}
spec:
  selector: {matchLabels: {app: operator}}
  template:
    metadata: {labels: {app: operator}}
    spec:
      containers: [{name: operator, image: operator}]
      volumes: [{name: config, configMap: {name: flink-operator-config, items: [{key: config.yaml, path: config.yaml}]}}]`

const certificateCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: certificates.cert-manager.io}
spec:
  group: cert-manager.io
  scope: Namespaced
  names: {kind: Certificate, plural: certificates}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}`

const unissuedCertificate = `
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: serving, namespace: default}
status: {conditions: [{type: Ready, status: "False", reason: DoesNotExist, message: no such issuer}]}`
