//go:build operator

package operator_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/operator/bed"
	"github.com/flink-guard/flink-guard/test/operator/run"
	"github.com/flink-guard/flink-guard/test/operator/scenario"
)

// reader follows the guides in a namespace, with a folder of manifests that stands for Git.
type reader struct {
	*run.Run
	t   *testing.T
	bed *bed.Bed
	dir string
}

func newReader(t *testing.T, b *bed.Bed, dir string) *reader {
	r, err := run.New(t.Context(), b, "guide")
	require.NoError(t, err)
	t.Cleanup(func() { _ = r.Close() }) // a lost cluster has been closed already
	return &reader{Run: r, t: t, bed: b, dir: dir}
}

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// follow runs the commands under a heading of a page, and gives what they print.
func (r *reader) follow(page, heading string, wantExit int, env ...string) string {
	r.t.Helper()
	text, err := os.ReadFile(controlplane.Path("docs", page))
	require.NoError(r.t, err)
	_, section, _ := strings.Cut(string(text), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	commands := shellBlock.FindStringSubmatch(section)
	require.NotNil(r.t, commands, heading)
	guard, err := controlplane.Binary("flink-guard")
	require.NoError(r.t, err)
	kubectl, err := controlplane.Tool("kubectl")
	require.NoError(r.t, err)

	script := fmt.Sprintf(`kubectl() { %[1]q --namespace %[3]s "$@"; }
flink-guard() { if [ "$1" = state ]; then %[2]q "$@" --namespace %[3]s; else %[2]q "$@" --namespace %[3]s --flink-rest-url %[4]q; fi; }
%[5]s`, kubectl, guard, r.Namespace, r.bed.RESTURL(), commands[1])
	cmd := exec.CommandContext(r.t.Context(), "bash", "-e", "-c", script)
	cmd.Dir, cmd.Env = r.dir, append(append(os.Environ(), "KUBECONFIG="+r.bed.Path("kubeconfig")), env...)
	said, _ := cmd.CombinedOutput()
	r.t.Logf("%s: %s\n%s", page, heading, said)
	require.Equal(r.t, wantExit, cmd.ProcessState.ExitCode())
	return string(said)
}

// onDisk keeps a job's state under a folder that both its pods and the test see. With no folder, it has its cluster's.
func onDisk(base, folder string, job scenario.Fields) scenario.Action {
	a := scenario.Action{Create: base, Edit: scenario.Edit{Job: job}}
	if folder != "" {
		a.Config = scenario.Fields{
			"state.checkpoints.dir": "file://${bucket}/" + folder + "/checkpoints", "state.savepoints.dir": "file://${bucket}/" + folder + "/savepoints",
		}
	}
	if base != "sessionjob" {
		a.Config["high-availability.storageDir"] = "file://${bucket}/" + folder + "/ha"
		a.Spec = scenario.Fields{"podTemplate": scenario.Fields{"spec": scenario.Fields{
			"volumes":    []any{scenario.Fields{"name": "state", "hostPath": scenario.Fields{"path": "${bucket}"}}},
			"containers": []any{scenario.Fields{"name": "flink-main-container", "volumeMounts": []any{scenario.Fields{"name": "state", "mountPath": "${bucket}"}}}},
		}}}
	}
	return a
}

// create deploys a resource, and saves its manifest.
func (r *reader) create(file string, a scenario.Action) {
	r.t.Helper()
	a.Target = strings.TrimSuffix(filepath.Base(file), ".yaml")
	sent, err := r.Manifest(r.t.Context(), a)
	require.NoError(r.t, err)
	sent.SetNamespace("")
	text, err := yaml.Marshal(sent.Object)
	require.NoError(r.t, err)
	require.NoError(r.t, os.MkdirAll(filepath.Dir(filepath.Join(r.dir, file)), 0o700))
	require.NoError(r.t, os.WriteFile(filepath.Join(r.dir, file), text, 0o600))
	r.do(a)
}

func (r *reader) do(a scenario.Action) scenario.Record {
	r.t.Helper()
	record, err := r.Do(r.t.Context(), scenario.Step{Action: a})
	require.NoError(r.t, err)
	return record
}

// settle waits until a job runs or is dead, and lets it take a checkpoint.
func (r *reader) settle(job string) scenario.Record {
	r.t.Helper()
	return r.do(scenario.Action{Event: "checkpoint", Target: job})
}

// runs gives a job's latest run, and the one whose state it restored.
func (r *reader) runs(job string) (latest, restored string) {
	text, err := os.ReadFile(filepath.Join(r.bed.Out(r.Namespace), "output"))
	require.NoError(r.t, err)
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); len(fields) == 5 && (fields[0] == job || fields[0] == job+"-blue" || fields[0] == job+"-green") {
			latest, restored = fields[1], fields[2]
		}
	}
	require.NotEmpty(r.t, latest, "%s has never run", job)
	return latest, restored
}

