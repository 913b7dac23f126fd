package preflight

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/flinktest"
	"github.com/flink-guard/flink-guard/test/images"
)

// node runs a rehearsal's main container as a process. A folder stands for Flink's home, and variables for Secrets.
type node struct {
	t    *testing.T
	home string
	env  []string
	// others are the other resources in the cluster.
	others []string
}

func newNode(t *testing.T, files images.Files) *node {
	n := &node{t: t, home: t.TempDir()}
	n.put(images.Files{"entrypoint.sh": images.PassThrough})
	n.put(files)
	return n
}

func (n *node) put(files images.Files) {
	for name, content := range files {
		require.NoError(n.t, os.MkdirAll(filepath.Dir(n.at(name)), 0o700))
		require.NoError(n.t, os.WriteFile(n.at(name), []byte(content), 0o700))
	}
}

func (n *node) at(name string) string { return filepath.Join(n.home, name) }

func (n *node) Outcome(_ context.Context, plan rehearsal.Plan) rehearsal.Outcome {
	p, err := plan.Pod("flink-guard")
	require.NoError(n.t, err)
	binary, err := controlplane.Binary("flink-guard")
	require.NoError(n.t, err)
	dir := n.t.TempDir()
	copied, report := filepath.Join(dir, "flink-guard"), filepath.Join(dir, "report")
	require.NoError(n.t, controlplane.Run(exec.Command(binary, "rehearse", "--copy-to", copied)).Err())

	cmd := exec.Command(copied, "rehearse", "--report-to", report)
	cmd.Env = append([]string{"FLINK_HOME=" + n.home, "JAVA_HOME=" + dir, "AWS_EC2_METADATA_DISABLED=true", "PATH=" + os.Getenv("PATH")}, n.env...)
	for _, variable := range p.Spec.Containers[len(p.Spec.Containers)-1].Env {
		if variable.ValueFrom == nil {
			cmd.Env = append(cmd.Env, variable.Name+"="+variable.Value)
		}
	}
	require.NoError(n.t, controlplane.Run(cmd).Err())
	message, err := os.ReadFile(report)
	require.NoError(n.t, err)
	p.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name: pod.MainContainer, State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Message: string(message)}},
	}}
	return rehearsal.Read(p, nil, time.Minute, time.Now())
}

// rehearse creates the sound job with some patches. HOME in them stands for Flink's home.
func (n *node) rehearse(patches ...string) (r result) {
	n.t.Helper()
	decode := func(patches ...string) *api.Resource {
		text, err := os.ReadFile(manifest(n.t, slices.Concat([]string{
			flinktest.Config("kubernetes.entry.path: HOME/entrypoint.sh, kubernetes.flink.conf.dir: HOME/conf"), flinktest.Job("jarURI: 'local://HOME/jobs/orders.jar'"),
		}, patches)...))
		require.NoError(n.t, err)
		resource, err := api.Decode([]byte(strings.ReplaceAll(string(text), "HOME/", n.home+"/")))
		require.NoError(n.t, err)
		return resource
	}
	index := fleet.NewIndex()
	for _, other := range n.others {
		index.Put(decode(append(slices.Clone(patches), other)...))
	}
	index.SetComplete()
	engine, err := guard.Load(nil)
	require.NoError(n.t, err)
	verdict := engine.Rehearse(n.t.Context(), guard.Request{Object: decode(patches...), Sources: guard.Sources{Fleet: index}, SkipNotes: true}, n)
	require.NotNil(n.t, verdict.Rehearsal, "%v", verdict.Findings)
	for _, f := range verdict.Findings {
		if !strings.Contains(f.Message, "job graph") || !strings.Contains(f.Message, "there is no java") {
			r.found, r.said = append(r.found, string(f.Action)+" "+f.Rule), r.said+f.String()+"\n"
		}
	}
	if !verdict.Allowed() {
		r.exit = 1
	}
	return r
}

func stubFlink(t *testing.T) *node {
	empty := images.Jar(t, nil)
	return newNode(t, images.Files{
		"lib/flink-dist-1.20.1.jar": empty, "plugins/s3/flink-s3-fs-presto-1.20.1.jar": empty, "jobs/orders.jar": images.JobJar(t, "com.example.Orders", 17),
	})
}

// ownKeys gives the job the bucket's address and keys in its configuration.
func ownKeys(t *testing.T, secret ...string) string {
	bucket(t)
	return flinktest.Config("s3.endpoint: '" + os.Getenv("AWS_ENDPOINT_URL_S3") + "', s3.access-key: reader, s3.secret-key: " + cmp.Or(append(secret, "reader-secret")...))
}

