package install_test

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

const rehearsers = release + "-rehearsal"

// rehearseIn is the values that turn rehearsals on, and any more.
func rehearseIn(namespace, more string) string {
	return fmt.Sprintf("rehearsal: {namespaces: [%q]}\n%s", namespace, more)
}

// startRehearser runs a replica of the second Deployment. Both Services have one port, so this one is given another.
func (in *installation) startRehearser() *controlplane.Webhook {
	in.t.Helper()
	deployment, err := cp.Clientset.AppsV1().Deployments(in.namespace).Get(in.t.Context(), rehearsers, metav1.GetOptions{})
	require.NoError(in.t, err)
	pod, mounts := deployment.Spec.Template.Spec, in.t.TempDir()
	for _, volume := range pod.Volumes {
		project(in.t, filepath.Join(mounts, volume.Name), in.filesOf(volume))
	}
	account, err := cp.ServiceAccount(in.t.Context(), in.namespace, pod.ServiceAccountName)
	require.NoError(in.t, err)
	args := strings.ReplaceAll(strings.Join(pod.Containers[0].Args, "\n"), "/etc/flink-guard", mounts)
	replica, err := cp.Launch(append(strings.Split(args, "\n"), "--kubeconfig", account.Kubeconfig)...)
	require.NoError(in.t, err)
	in.t.Cleanup(replica.Kill)
	require.NoError(in.t, replica.WaitReady(in.t.Context()))

	_, port, _ := strings.Cut(replica.Address, ":")
	in.kubectl("patch", "service", rehearsers, "--type=merge", "--patch", `{"spec": {"type": "ExternalName", "externalName": "localhost"}}`)
	for _, entry := range []string{"rehearse", "start.rehearse"} {
		in.kubectl("patch", "validatingwebhookconfiguration", release, "--field-manager=helm", "--patch",
			fmt.Sprintf(`{"webhooks": [{"name": "%s.flink-guard.io", "clientConfig": {"service": {"port": %s}}}]}`, entry, port))
	}
	require.NoError(in.t, cp.Settle(in.t.Context()))
	return replica
}

func (in *installation) secretPath() string {
	in.t.Helper()
	path := in.kubectl("get", "validatingwebhookconfiguration", release,
		`--output=jsonpath={.webhooks[?(@.name=="start.rehearse.flink-guard.io")].clientConfig.service.path}`)
	require.Regexp(in.t, "^/rehearse/.{16}", path)
	return path
}

// assertRehearsed sends a change whose pod fails.
func assertRehearsed(t *testing.T, job *controlplane.Object) {
	t.Helper()
	go func() {
		if pod, err := cp.TakeRehearsal(t.Context(), job.GetNamespace()); assert.NoError(t, err) {
			assert.NoError(t, cp.SetPodStatus(t.Context(), pod, controlplane.Reported(`{"rule": "job-file", "denies": true, "message": "no jar"}`)))
		}
	}()
	answer := cp.Patch(t.Context(), job, newImage)
	require.Equal(t, http.StatusForbidden, answer.Code, "%s%q", answer.Message, answer.Warnings)
	assert.Contains(t, answer.Message, "no jar")
}

// diagnosis is what doctor says of rehearsals.
func (in *installation) diagnosis() string {
	in.t.Helper()
	result := cp.CLI("", "doctor", "--namespace", in.namespace)
	assert.NotContains(in.t, result.Stdout+result.Stderr, strings.TrimPrefix(in.secretPath(), "/rehearse/"))
	lines := slices.DeleteFunc(strings.Split(result.Stdout, "\n"), func(line string) bool {
		return !strings.Contains(line, "rehears") && !strings.HasPrefix(line, "broken") && !strings.HasPrefix(line, "unchecked")
	})
	return strings.Join(strings.Fields(strings.Join(lines, " | ")), " ")
}

