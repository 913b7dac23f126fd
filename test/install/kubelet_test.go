package install_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

func (in *installation) podSpec() corev1.PodSpec {
	in.t.Helper()
	deployment, err := cp.Clientset.AppsV1().Deployments(in.namespace).Get(in.t.Context(), release, metav1.GetOptions{})
	require.NoError(in.t, err)
	return deployment.Spec.Template.Spec
}

// launch runs the binary with the Deployment's arguments, volumes and ServiceAccount.
// Only paths, ports and bind addresses differ, and apiServer is the address it is told.
func (in *installation) launch(apiServer string) *controlplane.Webhook {
	in.t.Helper()
	pod := in.podSpec()
	account, err := cp.ServiceAccount(in.t.Context(), in.namespace, pod.ServiceAccountName)
	require.NoError(in.t, err)
	account.Config.Host = apiServer
	require.NoError(in.t, controlplane.WriteKubeconfig(account.Kubeconfig, account.Config))

	container := pod.Containers[0]
	args := []string{"--kubeconfig", account.Kubeconfig}
	for _, arg := range container.Args {
		for _, mount := range container.VolumeMounts {
			arg = strings.Replace(arg, mount.MountPath, filepath.Join(in.mounts, mount.Name), 1)
		}
		args = append(args, arg)
	}
	replica, err := cp.Launch(args...)
	require.NoError(in.t, err)
	in.t.Cleanup(func() {
		replica.Kill()
		if in.t.Failed() {
			in.t.Logf("log of the replica at %s:\n%s", replica.Address, replica.Logs())
		}
	})
	return replica
}

// start starts replicas all at once, and adds each to the Service when it is ready.
func (in *installation) start(count int) []*controlplane.Webhook {
	in.t.Helper()
	in.syncVolumes()
	var replicas []*controlplane.Webhook
	for range count {
		replicas = append(replicas, in.launch(cp.Config.Host))
	}
	for _, replica := range replicas {
		in.admit(replica)
	}
	return replicas
}

func (in *installation) admit(replica *controlplane.Webhook) {
	in.t.Helper()
	require.NoError(in.t, replica.WaitReady(in.t.Context()))
	in.service.add(replica.Address)
}

// stop ends a replica as a rollout does: the Service hears of it only after the signal.
func (in *installation) stop(replica *controlplane.Webhook) {
	in.t.Helper()
	require.NoError(in.t, replica.Terminate())
	controlplane.Eventually(in.t, func() error { return expect(replica.Ready(in.t.Context()) != nil, "still ready") })
	in.service.remove(replica.Address)
	require.Zero(in.t, replica.Wait())
}

func (in *installation) syncVolumes() {
	in.t.Helper()
	for _, volume := range in.podSpec().Volumes {
		project(in.t, filepath.Join(in.mounts, volume.Name), in.filesOf(volume))
	}
}

func (in *installation) filesOf(volume corev1.Volume) map[string][]byte {
	in.t.Helper()
	core := cp.Clientset.CoreV1()
	if volume.Secret != nil {
		secret, err := core.Secrets(in.namespace).Get(in.t.Context(), volume.Secret.SecretName, metav1.GetOptions{})
		if apierrors.IsNotFound(err) && *volume.Secret.Optional {
			return nil
		}
		require.NoError(in.t, err)
		return secret.Data
	}
	configMap, err := core.ConfigMaps(in.namespace).Get(in.t.Context(), volume.ConfigMap.Name, metav1.GetOptions{})
	require.NoError(in.t, err)
	files := map[string][]byte{}
	for name, text := range configMap.Data {
		files[name] = []byte(text)
	}
	return files
}

// project updates a volume as the kubelet does: each file is a link through ..data,
// which is switched to a new directory in one step, and the old directory is then removed.
func project(t *testing.T, dir string, files map[string][]byte) {
	t.Helper()
	require.NoError(t, os.MkdirAll(dir, 0o700))
	next, err := os.MkdirTemp(dir, "..version")
	require.NoError(t, err)
	for name, data := range files {
		require.NoError(t, os.WriteFile(filepath.Join(next, name), data, 0o600))
	}
	link := filepath.Join(dir, "..data")
	last, _ := os.Readlink(link)
	require.NoError(t, os.Symlink(next, link+"_tmp"))
	require.NoError(t, os.Rename(link+"_tmp", link))
	for name := range files {
		if err := os.Symlink(filepath.Join("..data", name), filepath.Join(dir, name)); !os.IsExist(err) {
			require.NoError(t, err)
		}
	}
	require.NoError(t, os.RemoveAll(last))
}
