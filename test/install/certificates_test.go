package install_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	certmanagerv1 "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/util/cert"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

const (
	selfManagedSecret = "flink-guard-tls"
	certManagerValues = "certificates: {mode: cert-manager}"
)

func (in *installation) dnsName() string { return release + "." + in.namespace + ".svc" }

// handshake connects as the API server would, and returns the certificate it was shown.
func (in *installation) handshake(address string, caBundle []byte) (*x509.Certificate, error) {
	config := controlplane.Certificate{CA: caBundle}.ClientConfig()
	config.ServerName = in.dnsName()
	connection, err := tls.Dial("tcp", address, config)
	if err != nil {
		return nil, err
	}
	defer connection.Close()
	return connection.ConnectionState().PeerCertificates[0], nil
}

// awaitKeys waits until the self-managed Secret is as wanted, every caBundle
// holds its CAs and every replica serves its certificate.
func (in *installation) awaitKeys(replicas []*controlplane.Webhook, wanted func(map[string][]byte) bool) (keys map[string][]byte) {
	in.t.Helper()
	controlplane.Eventually(in.t, func() error {
		keys = in.keys()
		stored, err := cert.ParseCertsPEM(keys["tls.crt"])
		if err != nil || !wanted(keys) {
			return expect(false, "the Secret is not yet as wanted")
		}
		bundles := in.kubectl("get", "validatingwebhookconfiguration/"+release, "mutatingwebhookconfiguration/"+release, "--output=jsonpath={..caBundle}")
		if current := strings.Count(bundles, base64.StdEncoding.EncodeToString(keys["ca.crt"])); current != 6 {
			return fmt.Errorf("%d of 6 caBundles are current", current)
		}
		for _, replica := range replicas {
			if served, err := in.handshake(replica.Address, keys["ca.crt"]); err != nil || !served.Equal(stored[0]) {
				return expect(false, "%s serves another certificate (%v)", replica.Address, err)
			}
		}
		return nil
	})
	return keys
}

func TestSelfManagedCertificates(t *testing.T) {
	in := install(t, "")
	replicas := in.start(4)
	first := in.awaitKeys(replicas, func(map[string][]byte) bool { return true })
	unchanged := func(keys map[string][]byte) bool { return bytes.Equal(keys["tls.crt"], first["tls.crt"]) }

	t.Run("replicas that start together agree on one CA", func(t *testing.T) {
		assert.Equal(t, 1, bytes.Count(first["ca.crt"], []byte("BEGIN CERTIFICATE")))
		for _, replica := range replicas {
			assert.Equal(t, 1, strings.Count(replica.Logs(), "serving a new certificate"))
			assert.NotContains(t, replica.Logs(), "cannot be issued")
			controlplane.AwaitMetric(t, replica.MetricsAddress, "flink_guard_certificate_ready", 1)
		}
	})

	t.Run("the expiry is exported", func(t *testing.T) {
		served, err := in.handshake(replicas[0].Address, first["ca.crt"])
		require.NoError(t, err)
		controlplane.AwaitMetric(t, replicas[0].MetricsAddress, "flink_guard_certificate_expiry_timestamp_seconds", float64(served.NotAfter.Unix()))
		controlplane.AwaitMetric(t, replicas[0].MetricsAddress, "flink_guard_certificate_renewal_timestamp_seconds", float64(served.NotAfter.Add(-30*24*time.Hour).Unix()))
	})

	t.Run("caBundle is repaired and nothing else is touched", func(t *testing.T) {
		in.kubectl("patch", "mutatingwebhookconfiguration", release, "--patch", `{"webhooks": [{"name": "mutate.flink-guard.io",
			"clientConfig": {"caBundle": "cGxhY2Vob2xkZXI="},
			"namespaceSelector": {"matchExpressions": [{"key": "control-plane", "operator": "DoesNotExist"}]}}]}`)
		in.awaitKeys(replicas, unchanged)
		assert.Contains(t, in.kubectl("get", "mutatingwebhookconfiguration", release, "--output=jsonpath={..namespaceSelector}"), "control-plane")
	})

	t.Run("a replace-style sync costs no new CA", func(t *testing.T) {
		in.upgrade("", "--force-replace", "--server-side=false")
		in.routeService()
		assert.Equal(t, first, in.awaitKeys(replicas, unchanged))
		in.awaitGuarding()
	})

	t.Run("a deleted Secret raises the alarm but stops nothing", func(t *testing.T) {
		in.kubectl("delete", "secret", selfManagedSecret)
		controlplane.AwaitMetric(t, replicas[0].MetricsAddress, "flink_guard_certificate_ready", 0)
		require.NoError(t, replicas[0].Ready(t.Context()))
		in.awaitGuarding()

		in.upgrade("", "--server-side=false")
		assert.Equal(t, first, in.awaitKeys(replicas, unchanged))
	})
}