func TestRehearsalsAreTurnedOnByAnUpgrade(t *testing.T) {
	ctx, listed, other := t.Context(), cp.Namespace(t), cp.Namespace(t)
	job, elsewhere := existingJobs(t, listed, "orders")["orders"], existingJobs(t, other, "orders")["orders"]
	require.NoError(t, cp.MarkStable(ctx, job))
	cp.Patch(ctx, job, "status: {jobStatus: {jobId: 0123456789abcdef0123456789abcdef}}", "status").Must(t)
	in := install(t, `flinkRestURL: "off"`)
	before := in.start(1)[0]
	in.awaitGuarding()

	values := rehearseIn(listed, `flinkRestURL: "off"`)
	in.upgrade(values, "--force-conflicts")
	in.routeService()
	in.start(1)
	in.stop(before)
	controlplane.Eventually(t, func() error {
		certificates, err := cert.ParseCertsPEM(in.keys()["tls.crt"])
		return cmp.Or(err, expect(len(certificates) > 0 && len(certificates[0].DNSNames) == 2, "the certificate has one name"))
	})
	replica := in.startRehearser()
	in.awaitGuarding()
	assertRehearsed(t, job)
	for series, want := range map[string]float64{
		`rehearsals_total{result="failed"}`: 1, `rehearsals_total{result="passed"}`: 0, `rehearsal_duration_seconds_count`: 1,
	} {
		controlplane.AwaitMetric(t, replica.MetricsAddress, "flink_guard_"+series, want)
	}

	t.Run("only their account may create pods, and only there", func(t *testing.T) {
		for _, account := range []string{release, release + "-reporter", rehearsers} {
			for _, namespace := range []string{listed, other, in.namespace} {
				may := cp.Kubectl("", "auth", "can-i", "create", "pods", "--namespace", namespace, "--as", "system:serviceaccount:"+in.namespace+":"+account)
				assert.Equal(t, account == rehearsers && namespace == listed, strings.HasPrefix(may.Stdout, "yes"), "%s in %s", account, namespace)
			}
		}
		assert.NotRegexp(t, "secrets|pods/", in.kubectl("auth", "can-i", "--list", "--as", "system:serviceaccount:"+in.namespace+":"+rehearsers))
		assert.NotContains(t, replica.Logs(), "cannot")
	})

	t.Run("doctor says where they are on, and whether one can start", func(t *testing.T) {
		assert.Equal(t, fmt.Sprintf("ok rehearsals they are on in %s | ok service %s/%s is an ExternalName for localhost | ok rehearsals one can start in namespace %[1]s",
			listed, in.namespace, rehearsers), in.diagnosis())
		cp.Kubectl("", "label", "namespace", listed, "pod-security.kubernetes.io/enforce=restricted").Must(t)
		assert.Regexp(t, `warning rehearsals none can start in namespace \S+ its pod would be refused: .*violates PodSecurity`, in.diagnosis())
		cp.Kubectl("", "delete", "rolebinding", rehearsers+"-pods", "--namespace", listed).Must(t)
		assert.Regexp(t, `broken rehearsals ServiceAccount \S+ may not patch pods`, in.diagnosis())
	})

	t.Run("an upgrade keeps the secret path", func(t *testing.T) {
		path := in.secretPath()
		in.upgrade(values, "--force-conflicts")
		in.routeService()
		assert.Equal(t, path, in.secretPath())
	})

	t.Run("while their replicas are down, a suspend, a dry run and break-glass pass", func(t *testing.T) {
		replica.Kill()
		in.startRehearser().Kill()
		answer := cp.Patch(ctx, job, newImage)
		assertBlocked(t, answer, "a new image")
		assert.NotContains(t, answer.Message, in.secretPath())
		assert.Regexp(t, `localhost \| broken rehearsals the replicas that rehearse gave no answer[^|]*$`, in.diagnosis())

		cp.Patch(ctx, elsewhere, newImage).Must(t)
		cp.DryRun(ctx, controlplane.Manifest(t, listed, strings.Replace(soundJob, "orders:1", "orders:2", 1))).Must(t)
		onCall(t, listed).Patch(ctx, job, brokeGlass).Must(t)
		cp.Patch(ctx, job, "spec: {job: {state: suspended}}").Must(t)

		_, spec, _ := strings.Cut(strings.NewReplacer("parallelism: 2", "parallelism: 2, state: suspended", "/orders/", "/colours/").Replace(soundJob), "\nspec:")
		cp.Put(ctx, controlplane.Manifest(t, listed, "apiVersion: flink.apache.org/v1beta1\nkind: FlinkBlueGreenDeployment\nmetadata: {name: colours}\n"+
			"spec:\n template:\n  spec:"+strings.ReplaceAll(spec, "\n", "\n  "))).Must(t)
	})
}

func TestRehearsalsEverywhereWithACertificateFromOutside(t *testing.T) {
	module := strings.TrimSpace(controlplane.Run(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/cert-manager/cert-manager")).Must(t))
	cp.Kubectl("", "apply", "--server-side", "--filename", module+"/deploy/crds/cert-manager.io_certificates.yaml",
		"--filename", module+"/deploy/crds/cert-manager.io_issuers.yaml").Must(t)
	controlplane.Eventually(t, func() error {
		return cp.Kubectl("", "get", "certificates.cert-manager.io,issuers.cert-manager.io").Err()
	})

	for _, mode := range []string{"existing", "cert-manager"} {
		t.Run(mode, func(t *testing.T) {
			job := existingJobs(t, cp.Namespace(t), "orders")["orders"]
			values := rehearseIn("*", "webhook: {annotations: {injected: elsewhere}}\ncertificates: {mode: "+mode+", existing: {secretName: ours}}")
			in := install(t, values)

			// The test is the issuer, and whatever injects the CA.
			names, secret := []string{in.dnsName(), rehearsers + "." + in.namespace + ".svc"}, "ours"
			if mode == "cert-manager" {
				names = strings.Fields(in.kubectl("get", "certificate", release, "--output=jsonpath={.spec.dnsNames[*]}"))
				secret = in.kubectl("get", "certificate", release, "--output=jsonpath={.spec.secretName}")
			}
			certificate, err := controlplane.NewCertificate(t.TempDir(), names...)
			require.NoError(t, err)
			in.kubectl("create", "secret", "tls", secret, "--cert", filepath.Join(certificate.Dir, "tls.crt"), "--key", filepath.Join(certificate.Dir, "tls.key"))
			for _, kind := range []string{"validatingwebhookconfiguration", "mutatingwebhookconfiguration"} {
				for entry := range strings.FieldsSeq(in.kubectl("get", kind, release, "--output=jsonpath={.webhooks[*].name}")) {
					in.kubectl("patch", kind, release, "--patch",
						fmt.Sprintf(`{"webhooks": [{"name": %q, "clientConfig": {"caBundle": %q}}]}`, entry, base64.StdEncoding.EncodeToString(certificate.CA)))
				}
			}
			in.start(1)
			in.startRehearser()
			assertRehearsed(t, job)
			assert.Regexp(t, `ok rehearsals they are on in every guarded namespace .* ok rehearsals one can start`, in.diagnosis())
		})
	}
}

func TestATokenLeavesAGitOpsToolNoDriftToFind(t *testing.T) {
	const values = "rehearsal: {namespaces: [default], token: 0123456789abcdef0123456789abcdef}"
	first := template(values).Must(t)
	assert.Equal(t, first, template(values).Must(t))
	cp.Kubectl(template(everyOption+values).Must(t), "apply", "--dry-run=server", "--validate=strict", "--warnings-as-errors", "--filename=-").Must(t)
}