func TestTheIncidentGuide(t *testing.T) {
	const page = "incident.md"
	b := openBed(t)
	wide := scenario.Fields{"pipeline.max-parallelism": "720"}
	for name, c := range map[string]struct {
		mode, status string
		breaks       []scenario.Edit
	}{
		"main fails":        {"last-state", "job=FAILED", []scenario.Edit{{Job: scenario.Fields{"args": []string{"fail-in-main"}}}}},
		"the restore fails": {"savepoint", "Job Not Found", []scenario.Edit{{Config: wide}}},
		"a misfit is called stable": {"savepoint", "Job Not Found", []scenario.Edit{
			{Config: wide, Job: scenario.Fields{"state": "suspended"}}, {Job: scenario.Fields{"state": "running"}},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newReader(t, b, t.TempDir())
			r.create("orders.yaml", onDisk("application", "state", scenario.Fields{"upgradeMode": c.mode, "state": "running", "args": []string{}}))
			var broken scenario.Record
			for _, edit := range c.breaks {
				broken = r.do(scenario.Action{Edit: edit})
			}
			require.Equal(t, scenario.Dead, broken.Outcome)
			require.Contains(t, broken.Detail, c.status)

			assert.Contains(t, r.follow(page, "See what the job has", 0), "Stuck")
			assert.Contains(t, r.follow(page, "With Helm or Kustomize", 0), `"savepointRedeployNonce": 1`)
			r.follow(page, "Bring back a stuck job", 0)
			assert.Equal(t, scenario.Kept, r.settle("orders").Outcome)
			assert.Contains(t, r.follow(page, "Bring back a stuck job", 0), "is left alone")
		})
	}
	t.Run("an empty restart", func(t *testing.T) {
		t.Parallel()
		r := newReader(t, b, t.TempDir())
		r.create("orders.yaml", onDisk("application", "orders", nil))
		good, _ := r.runs("orders")
		since := time.Now().Format(time.RFC3339Nano)
		require.Equal(t, scenario.Lost, r.do(scenario.Action{Restart: true, Edit: scenario.Edit{Job: scenario.Fields{"upgradeMode": "stateless"}}}).Outcome)

		assert.Contains(t, r.follow(page, "Go back to before a bad release", 0, "SINCE="+since), "this rewinds it by")
		r.settle("orders")
		_, restored := r.runs("orders")
		assert.Equal(t, good, restored)
	})
}

// lose deletes the namespace with no clean-up by the operator, and gives a reader in a new one.
func (r *reader) lose() *reader {
	require.NoError(r.t, r.Close())
	require.Eventually(r.t, func() bool {
		pods, err := r.bed.Clientset.CoreV1().Pods(r.Namespace).List(r.t.Context(), metav1.ListOptions{})
		return err == nil && len(pods.Items) == 0
	}, 10*time.Minute, time.Second)
	next := newReader(r.t, r.bed, r.dir)
	// The bed cannot use a namespace twice.
	backup := filepath.Join(r.dir, "backup.yaml")
	text, err := os.ReadFile(backup)
	require.NoError(r.t, err)
	require.NoError(r.t, os.WriteFile(backup, []byte(strings.ReplaceAll(string(text), "namespace: "+r.Namespace, "namespace: "+next.Namespace)), 0o600))
	return next
}

func TestTheLostClusterGuide(t *testing.T) {
	const page = "lost-cluster.md"
	jobs := []string{"orders", "clicks", "billing", "views", "left", "right"}
	r := newReader(t, openBed(t), t.TempDir())
	r.create("jobs/orders.yaml", onDisk("application", "orders", nil))
	clicks := onDisk("application", "clicks", scenario.Fields{"upgradeMode": "savepoint"})
	clicks.Config["state.backend.type"], clicks.Config["state.backend.incremental"] = "rocksdb", "true"
	r.create("jobs/clicks.yaml", clicks)
	r.do(scenario.Action{Restart: true})
	r.create("jobs/billing.yaml", onDisk("bluegreen", "billing", nil))
	r.do(scenario.Action{Restart: true})
	r.create("jobs/shared.yaml", onDisk("cluster", "shared", nil))
	r.create("jobs/views.yaml", onDisk("sessionjob", "views", nil))
	r.create("jobs/left.yaml", onDisk("sessionjob", "", nil))
	r.create("jobs/right.yaml", onDisk("sessionjob", "", nil))

	comesBack := func(restore func()) {
		r.follow(page, "Prepare for it", 0)
		before := map[string]string{}
		for _, job := range jobs {
			r.settle(job) // so that the backup is older than the state
			before[job], _ = r.runs(job)
		}
		r = r.lose()
		restore()
		for _, job := range jobs {
			assert.NotEqual(t, scenario.Dead, r.settle(job).Outcome, job)
			_, restored := r.runs(job)
			assert.Equal(t, before[job], restored, job)
		}
	}
	comesBack(func() {
		assert.Contains(t, r.follow(page, "Check and apply", 1), "newer-state")
		assert.Contains(t, r.follow(page, "From Git", 1), "4 have a snapshot to start from, 0 need none, and 2 have no answer")
		r.follow(page, "Jobs that share a directory", 0)
		r.follow(page, "Check and apply", 0)
	})
	comesBack(func() { r.follow(page, "From a backup", 0) })
}