func TestARehearsalSeesWhatOnlyThePodHas(t *testing.T) {
	const (
		fetched = "spec: {podTemplate: {spec: {volumes: [{name: jobs, %s}], initContainers: [{name: fetch, image: fetch, volumeMounts: [{name: jobs, mountPath: /to}]}], " +
			"containers: [{name: flink-main-container, volumeMounts: [{name: jobs, mountPath: HOME/jobs}]}%s]}}}"
		sidecar = ", {name: sync, image: sync, volumeMounts: [{name: jobs, mountPath: /to}]}"
	)
	on := func(volume, beside string) string {
		return strings.Replace(strings.Replace(fetched, "%s", volume, 1), "%s", beside, 1)
	}
	n, keys := stubFlink(t), ownKeys(t)
	n.rehearse(keys, on("emptyDir: {}", "")).is(t, "")
	n.rehearse(keys, on("emptyDir: {}", ""), flinktest.Job("entryClass: Order")).is(t, "Order", "deny entry-class")

	require.NoError(t, os.Remove(n.at("jobs/orders.jar")))
	assert.Contains(t, n.rehearse(keys, on("emptyDir: {}", "")).found, "deny job-file")
	for _, mayYetBringIt := range []string{on("emptyDir: {}", sidecar), on("persistentVolumeClaim: {claimName: one-node}", "")} {
		r := n.rehearse(keys, mayYetBringIt)
		assert.Zero(t, r.exit, r.said)
		assert.Contains(t, r.said, `the volume "jobs"`)
	}
}

func TestARehearsalReadsVariablesThatComeFromSecrets(t *testing.T) {
	const fromASecret = "spec: {podTemplate: {spec: {containers: [{name: flink-main-container, envFrom: [{secretRef: {name: orders}}]}]}}}"
	n := stubFlink(t)
	putSnapshot(t, "sp", small)
	n.env = []string{"AWS_ENDPOINT_URL_S3=" + os.Getenv("AWS_ENDPOINT_URL_S3"), "AWS_ACCESS_KEY_ID=reader", "AWS_SECRET_ACCESS_KEY=reader-secret"}
	n.rehearse(fromASecret, from("s3://state/DIR/sp")).is(t, "")
	n.rehearse(fromASecret, from("s3://state/DIR/sp"), pinned(720)).is(t, "measured", "deny max-parallelism-change")

	require.NoError(t, os.RemoveAll(n.at("plugins")))
	n.rehearse(fromASecret).is(t, "s3://", "deny image-plugin")
}

func TestARehearsalFindsTheStateThatACreationWouldAbandon(t *testing.T) {
	const checkpoint = "checkpoints/" + jobID + "/chk-7"
	n, keys := stubFlink(t), ownKeys(t)
	n.rehearse(keys).is(t, "")
	n.rehearse(keys, from("s3://state/DIR/sp")).is(t, "no snapshot", "deny restore-path")
	putSnapshot(t, checkpoint, small)
	n.rehearse(keys).is(t, checkpoint, "deny newer-state")
	n.rehearse(keys, from("s3://state/DIR/"+checkpoint)).is(t, "")

	n.others = []string{"metadata: {name: twin, namespace: elsewhere}"}
	shared := n.rehearse(keys)
	shared.is(t, "may be its own", "warn newer-state")
	assert.NotContains(t, shared.said, "elsewhere")
}

func TestARehearsalDeniesNothingOnStorageThatItCannotRead(t *testing.T) {
	const onOneNode = "spec: {podTemplate: {spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: one-node}}], " +
		"containers: [{name: flink-main-container, volumeMounts: [{name: data, mountPath: HOME/data}]}]}}}"
	n := stubFlink(t)
	require.NoError(t, os.Mkdir(n.at("data"), 0o700))
	for _, r := range []result{
		n.rehearse(ownKeys(t, "wrong-secret"), from("s3://state/DIR/sp")), n.rehearse(ownKeys(t), onOneNode, from("file://HOME/data/sp")),
	} {
		assert.Zero(t, r.exit, r.said)
		assert.Equal(t, []string{"warn not-checked"}, slices.Compact(r.found))
		assert.NotContains(t, r.said, "wrong-secret")
		assert.NotContains(t, r.said, "--")
	}
}