// issue writes a new certificate for the Service into a Secret, as cert-manager or a person would.
func (in *installation) issue(secret string) controlplane.Certificate {
	in.t.Helper()
	certificate, err := controlplane.NewCertificate(in.t.TempDir(), in.dnsName())
	require.NoError(in.t, err)
	manifest := in.kubectl("create", "secret", "tls", secret, "--dry-run=client", "--output=yaml",
		"--cert", filepath.Join(certificate.Dir, "tls.crt"), "--key", filepath.Join(certificate.Dir, "tls.key"))
	cp.Kubectl(manifest, "apply", "--filename=-").Must(in.t)
	return certificate
}

func (in *installation) awaitServed(replica *controlplane.Webhook, certificate controlplane.Certificate) {
	in.t.Helper()
	controlplane.Eventually(in.t, func() error {
		_, err := in.handshake(replica.Address, certificate.CA)
		return err
	})
}

func TestAnExistingSecretIsServedAndFollowed(t *testing.T) {
	in := install(t, "")
	in.stop(in.start(1)[0]) // Self-managed at first, so that caBundle has another owner.
	first := in.issue("ours")
	in.upgrade(fmt.Sprintf("certificates: {mode: existing, existing: {secretName: ours, caBundle: %q}}", first.CA), "--force-conflicts")
	replica := in.start(1)[0]
	in.awaitGuarding()

	second := in.issue("ours")
	in.syncVolumes()
	in.awaitServed(replica, second)
}

func TestCertManagerObjectsDecodeStrictlyAndFormAChain(t *testing.T) {
	issuers := map[string]certmanagerv1.IssuerSpec{}
	for _, issuer := range rendered[certmanagerv1.Issuer](t, certManagerValues, "Issuer") {
		issuers[issuer.Name] = issuer.Spec
	}
	certificates := rendered[certmanagerv1.Certificate](t, certManagerValues, "Certificate")
	require.Len(t, certificates, 2)
	serving, ca := certificates[0].Spec, certificates[1].Spec

	assert.Equal(t, []string{"flink-guard.default.svc"}, serving.DNSNames)
	assert.Equal(t, ca.SecretName, issuers[serving.IssuerRef.Name].CA.SecretName)
	assert.True(t, ca.IsCA)
	assert.NotNil(t, issuers[ca.IssuerRef.Name].SelfSigned)
	assert.Contains(t, template(certManagerValues).Must(t), "cert-manager.io/inject-ca-from: default/"+certificates[1].Name+"\n")

	const ownIssuer = "certificates: {mode: cert-manager, certManager: {issuerRef: {kind: ClusterIssuer, name: internal}}}"
	certificates = rendered[certmanagerv1.Certificate](t, ownIssuer, "Certificate")
	require.Len(t, certificates, 1)
	assert.Equal(t, "internal", certificates[0].Spec.IssuerRef.Name)
	assert.Contains(t, template(ownIssuer).Must(t), "cert-manager.io/inject-ca-from: default/"+certificates[0].Name+"\n")
}

// cert-manager's CRDs are the real ones, from its Go module. The test does its controllers' part.
func TestCertManagersStatusIsReportedAndItsRenewalsAreServed(t *testing.T) {
	module := controlplane.Run(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/cert-manager/cert-manager")).Must(t)
	for _, name := range []string{"certificates", "issuers"} {
		crd := filepath.Join(strings.TrimSpace(module), "deploy", "crds", "cert-manager.io_"+name+".yaml")
		cp.Kubectl("", "apply", "--server-side", "--filename", crd).Must(t)
		controlplane.Eventually(t, func() error { return cp.Kubectl("", "get", name+".cert-manager.io").Err() })
	}
	in := install(t, certManagerValues)
	setStatus := func(status string) {
		in.kubectl("patch", "certificate", release, "--subresource=status", "--type=merge", "--patch", `{"status": `+status+`}`)
	}

	in.syncVolumes()
	replica := in.launch(cp.Config.Host)
	awaitLog(t, replica, "is it running?")
	setStatus(`{"conditions": [{"type": "Ready", "status": "False", "reason": "Pending", "message": "the issuer is not ready"}]}`)
	awaitLog(t, replica, "Pending: the issuer is not ready")
	require.Error(t, replica.Ready(t.Context()))

	secret := in.podSpec().Volumes[1].Secret.SecretName
	first := in.issue(secret)
	setStatus(`{"renewalTime": "2040-01-01T00:00:00Z", "conditions": [{"type": "Ready", "status": "True"}]}`)
	in.syncVolumes()
	in.admit(replica)
	in.awaitServed(replica, first)
	controlplane.AwaitMetric(t, replica.MetricsAddress, "flink_guard_certificate_ready", 1)
	controlplane.AwaitMetric(t, replica.MetricsAddress, "flink_guard_certificate_renewal_timestamp_seconds", float64(time.Date(2040, 1, 1, 0, 0, 0, 0, time.UTC).Unix()))

	renewed := in.issue(secret)
	in.syncVolumes()
	in.awaitServed(replica, renewed)
}
