package cli_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

func TestAnInterruptedFixLeavesWholeFilesAndNoOthers(t *testing.T) {
	const jobs = 2000
	dir := t.TempDir()
	binary, err := controlplane.Binary("flink-guard")
	require.NoError(t, err)
	before := orders(t, "shop", "state.backend.type", "state.backend")
	for i := range jobs {
		require.NoError(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".yaml")), []byte(before), 0o600))
	}

	// The pipe fills long before the last file, so every signal arrives while there is work left.
	for range 8 {
		cmd := exec.CommandContext(t.Context(), binary, "fix", "--keys", dir)
		out, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		_, err = out.Read(make([]byte, 1))
		require.NoError(t, err)
		require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
		_, _ = io.Copy(io.Discard, out)
		require.Error(t, cmd.Wait())

		entries, err := os.ReadDir(dir)
		require.NoError(t, err)
		require.Len(t, entries, jobs)
	}
	after := orders(t, "shop")
	for i := range jobs {
		text, err := os.ReadFile(filepath.Join(dir, fmt.Sprint(i, ".yaml")))
		require.NoError(t, err)
		require.Contains(t, []string{before, after}, string(text))
	}
}

func TestFixAsRootKeepsAFilesOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file to another user")
	}
	file := filepath.Join(t.TempDir(), "job.yaml")
	require.NoError(t, os.WriteFile(file, []byte(orders(t, "shop")), 0o600))
	require.NoError(t, os.Chown(file, 1234, 5678))

	assert.Contains(t, cp.CLI("", "fix", "--new", file).Must(t), "added")

	var stat syscall.Stat_t
	require.NoError(t, syscall.Stat(file, &stat))
	assert.Equal(t, [2]uint32{1234, 5678}, [2]uint32{stat.Uid, stat.Gid})
}

func TestFixSaysThatItMayHaveLookedInTheWrongNamespace(t *testing.T) {
	ns := cp.Namespace(t)
	deploy(t, ns, orders(t, ns, "name: orders", "name: misplaced"))
	file := func(name string) string {
		return orders(t, "", "  namespace: shop\n", "", "name: orders", "name: "+name)
	}

	for _, c := range []struct{ name, flag, says string }{
		{"misplaced", "--diff", `but in "` + ns}, {"misplaced", "--new", `but in "` + ns}, {"unheard-of", "--diff", `is not in "default"`},
	} {
		result := cp.CLI(file(c.name), "fix", "-", "--cluster", c.flag)
		assert.Equal(t, 2, result.ExitCode)
		assert.Contains(t, result.Stderr, c.says)
		assert.NotContains(t, result.Stderr, "nothing to add")
	}
	assert.Contains(t, cp.CLI(file("misplaced"), "fix", "-", "--cluster", "--restore").Stderr, `but in "`+ns)
	assert.Contains(t, cp.CLI(file("unheard-of"), "fix", "-", "--cluster", "-n", ns).Stderr, "is not in the cluster")
	cp.CLI(file("misplaced"), "fix", "-", "--cluster", "-n", ns).Must(t)
}

func TestTheClusterTellsWhoseStateIsWhose(t *testing.T) {
	const mine, theirs, nobodys = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb", "cccccccccccccccccccccccccccccccc"
	ns, root := cp.Namespace(t), t.TempDir()
	for _, id := range []string{mine, theirs, nobodys} {
		require.NoError(t, os.CopyFS(filepath.Join(root, "checkpoints", id, "chk-7"), os.DirFS(controlplane.Path("pkg/flink/snapshot/testdata/1.20.1-canonical-hashmap"))))
	}
	require.NoError(t, os.Chtimes(filepath.Join(root, "checkpoints", mine, "chk-7", "_metadata"), time.Time{}, time.Now().Add(-time.Hour)))
	job := func(name string) string {
		return orders(t, ns, "name: orders", "name: "+name, "s3://state/orders", "file://"+root)
	}
	cp.Patch(t.Context(), deploy(t, ns, job("stuck")), "status: {jobStatus: {state: FAILED, upgradeSavepointPath: KUBERNETES_OPERATOR_LAST_STATE, jobId: "+mine+"}}", "status").Must(t)
	cp.Patch(t.Context(), deploy(t, ns, job("sound")), "status: {jobStatus: {jobId: "+theirs+"}}", "status").Must(t)

	listed := cp.CLI("", "state", "--job", "stuck", "-n", ns).Must(t)
	assert.Equal(t, 1, strings.Count(listed, "/chk-7"))
	assert.Contains(t, listed, mine+"/chk-7")

	result := cp.CLI(job("stuck")+"---\n"+job("sound"), "fix", "-", "--restore", "--cluster", "--flink-rest-url", "off")
	stuck, sound, _ := strings.Cut(result.Must(t), "---\n")
	assert.Contains(t, stuck, mine+"/chk-7\n    savepointRedeployNonce: 1\n")
	assert.Equal(t, job("sound"), sound)
	assert.Contains(t, result.Stderr, "is left alone: it is running")
}

func TestTheWebhookDeniesABackupWhoseOnlySignIsItsStatus(t *testing.T) {
	cp.Guard(t, controlplane.WebhookOptions{})
	ns := cp.Namespace(t)
	backup := orders(t, ns) + "status: {jobStatus: {jobId: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, state: RUNNING}}\n"
	assert.Contains(t, cp.Kubectl(backup, "create", "-f", "-").Stderr, "[restored-job]")
	assert.Contains(t, denials(t, cp.CLI(backup, "check", "-", "-o", "json"), ns)["orders"], "restored-job")

	dryRun := cp.Kubectl(orders(t, ns), "create", "-f", "-", "--dry-run=server", "-o", "yaml").Must(t)
	cp.Kubectl(dryRun, "create", "-f", "-").Must(t)
}
