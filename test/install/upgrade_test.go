//go:build release

package install_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

// released is the commit of version 0.2.0.
const released = "a5f7b02"

// useChart has the installations of one test take another chart.
func useChart(t *testing.T, path string) {
	before := chart
	t.Cleanup(func() { chart = before })
	chart = path
}

// checkOutReleased gives the released source, with its binaries in bin. The folder is always the same, so that Go's cache knows it.
func checkOutReleased(t *testing.T) string {
	if controlplane.Run(exec.Command("git", "-C", controlplane.Path(), "cat-file", "-e", released+"^{commit}")).Err() != nil {
		t.Fatalf("this test needs the Git history back to the released commit %s: use a full clone, or run git fetch --unshallow", released)
	}
	dir := controlplane.Path("bin", "released")
	build := exec.Command("bash", "-eo", "pipefail", "-c",
		`rm -rf "$1"; mkdir -p "$1"; git archive "$2" | tar -x -C "$1"; go build -C "$1" -buildvcs=false -o bin/ ./cmd/webhook`, "build", dir, released)
	build.Dir = controlplane.Path()
	controlplane.Run(build).Must(t)
	return dir
}

const blueGreenJob = `
apiVersion: flink.apache.org/v1beta1
kind: FlinkBlueGreenDeployment
metadata: {name: payments}
spec:
  template:
    spec:
      image: registry.example.com/payments:1
      flinkVersion: v1_20
      flinkConfiguration:
        high-availability.type: kubernetes
        execution.checkpointing.dir: s3://state/payments/checkpoints
        execution.checkpointing.savepoint-dir: s3://state/payments/savepoints
      jobManager: {resource: {cpu: 1, memory: 2048m}}
      taskManager: {resource: {cpu: 1, memory: 2048m}}
      job: {jarURI: "local:///opt/payments.jar", parallelism: 2, upgradeMode: last-state}
`

// A job restarts when its spec changes. So neither the upgrade may change one, nor the first sync from Git after it.
func TestAnUpgradeFromTheReleasedVersionRestartsNoJob(t *testing.T) {
	old, current, jobs := checkOutReleased(t), chart, cp.Namespace(t)
	kubectl := func(args ...string) string {
		return cp.Kubectl("", append(args, "--namespace", jobs)...).Must(t)
	}
	const kinds = "flinkdeployments,flinksessionjobs,flinkbluegreendeployments"
	unguarded := "--filename=" + writeFile(t, "unguarded.yaml", strings.ReplaceAll(unsafeJob, "/orders/", "/unsafe/"))
	kubectl("apply", unguarded)

	useChart(t, filepath.Join(old, "charts", "flink-guard"))
	t.Setenv(controlplane.BinariesVariable, filepath.Join(old, "bin"))
	const values = "policy: {limits: {maxTaskManagers: 50}}"
	in := install(t, values)
	replicas := in.start(2)
	in.awaitGuarding()
	files := []string{
		"--filename=" + writeFile(t, "jobs.yaml", soundJob+"---"+blueGreenJob),
		"--filename=" + filepath.Join(old, "examples", "session.yaml"), "--filename=" + filepath.Join(old, "examples", "standalone.yaml"),
	}
	kubectl(append([]string{"apply"}, files...)...)
	for line := range strings.Lines(kubectl("get", "flinkdeployments,flinksessionjobs", `--output=jsonpath={range .items[*]}{.kind} {.metadata.name}{"\n"}{end}`)) {
		kind, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		require.NoError(t, cp.MarkStable(t.Context(), controlplane.Manifest(t, jobs, "{apiVersion: flink.apache.org/v1beta1, kind: "+kind+", metadata: {name: "+name+"}}")))
	}
	specs := func() string {
		return kubectl("get", kinds, `--output=jsonpath={range .items[*]}{.metadata.name} {.metadata.generation} {.spec}{"\n"}{end}`)
	}
	before, whole, keys := specs(), kubectl("get", kinds, "--output=yaml"), in.keys()
	require.Equal(t, 6, strings.Count(before, "\n"))
	require.Contains(t, before, "pipeline.max-parallelism", "the released webhook has filled in what Git lacks")

	chart = current
	t.Setenv(controlplane.BinariesVariable, "")
	in.upgrade(values, "--set", "image.tag=next")
	for _, replica := range replicas {
		in.awaitGuarding()
		in.start(1)
		in.stop(replica)
	}
	in.awaitGuarding()
	assert.Equal(t, whole, kubectl("get", kinds, "--output=yaml"))
	assert.Equal(t, keys, in.keys())

	for _, sync := range [][]string{{"apply"}, {"apply", "--server-side"}, {"replace"}} {
		kubectl(append(append(sync, unguarded), files...)...)
		assert.Equal(t, before, specs(), sync)
	}
	assert.Contains(t, cp.CLI("", "doctor").Must(t), "The installation is sound")
}
